//! Excel and OpenDocument workbooks, sheet by sheet, with their values as they are shown.

mod biff;
mod excel;
mod notes;
mod ods;

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use calamine::{Reader as _, Sheets, Xls, XlsError, Xlsb, Xlsx};
use kindred_types::part::PageUnit;
use quick_xml::events::Event;

use crate::office::package::Package;
use crate::office::sheet::{Notes, Rows};
use crate::office::symbols::SymbolFont;
use crate::office::{compound, embedded, markup, pictures};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::{Problem, decode, superscript};

pub(crate) const READER: Reader = Reader {
    name: "spreadsheet",
    version: 4,
    extensions: &["xlsx", "xlsm", "xltx", "xltm", "xlsb", "xls", "xlt", "ods", "ots"],
    // The others hold macros, or are templates that may.
    safe_to_open: Safe::Only(&["xlsx", "xltx", "xls", "ods"]),
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    signature: Signature::Holds(&[
        "xl/workbook.xml",
        "xl/workbook.bin",
        "Workbook",
        "Book",
        "application/vnd.oasis.opendocument.spreadsheet",
    ]),
    read,
};

/// The sheets of xlsx and xlsb are streamed. Their shared strings, and all of xls and ods, are held in memory.
const HELD_BYTES: u64 = 512 << 20;

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut file = BufReader::new(File::open(path)?);
    if file.fill_buf()?.starts_with(compound::MAGIC) {
        return read_xls(path, file, output);
    }
    let mut package = Package::open_document(path, output)?;
    let written = if package.holds("content.xml") {
        ods::write(&package.well_formed("content.xml", HELD_BYTES)?, &mut package, output)
    } else {
        write_xlsx(&mut package, file, output)
    };
    pictures::in_workbook(&mut package, output);
    embedded::in_package(&mut package, output);
    written.and(package.damage())
}

fn read_xls(path: &Path, file: BufReader<File>, output: &mut Output) -> Result<(), Problem> {
    let mut compound = compound::open(path)?;
    compound.offer_summary(output);
    if path.metadata()?.len() > HELD_BYTES {
        return Err(Problem::too_large_for_memory());
    }
    let workbook = match Xls::new(file) {
        Err(XlsError::Password) => return Err(Problem::encrypted()),
        workbook => workbook.map_err(Problem::damaged)?,
    };
    let records = compound.bytes("Workbook").or_else(|| compound.bytes("Book")).unwrap_or_default();
    let formats = biff::Formats::of(&records);
    let written =
        excel::write(Sheets::Xls(workbook), &formats, |index, _| notes::of_records(formats.sheet(index)), output);
    embedded::in_compound(&mut compound, output);
    written.and(compound.damage())
}

fn write_xlsx(package: &mut Package, mut file: BufReader<File>, output: &mut Output) -> Result<(), Problem> {
    let names = package.names();
    let mut replaced = Vec::new();
    let mut margins = HashMap::new();
    for (index, name) in names.iter().enumerate().filter(|(_, name)| name.starts_with("xl/")) {
        let size = package.size(index);
        let is_sheet = name.starts_with("xl/worksheets/");
        if name.ends_with(".xml") && size <= decode::IN_MEMORY_BYTES {
            let faults = package.faults();
            // A sheet is streamed, and so is read up to a fault without being mended.
            let xml = if is_sheet { package.xml_text(name, size)? } else { package.well_formed(name, size)? };
            if is_sheet {
                margins.insert(name.as_str(), notes::margins(&xml));
            }
            let has_symbols = xml.contains("rFont") && (xml.contains("\"Symbol") || xml.contains("dings"));
            if xml.contains("superscript") || has_symbols || package.faults() > faults {
                replaced.push((name.as_str(), with_runs_shown(&xml)));
            }
        } else if name.ends_with(".xml") || name.ends_with(".bin") {
            if size > HELD_BYTES && !is_sheet {
                return Err(Problem::too_large_for_memory());
            }
            // The parser unpacks entries by itself, however large they turn out. This holds them to their declared
            // size.
            let checked =
                package.entry(index, output.options).and_then(|mut entry| Ok(io::copy(&mut entry, &mut io::sink())?));
            if let Err(problem) = checked {
                package.note(problem);
                replaced.push((name.as_str(), String::new()));
            }
        }
    }
    if !replaced.is_empty() || package.faults() > 0 {
        file = BufReader::new(package.repacked("", &replaced)?);
    }
    let workbook = if package.holds("xl/workbook.bin") {
        Sheets::Xlsb(Xlsb::new(file).map_err(Problem::damaged)?)
    } else {
        Sheets::Xlsx(Xlsx::new(file).map_err(Problem::damaged)?)
    };
    let mut sheets = sheet_entries(package);
    let mut notes_of_entry = |entry: &str| -> Notes {
        [notes::linked_from(entry, package), margins.remove(entry).unwrap_or_default()].concat()
    };
    let notes_of = |_, name: &str| {
        let entry = sheets.extract_if(.., |(other, _)| other == name).next();
        entry.map(|(_, entry)| notes_of_entry(&entry)).unwrap_or_default()
    };
    let written = excel::write(workbook, &biff::Formats::default(), notes_of, output);
    for (_, entry) in sheets {
        Rows::new(Default::default()).end(&notes_of_entry(&entry), output);
    }
    written
}

/// The name and the entry of each sheet. The names of an xlsb are not known here, and are empty.
fn sheet_entries(package: &mut Package) -> Vec<(String, String)> {
    let main = package.main_entry().unwrap_or_else(|_| "xl/workbook.xml".into());
    let workbook = if main.ends_with(".xml") { package.xml(&main).unwrap_or_default() } else { Default::default() };
    let names: HashMap<_, _> = workbook
        .all("sheet")
        .into_iter()
        .filter_map(|sheet| sheet.prefixed("id").zip(sheet.attribute("name")))
        .collect();
    let sheets = package.relations(&main).into_iter().filter(|relation| relation.role.ends_with("sheet"));
    sheets.map(|sheet| (names.get(sheet.id.as_str()).copied().unwrap_or_default().into(), sheet.entry)).collect()
}

/// The parser joins the runs of a cell's text, whatever their formatting.
fn with_runs_shown(xml: &str) -> String {
    let mut raised = false;
    let mut font = None;
    let edited = markup::edited(xml, |event| match event {
        Event::Start(tag) | Event::Empty(tag) => {
            match tag.local_name().into_inner() {
                "r" | "si" | "is" => {
                    raised = false;
                    font = None;
                }
                "rFont" => font = markup::attribute(tag, "val").and_then(|name| SymbolFont::named(&name)),
                "vertAlign" => raised = markup::attribute(tag, "val").is_some_and(|how| how == "superscript"),
                "t" if raised && matches!(event, Event::Start(_)) => {
                    return Some(format!("<{}>{}", &**tag, superscript::START));
                }
                _ => {}
            }
            None
        }
        Event::Text(text) => font.map(|font| quick_xml::escape::escape(font.text(text)).into_owned()),
        Event::End(tag) if tag.local_name().into_inner() == "r" => font.take().and(None),
        Event::End(tag) if raised && tag.local_name().into_inner() == "t" => {
            Some(format!("{}</{}>", superscript::END, tag.name().0))
        }
        _ => None,
    });
    edited.into_owned()
}
