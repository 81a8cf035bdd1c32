//! PowerPoint's XML format, slide by slide, with tables, charts, diagrams, comments and the speaker's notes.

use std::path::Path;

use kindred_types::part::{Kind, PageUnit, Place};

use crate::Problem;
use crate::office::element::Element;
use crate::office::package::Package;
use crate::office::{embedded, pictures};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::run::row;

pub(crate) const READER: Reader = Reader {
    name: "pptx",
    version: 3,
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
    for relation in relations {
        let collect = match relation.role.as_str() {
            "chart" => chart,
            "diagramData" => diagram,
            "comments" => comments,
            "notesSlide" => shapes,
            _ => continue,
        };
        collect(&package.needed(&relation.entry), &mut parts);
    }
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
            _ => shapes(element, parts),
        }
    }
}

fn cell(cell: &Element) -> String {
    cell.first("txBody").map(Element::text).unwrap_or_default()
}

/// The titles, then the categories and each series as a row.
fn chart(chart: &Element, parts: &mut Vec<(Kind, String)>) {
    parts.extend(chart.all("rich").into_iter().map(|title| (Kind::Prose, title.text())));
    let values = |series: &Element, name| -> Vec<String> {
        let list = series.children().find(|child| child.name == name);
        list.into_iter().flat_map(|list| list.all("v")).map(Element::text).collect()
    };
    let all = chart.all("ser");
    let categories = all.first().map(|first| format!("\t{}\n", row(values(first, "cat"))));
    let rows = all.iter().map(|series| format!("{}\t{}\n", values(series, "tx").join(" "), row(values(series, "val"))));
    parts.push((Kind::Table, categories.into_iter().chain(rows).collect()));
}

fn diagram(diagram: &Element, parts: &mut Vec<(Kind, String)>) {
    let boxes = diagram.all("p").into_iter().map(Element::text).filter(|text| !text.trim().is_empty());
    parts.push((Kind::Prose, boxes.collect::<Vec<_>>().join("\n")));
}

fn comments(list: &Element, parts: &mut Vec<(Kind, String)>) {
    parts.extend(["text", "txBody"].iter().flat_map(|name| list.all(name)).map(|text| (Kind::Prose, text.text())));
}
