//! The formatting of the characters and paragraphs of a binary Word file.

use std::ops::Range;

use crate::bytes::{length_at, short_at};

// Offsets in the file information block.
const CHARACTER_PAGES: usize = 0xfa;
const PARAGRAPH_PAGES: usize = 0x102;

const PAGE_BYTES: usize = 512;

// The codes of properties.
pub(super) const MARKED_DELETED: u16 = 0x0800;
pub(super) const STRUCK: u16 = 0x0837;
pub(super) const OUTLINED: u16 = 0x0838;
pub(super) const RAISED_OR_LOWERED: u16 = 0x2a48;
pub(super) const DROP_CAP: u16 = 0x442c;
pub(super) const FONT: u16 = 0x4a4f;
/// Where a picture or a form field is in the stream `Data`.
pub(super) const DATA_OFFSET: u16 = 0x6a03;
pub(super) const SYMBOL: u16 = 0x6a09;
/// Its length is written in a way of its own, and nothing of use follows it.
const TABLE_ROW: u16 = 0xd608;

/// A property of a run of characters or of a paragraph. Its offsets are in `main`.
pub(super) struct Property {
    pub run: Range<usize>,
    pub code: u16,
    /// The first byte of its value.
    pub first: u8,
    pub at: usize,
}

/// Those that are named above.
pub(super) fn properties(main: &[u8], table: &[u8]) -> Vec<Property> {
    let mut properties = Vec::new();
    for pages in [CHARACTER_PAGES, PARAGRAPH_PAGES] {
        add_pages(main, table, pages, &mut properties);
    }
    properties
}

/// Each page of formatting has the bounds of its runs, then where their properties are.
fn add_pages(main: &[u8], table: &[u8], which: usize, properties: &mut Vec<Property>) -> Option<()> {
    let list = table.get(length_at(main, which)?..)?.get(..length_at(main, which + 4)?)?;
    let pages = list.len().checked_sub(4)? / 8;
    let pointer_bytes = if which == PARAGRAPH_PAGES { 13 } else { 1 };
    for index in 0..pages {
        let number = length_at(list, 4 * (pages + 1 + index))?;
        let page = main.chunks_exact(PAGE_BYTES).nth(number)?;
        let count = usize::from(*page.last()?);
        for run in 0..count {
            let start = 2 * usize::from(*page.get(4 * (count + 1) + pointer_bytes * run)?);
            let run = length_at(page, 4 * run)?..length_at(page, 4 * run + 4)?;
            // A paragraph's length is in pairs of bytes, and its style comes first.
            let (mut at, end) = match (usize::from(*page.get(start)?), which) {
                _ if start == 0 => continue,
                (length, CHARACTER_PAGES) => (start + 1, start + 1 + length),
                (0, _) => (start + 4, start + 2 + 2 * usize::from(*page.get(start + 1)?)),
                (pairs, _) => (start + 3, start + 2 * pairs),
            };
            let list = page.get(..end)?;
            while let Some((code, &first)) = short_at(list, at).filter(|&code| code != TABLE_ROW).zip(list.get(at + 2))
            {
                if matches!(code, MARKED_DELETED | STRUCK | RAISED_OR_LOWERED | DROP_CAP | FONT | DATA_OFFSET | SYMBOL)
                {
                    properties.push(Property { run: run.clone(), code, first, at: number * PAGE_BYTES + at });
                }
                // The top three bits of the code give the length of the value.
                at += 2 + [1, 1, 2, 4, 2, 2, 1 + usize::from(first), 3][usize::from(code >> 13)];
            }
        }
    }
    Some(())
}
