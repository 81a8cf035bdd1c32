//! OpenDocument slides and drawings, page by page, with tables and the speaker's notes.

use std::path::Path;

use super::{Reader, Signature, Storage};
use crate::office::element::Element;
use crate::office::package::Package;
use crate::reading::Reading;
use crate::run::row;
use crate::{Kind, Place, Problem};

pub(crate) const READER: Reader = Reader {
    name: "odp",
    version: 1,
    extensions: &["odp", "otp", "odg"],
    storage: Storage::Structured,
    signature: Signature::Holds(&[
        "application/vnd.oasis.opendocument.presentation",
        "application/vnd.oasis.opendocument.graphics",
    ]),
    read,
};

fn read(path: &Path, reading: &mut Reading) -> Result<(), Problem> {
    let content = Package::open_document(path, reading)?.xml("content.xml")?;
    for (slide, number) in content.all("page").into_iter().zip(1..) {
        let mut parts = Vec::new();
        shapes(slide, &mut parts);
        // Shapes are stored from back to front, so the title may be anywhere.
        parts.sort_by_key(|(kind, _)| *kind != Kind::Heading);
        parts.iter().for_each(|(kind, text)| reading.part(*kind, text, &Place::on_page(number)));
    }
    Ok(())
}

fn shapes(parent: &Element, parts: &mut Vec<(Kind, String)>) {
    for element in parent.children() {
        let paragraphs: Vec<&Element> =
            element.children().filter(|child| matches!(child.name.as_str(), "p" | "h" | "list")).collect();
        if element.name == "table" {
            let cells = |cells: &Element| row(cells.children().map(Element::text)) + "\n";
            parts.push((Kind::Table, element.all("table-row").into_iter().map(cells).collect()));
        } else if paragraphs.is_empty() {
            shapes(element, parts);
        } else {
            let kind = match element.prefixed("class").or(parent.prefixed("class")) {
                Some("title") => Kind::Heading,
                Some("header" | "footer" | "date-time" | "page-number") => Kind::Margin,
                _ => Kind::Prose,
            };
            let lines: Vec<String> = paragraphs.iter().map(|paragraph| paragraph.text().trim().into()).collect();
            parts.push((kind, lines.join("\n")));
        }
    }
}
