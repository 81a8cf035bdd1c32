//! What `anydoc` does not do for a binary Word file: it skips text boxes, comments and headers, keeps deleted text,
//! and knows no superscripts.
//!
//! The structures are those of [MS-DOC].

use kindred_types::part::Kind;

use super::pieces::{INVISIBLE, Piece, characters};
use super::properties::{MARKED_DELETED, OUTLINED, Property, RAISED_OR_LOWERED, STRUCK};
use crate::bytes::length_at;

/// The stories in the order in which the file stores them, with the kind of those that `anydoc` leaves out: body,
/// footnotes, headers and footers, macros, comments, endnotes, text boxes, and text boxes in headers.
const STORIES: [Option<Kind>; 8] =
    [None, None, Some(Kind::Margin), None, Some(Kind::Prose), None, Some(Kind::Prose), Some(Kind::Margin)];

// Offsets in the file information block.
const TABLE_FLAG: usize = 0x0b;
const STORY_LENGTHS: usize = 0x4c;

/// The name of the stream that holds the tables of `main`.
pub(super) fn table_stream(main: &[u8]) -> Option<&'static str> {
    Some(if main.get(TABLE_FLAG)? & 2 == 0 { "0Table" } else { "1Table" })
}

/// Overwrites the characters of tracked deletions, but not the marks that end paragraphs, cells and fields.
/// Says whether there were any.
pub(super) fn blank_deleted(main: &mut [u8], properties: &[Property], pieces: &[Piece]) -> bool {
    let is_deletion = |property: &&Property| property.code == MARKED_DELETED && property.first & 1 == 1;
    let runs = Vec::from_iter(properties.iter().filter(is_deletion));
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
pub(super) fn strike_superscripts(main: &mut [u8], properties: &[Property]) -> bool {
    let mut changed = false;
    for &Property { code, first, at, .. } in properties {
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
            // A hyphen that does not break.
            '\u{1e}' => text.push('-'),
            _ => text.push(c),
        }
    }
    text
}
