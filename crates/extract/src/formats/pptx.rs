//! PowerPoint's XML format, slide by slide, with tables, charts, diagrams, comments and the speaker's notes.

use std::path::Path;

use kindred_types::part::{Kind, PageUnit, Place};

use crate::Problem;
use crate::office::element::Element;
use crate::office::links::Addresses;
use crate::office::package::Package;
use crate::office::{chart, embedded, pictures};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::run::row;

pub(crate) const READER: Reader = Reader {
    name: "pptx",
    version: 4,
    extensions: &["pptx", "pptm", "ppsx", "ppsm", "potx"],
    // The others hold macros, or start a show.
    safe_to_open: Safe::Only(&["pptx", "potx"]),
    page_unit: PageUnit::Slide,
    storage: Storage::Structured,
    signature: Signature::Holds(&["ppt/presentation.xml"]),
    read,
};

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut package = Package::open_document(path, output)?;
    let main = package.main_entry()?;
    let relations = package.relations(&main);
    let presentation = package.xml(&main)?;
    let slides = presentation.first("sldIdLst").map(|list| list.all("sldId")).unwrap_or_default();
    for (slide, number) in slides.into_iter().zip(1..) {
        let relation = relations.iter().find(|relation| Some(relation.id.as_str()) == slide.prefixed("id"));
        let entry = relation.ok_or_else(|| Problem::damaged(format_args!("slide {number} is missing")));
        let written = entry.and_then(|slide| write_slide(&mut package, &slide.entry, &Place::on_page(number), output));
        written.unwrap_or_else(|problem| package.note(problem));
    }
    embedded::in_package(&mut package, output);
    package.damage()
}

fn write_slide(package: &mut Package, entry: &str, place: &Place, output: &mut Output) -> Result<(), Problem> {
    let mut parts = Vec::new();
    shapes(&package.xml(entry)?, &mut parts);
    // Shapes are stored from back to front, so the title may be anywhere.
    parts.sort_by_key(|(kind, _)| *kind != Kind::Heading);
    let mut relations = package.relations(entry);
    relations.sort_by_key(|relation| relation.role == "notesSlide");
    for relation in &relations {
        match relation.role.as_str() {
            "chart" | "chartEx" => parts.extend(chart::with_values(&package.needed(&relation.entry))),
            "diagramData" => parts.extend(chart::diagram(&package.needed(&relation.entry))),
            "comments" => parts.extend(comments(&package.needed(&relation.entry))),
            "notesSlide" => shapes(&package.needed(&relation.entry), &mut parts),
            _ => {}
        }
    }
    let mut addresses = Addresses::default();
    addresses.add_relations(&relations, &String::from_iter(parts.iter().map(|(_, text)| text.as_str())));
    parts.push((Kind::Prose, addresses.take()));
    parts.iter().for_each(|(kind, text)| output.part(*kind, text, place));
    pictures::linked_from(entry, place, package, output);
    Ok(())
}

fn shapes(parent: &Element, parts: &mut Vec<(Kind, String)>) {
    for element in parent.children() {
        match element.name.as_str() {
            "sp" | "cxnSp" => {
                let kind = match element.first("ph").and_then(|placeholder| placeholder.attribute("type")) {
                    Some("title" | "ctrTitle") => Kind::Heading,
                    Some("ftr" | "hdr" | "dt") => Kind::Margin,
                    Some("sldNum") => continue,
                    _ => Kind::Prose,
                };
                parts.extend(element.first("txBody").map(|body| (kind, body.text())));
            }
            "tbl" => {
                let rows = element.all("tr").into_iter().map(|cells| row(cells.all("tc").into_iter().map(cell)) + "\n");
                parts.push((Kind::Table, rows.collect()));
            }
            // The text of a shape of any other kind.
            "txBody" => parts.push((Kind::Prose, element.text())),
            _ => shapes(element, parts),
        }
    }
}

fn cell(cell: &Element) -> String {
    cell.first("txBody").map(Element::text).unwrap_or_default()
}

fn comments(list: &Element) -> Vec<(Kind, String)> {
    ["text", "txBody"].iter().flat_map(|name| list.all(name)).map(|text| (Kind::Prose, text.text())).collect()
}
