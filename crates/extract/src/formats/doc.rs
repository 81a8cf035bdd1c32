//! Word's binary format, from Word 97 on.

use std::ops::Range;
use std::path::Path;

use anydoc::Format;
use encoding_rs::{UTF_16LE, WINDOWS_1252};

use super::{Reader, Signature, Storage};
use crate::office::blocks;
use crate::office::compound::{self, Compound, length_at};
use crate::reading::Reading;
use crate::{Kind, Place, Problem};

pub(crate) const READER: Reader = Reader {
    name: "doc",
    version: 1,
    extensions: &["doc", "dot"],
    storage: Storage::Structured,
    signature: Signature::Holds(&["WordDocument"]),
    read,
};

/// The stories in the order in which the file stores them, with the kind of those that `anydoc` leaves out: body,
/// footnotes, headers and footers, macros, comments, endnotes, text boxes, and text boxes in headers.
const STORIES: [Option<Kind>; 8] =
    [None, None, Some(Kind::Margin), None, Some(Kind::Prose), None, Some(Kind::Prose), Some(Kind::Margin)];

// Offsets in the file information block ([MS-DOC] 2.5.1).
const TABLE_FLAG: usize = 0x0b;
const STORY_LENGTHS: usize = 0x4c;
const PIECE_TABLE: usize = 0x1a2;

fn read(path: &Path, reading: &mut Reading) -> Result<(), Problem> {
    let mut file = compound::open(path)?;
    if file.stream("WordDocument").is_none() {
        return Err(Problem::unsupported(""));
    }
    file.offer_title(reading);
    blocks::write(&blocks::parse(&blocks::load(path)?, Format::Doc)?, reading);
    for (kind, story) in side_stories(&mut file).unwrap_or_default() {
        without_field_codes(&story).split('\r').for_each(|paragraph| reading.part(kind, paragraph, &Place::default()));
    }
    Ok(())
}

fn side_stories(file: &mut Compound) -> Option<Vec<(Kind, String)>> {
    let main = file.bytes("WordDocument")?;
    let table = file.bytes(if main.get(TABLE_FLAG)? & 2 == 0 { "0Table" } else { "1Table" })?;
    let mut pieces = table.get(length_at(&main, PIECE_TABLE)?..)?;
    // Records of formatting come first.
    while let [1, low, high, rest @ ..] = pieces {
        pieces = rest.get(usize::from(u16::from_le_bytes([*low, *high]))..)?;
    }
    let pieces = pieces.get(5..)?.get(..length_at(pieces, 1)?)?;
    let mut stories = Vec::new();
    let mut start = 0;
    for (index, kind) in STORIES.into_iter().enumerate() {
        let end = start + length_at(&main, STORY_LENGTHS + 4 * index)?;
        if let Some(kind) = kind {
            stories.push((kind, characters(&main, pieces, start..end)?));
        }
        start = end;
    }
    Some(stories)
}

/// The characters at the positions `wanted`. `pieces` has the position at which each piece starts, then where it is.
fn characters(main: &[u8], pieces: &[u8], wanted: Range<usize>) -> Option<String> {
    const ONE_BYTE_EACH: usize = 1 << 30;
    let count = pieces.len().checked_sub(4)? / 12;
    let mut text = String::new();
    for index in 0..count {
        let (start, end) = (length_at(pieces, 4 * index)?, length_at(pieces, 4 * index + 4)?);
        let (from, to) = (wanted.start.max(start) - start, wanted.end.min(end).saturating_sub(start));
        let offset = length_at(pieces, 4 * (count + 1) + 8 * index + 2)?;
        if from < to && text.len() < 3 * main.len() {
            let (encoding, width, offset) = if offset & ONE_BYTE_EACH == 0 {
                (UTF_16LE, 2, offset)
            } else {
                (WINDOWS_1252, 1, (offset - ONE_BYTE_EACH) / 2)
            };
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
