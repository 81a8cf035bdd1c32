//! Makes superscripts, and nothing else, italic in a binary PowerPoint file, since its parser reports no other style
//! that is of no use here. The structures are those of [MS-PPT].

use crate::bytes::{length_at, short_at};

// The types of records.
const WIDE_TEXT: u16 = 0x0fa0;
const TEXT_STYLES: u16 = 0x0fa1;
const NARROW_TEXT: u16 = 0x0fa8;

// A run's mask says which fields follow it. These are their bits and their bytes, in the order of the fields.
#[rustfmt::skip]
const PARAGRAPH_FIELDS: &[(usize, usize)] = &[
    (0xf, 2), (0x80, 2), (0x10, 2), (0x40, 2), (0x20, 4), (0x800, 2), (0x1000, 2), (0x2000, 2), (0x4000, 2), (0x100, 2),
    (0x400, 2), (0x8000, 2),
];
const TAB_STOPS: usize = 0x10_0000;
const FIELDS_AFTER_TABS: &[(usize, usize)] = &[(0x1_0000, 2), (0xe_0000, 2), (0x20_0000, 2)];
const CHARACTER_FIELDS: &[(usize, usize)] = &[
    (STYLE, 2),
    (0x1_0000, 2),
    (0x20_0000, 2),
    (0x40_0000, 2),
    (0x80_0000, 2),
    (0x2_0000, 2),
    (0x4_0000, 4),
    (HEIGHT, 2),
];
const STYLE: usize = 0xffff;
const HEIGHT: usize = 0x8_0000;
/// In the mask, and in the field of the style.
const ITALIC: u8 = 2;

/// Says whether there were any.
pub(super) fn italicise(records: &mut [u8]) -> bool {
    let mut at = 0;
    let mut characters = 0;
    let mut changed = false;
    while let Some((record, length)) = short_at(records, at + 2).zip(length_at(records, at + 4)) {
        // The records in a container follow its header, like any others.
        let length = if records[at] & 0xf == 0xf { 0 } else { length };
        let Some(body) = records[at + 8..].get_mut(..length) else { break };
        match record {
            WIDE_TEXT => characters = length / 2,
            NARROW_TEXT => characters = length,
            TEXT_STYLES => changed |= restyle(body, characters).unwrap_or(false),
            _ => {}
        }
        at += 8 + length;
    }
    changed
}

/// Runs of paragraphs come first, and cover the text and its final mark. Runs of characters fill the rest.
fn restyle(runs: &mut [u8], characters: usize) -> Option<bool> {
    let mut at = 0;
    let mut covered = 0;
    let mut changed = false;
    while covered <= characters {
        covered += length_at(runs, at)?;
        let mask = length_at(runs, at + 6)?;
        at += 10 + bytes_of(PARAGRAPH_FIELDS, mask);
        at += if mask & TAB_STOPS == 0 { 0 } else { 2 + 4 * usize::from(short_at(runs, at)?) };
        at += bytes_of(FIELDS_AFTER_TABS, mask);
    }
    while let Some(mask) = length_at(runs, at + 4) {
        let end = at + 8 + bytes_of(CHARACTER_FIELDS, mask);
        let (head, fields) = runs.get_mut(at + 4..end)?.split_at_mut(4);
        let is_raised = mask & HEIGHT != 0 && short_at(fields, fields.len() - 2)?.cast_signed() > 0;
        if is_raised && mask & STYLE == 0 {
            // No record can grow, so the style takes the room of the height.
            fields.rotate_right(2);
            fields[..2].fill(0);
            head.copy_from_slice(&((mask & !HEIGHT) as u32).to_le_bytes());
        }
        if is_raised || mask & STYLE != 0 {
            head[0] |= ITALIC;
            fields[0] = if is_raised { fields[0] | ITALIC } else { fields[0] & !ITALIC };
        }
        changed |= is_raised;
        at = end;
    }
    Some(changed)
}

fn bytes_of(fields: &[(usize, usize)], mask: usize) -> usize {
    fields.iter().filter(|(bits, _)| mask & bits != 0).map(|(_, bytes)| bytes).sum()
}
