//! Word's XML format.

mod shown;

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::Path;

use anydoc::Format;
use anydoc::model::Block;
use kindred_types::part::{Kind, PageUnit, Place};
use quick_xml::events::Event;

use super::{html, mail, rtf, text};
use crate::office::element::Element;
use crate::office::links::Addresses;
use crate::office::package::{self, Package, Relation};
use crate::office::{blocks, embedded, markup, pictures};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::{Facts, Problem, decode};

pub(crate) const READER: Reader = Reader {
    name: "docx",
    version: 5,
    extensions: &["docx", "docm", "dotx", "dotm"],
    // The others hold macros.
    safe_to_open: Safe::Only(&["docx", "dotx"]),
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    signature: Signature::Holds(&["word/document.xml"]),
    read,
};

/// Starts the paragraph that stands for an `altChunk`, a file that Word shows in its place. It is a noncharacter.
const CHUNK: char = '\u{fdd2}';

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut package = Package::open_document(path, output)?;
    write(&mut package, output.options.max_nesting, output);
    embedded::in_package(&mut package, output);
    package.damage()
}

/// Notes in `package` what cannot be read. `levels` is how deep chunks that are Word files are followed.
fn write(package: &mut Package, levels: u32, output: &mut Output) {
    let main = package.main_entry().unwrap_or_else(|_| "word/document.xml".into());
    let relations = package.relations(&main);
    match parse(package) {
        Ok(body) => write_body(&body, &relations, package, levels, output),
        Err(problem) => package.note(problem),
    }
    pictures::linked_from(&main, &Place::default(), package, output);
    // Each section may repeat the same header.
    let mut seen = HashSet::new();
    for relation in relations {
        let (kind, element) = match relation.role.as_str() {
            "comments" => (Kind::Prose, "comment"),
            "header" => (Kind::Margin, "hdr"),
            "footer" => (Kind::Margin, "ftr"),
            // The parser passes over missing notes in silence.
            "footnotes" | "endnotes" if !package.holds(&relation.entry) => (Kind::Prose, ""),
            _ => continue,
        };
        let xml = package.well_formed(&relation.entry, decode::IN_MEMORY_BYTES);
        let root = xml.and_then(|xml| Element::parse(&shown::plain(&xml))).map_err(|problem| package.note(problem));
        let mut texts = Vec::from_iter(root.unwrap_or_default().all(element).into_iter().map(Element::text));
        let mut addresses = Addresses::default();
        addresses.add_relations(&package.relations(&relation.entry), &texts.concat());
        texts.push(addresses.take());
        for text in texts {
            if seen.insert(text.clone()) {
                output.part(kind, &text, &Place::default());
            }
        }
    }
}

/// The parser gets a package of the XML alone, mended and edited.
fn parse(package: &mut Package) -> Result<Vec<Block>, Problem> {
    let mut entries = Vec::new();
    for name in package.names() {
        if (name.ends_with(".xml") || name.ends_with(".rels")) && !name.starts_with("customXml/") {
            let xml = for_parser(&shown::plain(&package.well_formed(&name, decode::IN_MEMORY_BYTES)?));
            entries.push((name, xml));
        }
    }
    blocks::parse(&package::packed(entries)?, Format::Docx)
}

/// Superscripts become struck text, as `blocks` wants them, and each chunk a paragraph with its id.
fn for_parser(xml: &str) -> String {
    let edited = markup::edited(xml, |event| {
        let name = match event {
            Event::Start(tag) | Event::Empty(tag) => tag.name(),
            Event::End(tag) => tag.name(),
            _ => return None,
        };
        let local = name.local_name().into_inner();
        let w = name.0.strip_suffix(local)?;
        match (local, event) {
            ("vertAlign", Event::Start(tag) | Event::Empty(tag)) => {
                Some(format!(r#"<{w}strike {w}val="{}"/>"#, markup::attribute(tag, "val")? == "superscript"))
            }
            ("altChunk", Event::Start(tag) | Event::Empty(tag)) => {
                let id = markup::attribute(tag, "id").unwrap_or_default();
                Some(format!("<{w}p><{w}r><{w}t>{CHUNK}{}</{w}t></{w}r></{w}p>", quick_xml::escape::escape(id)))
            }
            ("strike" | "dstrike" | "vertAlign" | "altChunk", _) => Some(String::new()),
            _ => None,
        }
    });
    // The mark says that this is UTF-8 now, whatever it declares.
    format!("\u{feff}{edited}")
}

fn write_body(body: &[Block], relations: &[Relation], package: &mut Package, levels: u32, output: &mut Output) {
    let mut unwritten: HashMap<&str, &Relation> = relations.iter().map(|link| (link.id.as_str(), link)).collect();
    for block in body.chunks(1) {
        let text = blocks::text(block);
        if !text.contains(CHUNK) {
            blocks::write(block, output);
            continue;
        }
        // A chunk in a table's cell follows the table.
        let mut rest = block.to_vec();
        blocks::remove_paragraphs(&mut rest, CHUNK);
        blocks::write(&rest, output);
        for id in text.split(CHUNK).skip(1).filter_map(|rest| rest.split_whitespace().next()) {
            let Some(chunk) = unwritten.remove(id) else { continue };
            let written =
                package.bytes(&chunk.entry).and_then(|bytes| write_chunk(&chunk.entry, &bytes, levels, output));
            written.unwrap_or_else(|problem| package.note(problem));
        }
    }
}

/// Programs that make reports give their chunks any extension, so the bytes tell the format.
fn write_chunk(name: &str, bytes: &[u8], levels: u32, output: &mut Output) -> Result<(), Problem> {
    if bytes.starts_with(package::MAGIC) {
        let levels = levels.checked_sub(1).ok_or(Facts::NestingLimit { limit: output.options.max_nesting })?;
        let mut file = tempfile::NamedTempFile::new()?;
        file.write_all(bytes)?;
        let mut package = Package::open(file.path(), output)?;
        write(&mut package, levels, output);
        return package.damage();
    }
    if rtf::READER.signature.matches(bytes) {
        return rtf::write(bytes, output);
    }
    if mail::READER.signature.matches(bytes) {
        return mail::write_page(bytes, output);
    }
    let text = decode::markup(bytes);
    if name.contains(".htm") || (!name.ends_with(".txt") && text.trim_start().starts_with('<')) {
        html::parse(&text).write(&Place::default(), output);
        return Ok(());
    }
    text::write(text.as_bytes(), &Place::default(), output)
}
