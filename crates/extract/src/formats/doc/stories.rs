//! What `anydoc` does not do for a binary Word file: it skips text boxes, comments and headers, keeps deleted text,
//! and knows no superscripts.
//!
//! The structures are those of [MS-DOC].

use std::ops::Range;

use encoding_rs::{UTF_16LE, WINDOWS_1252};
use kindred_types::part::Kind;

use crate::bytes::{length_at, short_at};

/// The stories in the order in which the file stores them, with the kind of those that `anydoc` leaves out: body,
/// footnotes, headers and footers, macros, comments, endnotes, text boxes, and text boxes in headers.
const STORIES: [Option<Kind>; 8] =
    [None, None, Some(Kind::Margin), None, Some(Kind::Prose), None, Some(Kind::Prose), Some(Kind::Margin)];

// Offsets in the file information block.
const TABLE_FLAG: usize = 0x0b;
const STORY_LENGTHS: usize = 0x4c;
const FORMATTING_PAGES: usize = 0xfa;
const PIECE_TABLE: usize = 0x1a2;

const PAGE_BYTES: usize = 512;
// The codes of properties.
const MARKED_DELETED: u16 = 0x0800;
const STRUCK: u16 = 0x0837;
const OUTLINED: u16 = 0x0838;
const RAISED_OR_LOWERED: u16 = 0x2a48;
/// Word's optional hyphen, which gives no text.
const INVISIBLE: u8 = 0x1f;

/// The name of the stream that holds the tables of `main`.
pub(super) fn table_stream(main: &[u8]) -> Option<&'static str> {
    Some(if main.get(TABLE_FLAG)? & 2 == 0 { "0Table" } else { "1Table" })
}

/// A stretch of characters that is stored in one place.
pub(super) struct Piece {
    positions: Range<usize>,
    offset: usize,
    /// The bytes of a character: 2 in UTF-16, or 1.
    width: usize,
}

pub(super) fn pieces(main: &[u8], table: &[u8]) -> Option<Vec<Piece>> {
    const ONE_BYTE_EACH: usize = 1 << 30;
    let mut list = table.get(length_at(main, PIECE_TABLE)?..)?;
    // Records of formatting come first.
    while let [1, low, high, rest @ ..] = list {
        list = rest.get(usize::from(u16::from_le_bytes([*low, *high]))..)?;
    }
    let list = list.get(5..)?.get(..length_at(list, 1)?)?;
    let count = list.len().checked_sub(4)? / 12;
    let piece = |index: usize| {
        let positions = length_at(list, 4 * index)?..length_at(list, 4 * index + 4)?;
        Some(match length_at(list, 4 * (count + 1) + 8 * index + 2)? {
            offset if offset & ONE_BYTE_EACH == 0 => Piece { positions, offset, width: 2 },
            offset => Piece { positions, offset: (offset - ONE_BYTE_EACH) / 2, width: 1 },
        })
    };
    (0..count).map(piece).collect()
}

/// Overwrites the characters of tracked deletions, but not the marks that end paragraphs, cells and fields.
/// Says whether there were any.
pub(super) fn blank_deleted(main: &mut [u8], table: &[u8], pieces: &[Piece]) -> bool {
    let mut runs = properties(main, table).unwrap_or_default();
    runs.retain(|property| property.code == MARKED_DELETED && property.first & 1 == 1);
    for Property { run, .. } in &runs {
        for piece in pieces {
            let end = piece.offset + piece.positions.len() * piece.width;
            let bytes = main.get_mut(run.start.max(piece.offset)..run.end.min(end)).unwrap_or_default();
            for character in
                bytes.chunks_exact_mut(piece.width).filter(|bytes| !matches!(bytes, [..0x20] | [..0x20, 0]))
            {
                character.copy_from_slice(&[INVISIBLE, 0][..piece.width]);
            }
        }
    }
    !runs.is_empty()
}

/// Makes superscripts struck text, as `blocks` wants them, and what was struck outlined. Says whether there were any.
pub(super) fn strike_superscripts(main: &mut [u8], table: &[u8]) -> bool {
    let mut changed = false;
    for Property { code, first, at, .. } in properties(main, table).unwrap_or_default() {
        let code = match (code, first) {
            (RAISED_OR_LOWERED, 1) => STRUCK,
            (STRUCK, _) => OUTLINED,
            _ => continue,
        };
        main[at..at + 2].copy_from_slice(&code.to_le_bytes());
        changed = true;
    }
    changed
}

/// A property of a run of characters. Its offsets are in `main`.
struct Property {
    run: Range<usize>,
    code: u16,
    /// The first byte of its value.
    first: u8,
    at: usize,
}

/// Each page of formatting has the bounds of its runs, then where their properties are.
fn properties(main: &[u8], table: &[u8]) -> Option<Vec<Property>> {
    let list = table.get(length_at(main, FORMATTING_PAGES)?..)?.get(..length_at(main, FORMATTING_PAGES + 4)?)?;
    let pages = list.len().checked_sub(4)? / 8;
    let mut properties = Vec::new();
    for index in 0..pages {
        let number = length_at(list, 4 * (pages + 1 + index))?;
        let page = main.chunks_exact(PAGE_BYTES).nth(number)?;
        let count = usize::from(*page.last()?);
        for run in 0..count {
            let start = 2 * usize::from(*page.get(4 * (count + 1) + run)?);
            let run = length_at(page, 4 * run)?..length_at(page, 4 * run + 4)?;
            let list = page.get(..if start > 0 { start + 1 + usize::from(*page.get(start)?) } else { 0 })?;
            let mut at = start + 1;
            while let Some((code, &first)) = short_at(list, at).zip(list.get(at + 2)) {
                if matches!(code, MARKED_DELETED | STRUCK | RAISED_OR_LOWERED) {
                    properties.push(Property { run: run.clone(), code, first, at: number * PAGE_BYTES + at });
                }
                // The top three bits of the code give the length of the value.
                at += 2 + [1, 1, 2, 4, 2, 2, 1 + usize::from(first), 3][usize::from(code >> 13)];
            }
        }
    }
    Some(properties)
}

/// The text of the stories beside the body and its notes, with `\r` after each paragraph.
pub(super) fn beside_body(main: &[u8], pieces: &[Piece]) -> Option<Vec<(Kind, String)>> {
    let mut stories = Vec::new();
    let mut start = 0;
    for (index, kind) in STORIES.into_iter().enumerate() {
        let end = start + length_at(main, STORY_LENGTHS + 4 * index)?;
        if let Some(kind) = kind {
            stories.push((kind, without_field_codes(&characters(main, pieces, start..end)?)));
        }
        start = end;
    }
    Some(stories)
}

fn characters(main: &[u8], pieces: &[Piece], wanted: Range<usize>) -> Option<String> {
    let mut text = String::new();
    for Piece { positions, offset, width } in pieces {
        let from = wanted.start.saturating_sub(positions.start);
        let to = wanted.end.min(positions.end).saturating_sub(positions.start);
        // Pieces of a damaged file may all point to the same bytes.
        if from < to && text.len() < 3 * main.len() {
            let encoding = if *width == 2 { UTF_16LE } else { WINDOWS_1252 };
            text.push_str(
                &encoding.decode_without_bom_handling(main.get(offset + from * width..offset + to * width)?).0,
            );
        }
    }
    Some(text)
}

/// A field is 0x13, its code, 0x14, its result, 0x15. Fields nest.
fn without_field_codes(story: &str) -> String {
    let mut in_code = Vec::new();
    let mut text = String::new();
    for c in story.chars() {
        match c {
            '\u{13}' => in_code.push(true),
            '\u{14}' => in_code.last_mut().into_iter().for_each(|code| *code = false),
            '\u{15}' => drop(in_code.pop()),
            _ if in_code.contains(&true) => {}
            // The end of a table's cell.
            '\u{7}' => text.push(' '),
            _ => text.push(c),
        }
    }
    text
}
