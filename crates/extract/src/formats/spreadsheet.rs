//! Excel and OpenDocument workbooks, sheet by sheet. A part's line is the number of its first row.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use calamine::{Data, Ods, Reader as _, SheetType, Sheets, Xls, XlsError, Xlsb, Xlsx};

use crate::office::compound;
use crate::office::package::Package;
use crate::reader::{Reader, Signature, Storage};
use crate::reading::Reading;
use crate::run::Run;
use crate::{Kind, Place, Problem};

pub(crate) const READER: Reader = Reader {
    name: "spreadsheet",
    version: 1,
    extensions: &["xlsx", "xlsm", "xltx", "xltm", "xlsb", "xls", "xlt", "ods", "ots"],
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
/// A stray cell far to the right would otherwise cost a tab for each column before it.
const MAX_BLANK_CELLS: u32 = 16;

type Workbook = Sheets<BufReader<File>>;

fn read(path: &Path, reading: &mut Reading) -> Result<(), Problem> {
    let mut file = BufReader::new(File::open(path)?);
    if file.fill_buf()?.starts_with(compound::MAGIC) {
        compound::open(path)?.offer_title(reading);
        if path.metadata()?.len() > HELD_BYTES {
            return Err(Problem::too_large_for_memory());
        }
        return match Xls::new(file) {
            Err(XlsError::Password) => Err(Problem::encrypted()),
            workbook => write_sheets(Sheets::Xls(workbook.map_err(Problem::damaged)?), reading),
        };
    }

    let mut package = Package::open_document(path, reading)?;
    let names = package.names();
    for (index, name) in names.iter().enumerate().filter(|(_, name)| name.ends_with(".xml") || name.ends_with(".bin")) {
        if package.size(index) > HELD_BYTES && !name.starts_with("xl/worksheets/") {
            return Err(Problem::too_large_for_memory());
        }
        // The parser unpacks entries by itself, however large they turn out. This holds them to their declared size.
        io::copy(&mut package.entry(index, reading.options)?, &mut io::sink())?;
    }
    let holds = |wanted: &str| names.iter().any(|name| name == wanted);
    let workbook = if holds("content.xml") {
        Sheets::Ods(Ods::new(file).map_err(Problem::damaged)?)
    } else if holds("xl/workbook.bin") {
        Sheets::Xlsb(Xlsb::new(file).map_err(Problem::damaged)?)
    } else {
        Sheets::Xlsx(Xlsx::new(file).map_err(Problem::damaged)?)
    };
    write_sheets(workbook, reading)?;

    for name in names.iter().filter(|name| name.ends_with(".xml")) {
        let element = match name {
            _ if name.starts_with("xl/comments") => "text",
            _ if name.starts_with("xl/drawings/") => "txBody",
            _ => continue,
        };
        for note in package.xml(name).unwrap_or_default().all(element) {
            reading.part(Kind::Prose, &note.text(), &Place::default());
        }
    }
    Ok(())
}

fn write_sheets(mut workbook: Workbook, reading: &mut Reading) -> Result<(), Problem> {
    let mut failure = Ok(());
    for sheet in workbook.sheets_metadata().to_vec().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        let place = Place::in_section(&sheet.name);
        let mut rows = Rows { run: Run::new(Kind::Table), place, cells: Vec::new(), at: (0, 0) };
        let outcome = for_each_cell(&mut workbook, &sheet.name, |at, value| rows.add(at, value, reading));
        rows.end_row(reading);
        rows.run.end(reading);
        failure = failure.and(outcome.map_err(Problem::damaged));
    }
    failure
}

/// Calls `each` with the row, the column and the value of the cells, row by row.
fn for_each_cell(
    workbook: &mut Workbook,
    sheet: &str,
    mut each: impl FnMut((u32, u32), &Data),
) -> Result<(), calamine::Error> {
    match workbook {
        Sheets::Xlsx(workbook) => {
            let mut cells = workbook.worksheet_cells_reader(sheet)?;
            while let Some(cell) = cells.next_cell()? {
                each(cell.get_position(), &cell.get_value().clone().into());
            }
        }
        Sheets::Xlsb(workbook) => {
            let mut cells = workbook.worksheet_cells_reader(sheet)?;
            while let Some(cell) = cells.next_cell()? {
                each(cell.get_position(), &cell.get_value().clone().into());
            }
        }
        held => {
            let range = held.worksheet_range(sheet)?;
            let (top, left) = range.start().unwrap_or_default();
            range.used_cells().for_each(|(row, column, value)| each((top + row as u32, left + column as u32), value));
        }
    }
    Ok(())
}

struct Rows {
    run: Run,
    place: Place,
    cells: Vec<String>,
    /// The row, and the column after its last cell, both from 0.
    at: (u32, u32),
}

impl Rows {
    fn add(&mut self, (row, column): (u32, u32), value: &Data, reading: &mut Reading) {
        let Some(text) = shown(value) else { return };
        if row != self.at.0 {
            self.end_row(reading);
            self.at = (row, 0);
        }
        self.cells.extend((self.at.1..column).take(MAX_BLANK_CELLS as usize).map(|_| String::new()));
        self.cells.push(text);
        self.at.1 = column.saturating_add(1);
    }

    fn end_row(&mut self, reading: &mut Reading) {
        let place = || Place { line: self.at.0.checked_add(1), ..self.place.clone() };
        self.run.row(self.cells.drain(..), place, reading);
    }
}

/// A value as Excel's "General" format shows it, and a date as ISO 8601 does.
fn shown(value: &Data) -> Option<String> {
    Some(match value {
        Data::Empty | Data::Error(_) => return None,
        // Excel keeps 15 digits, which hides the noise of binary fractions.
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let seconds = (time.as_f64().abs() * 86_400.0).round() as u64;
            format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
        }
        Data::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, ..) => format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}"),
        },
        other => other.to_string(),
    })
}
