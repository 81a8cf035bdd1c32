//! What stands on a sheet of Excel besides its cells.

use std::collections::HashSet;

use encoding_rs::{UTF_16LE, WINDOWS_1252};
use kindred_types::part::Kind;

use super::biff::{BIFF8, CONTINUE, END, all_records};
use crate::bytes::short_at;
use crate::office::chart;
use crate::office::element::Element;
use crate::office::links::Addresses;
use crate::office::package::{Package, Relation};
use crate::office::sheet::Notes;

// The types of records in an xls.
const HEADER: u16 = 0x0014;
const FOOTER: u16 = 0x0015;
const TEXT_BOX: u16 = 0x01b6;
const LINK: u16 = 0x01b8;
const START: u16 = 0x0809;
const CHART_TEXT: u16 = 0x100d;
/// In a link, the class of a web address. Its length and its text follow.
const URL_MONIKER: &[u8] = b"\xe0\xc9\xea\x79\xf9\xba\xce\x11\x8c\x82\x00\xaa\x00\x4b\xa9\x0b";

/// "Page 1 of 3" has no more.
const PAGE_COUNT_WORDS: usize = 4;

/// Of the sheet `entry` of an xlsx or xlsb.
pub(super) fn linked_from(entry: &str, package: &mut Package) -> Notes {
    let relations = package.relations(entry);
    let mut notes = comments(&relations, package);
    for drawing in relations.iter().filter(|relation| relation.role == "drawing") {
        notes.extend(text_boxes(&package.needed(&drawing.entry)));
        for inner in package.relations(&drawing.entry) {
            match inner.role.as_str() {
                // Its values are those of cells.
                "chart" | "chartEx" => {
                    notes.extend(chart::titles(&package.needed(&inner.entry)));
                    let shapes =
                        package.relations(&inner.entry).into_iter().filter(|link| link.role == "chartUserShapes");
                    shapes.for_each(|link| notes.extend(text_boxes(&package.needed(&link.entry))));
                }
                "diagramData" => notes.extend(chart::diagram(&package.needed(&inner.entry))),
                _ => {}
            }
        }
    }
    let mut addresses = Addresses::default();
    addresses.add_relations(&relations, "");
    notes.push((Kind::Margin, addresses.take()));
    notes
}

fn text_boxes(drawing: &Element) -> Notes {
    drawing.all("txBody").into_iter().map(|text| (Kind::Prose, text.text())).collect()
}

/// A cell with a thread also has a plain comment that repeats it, for older programs.
fn comments(relations: &[Relation], package: &mut Package) -> Notes {
    let mut notes = Notes::new();
    let mut threaded_cells = HashSet::new();
    for (role, element) in [("threadedComment", "threadedComment"), ("comments", "comment")] {
        for relation in relations.iter().filter(|relation| relation.role == role && relation.entry.ends_with(".xml")) {
            for comment in package.needed(&relation.entry).all(element) {
                let cell = comment.attribute("ref").unwrap_or_default();
                if role == "threadedComment" {
                    threaded_cells.insert(cell.to_owned());
                } else if threaded_cells.contains(cell) {
                    continue;
                }
                notes.extend(comment.first("text").map(|text| (Kind::Prose, text.text())));
            }
        }
    }
    notes
}

/// The headers and footers in the XML of a sheet. They follow its cells, which are too many for a tree.
pub(super) fn margins(sheet: &str) -> Notes {
    let within = |(_, after): (&str, &str)| {
        let end = after.find("</headerFooter>")?;
        Element::parse(&format!("<all{}</all>", &after[..end])).ok()
    };
    let all = sheet.rsplit_once("<headerFooter").and_then(within).unwrap_or_default();
    all.children().flat_map(Element::children).map(|margin| (Kind::Margin, printed(&margin.text()))).collect()
}

/// Of the sheet of an xls whose records start `stream`.
pub(super) fn of_records(stream: &[u8]) -> Notes {
    let mut notes = Notes::new();
    if short_at(stream, 4) != Some(BIFF8) {
        return notes;
    }
    let mut addresses = Addresses::default();
    // A chart has a start and an end of its own.
    let mut depth = 0;
    // How many characters of a comment or a text box are yet to come.
    let mut awaited = 0;
    for (record, body) in all_records(stream) {
        match record {
            START => depth += 1,
            END if depth <= 1 => break,
            END => depth -= 1,
            CHART_TEXT => notes.push((Kind::Prose, text(body, 3))),
            HEADER | FOOTER => notes.push((Kind::Margin, printed(&text(body, 2)))),
            TEXT_BOX => {
                awaited = short_at(body, 10).unwrap_or(0).into();
                notes.push((Kind::Prose, String::new()));
            }
            CONTINUE if awaited > 0 => {
                let more = text(body, 0);
                awaited = usize::saturating_sub(awaited, more.encode_utf16().count());
                notes.last_mut().into_iter().for_each(|(_, note)| note.push_str(&more));
            }
            LINK => {
                let start = body.windows(URL_MONIKER.len()).position(|class| class == URL_MONIKER);
                let address = start.and_then(|start| body.get(start + URL_MONIKER.len() + 4..)).unwrap_or_default();
                addresses.add(UTF_16LE.decode(address).0.split('\0').next().unwrap_or_default(), "");
            }
            _ => {}
        }
    }
    notes.push((Kind::Margin, addresses.take()));
    notes
}

/// The text that fills the rest of a record, after the byte at `at` that says how wide its characters are.
fn text(body: &[u8], at: usize) -> String {
    let Some([flags, bytes @ ..]) = body.get(at..) else { return String::new() };
    if flags & 1 == 1 { UTF_16LE } else { WINDOWS_1252 }.decode_without_bom_handling(bytes).0.into_owned()
}

/// A header without its codes, such as `&C` for the centre or `&"Arial,Bold"`, and without a part that counts pages.
fn printed(header: &str) -> String {
    let mut parts = vec![String::new()];
    let mut chars = header.chars().peekable();
    while let Some(c) = chars.next() {
        let code = if c == '&' { chars.next() } else { None };
        let kept = match code {
            None | Some('&') => c,
            // Marks the part.
            Some('P') => '\0',
            Some(code) => {
                match code {
                    'L' | 'C' | 'R' => parts.push(String::new()),
                    '"' => _ = chars.find(|&c| c == '"'),
                    // A colour.
                    'K' => _ = chars.nth(5),
                    '0'..='9' => while chars.next_if(char::is_ascii_digit).is_some() {},
                    _ => {}
                }
                continue;
            }
        };
        parts.last_mut().into_iter().for_each(|part| part.push(kept));
    }
    parts.retain(|part| !part.contains('\0') || part.split_whitespace().count() > PAGE_COUNT_WORDS);
    parts.join(" ").trim().into()
}
