//! The table that says where a binary Word file stores each stretch of its characters.

use std::collections::BTreeMap;
use std::ops::Range;

use encoding_rs::{UTF_16LE, WINDOWS_1252};

use crate::bytes::{length_at, short_at};

/// In the file information block.
const PIECE_TABLE: usize = 0x1a2;
/// In the offset of a piece.
const ONE_BYTE_EACH: usize = 1 << 30;
/// Word's optional hyphen, which gives no text.
pub(super) const INVISIBLE: u8 = 0x1f;

/// A stretch of characters that is stored in one place.
#[derive(Clone)]
pub(super) struct Piece {
    pub positions: Range<usize>,
    pub offset: usize,
    /// The bytes of a character: 2 in UTF-16, or 1.
    pub width: usize,
    /// Names one of the table's records of formatting.
    formatting: u16,
}

/// The table's records of formatting, and its list of pieces.
fn halves<'a>(main: &[u8], table: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    let all = table.get(length_at(main, PIECE_TABLE)?..)?;
    let mut list = all;
    while let [1, low, high, rest @ ..] = list {
        list = rest.get(usize::from(u16::from_le_bytes([*low, *high]))..)?;
    }
    Some((&all[..all.len() - list.len()], list.get(5..)?.get(..length_at(list, 1)?)?))
}

pub(super) fn pieces(main: &[u8], table: &[u8]) -> Option<Vec<Piece>> {
    let (_, list) = halves(main, table)?;
    let count = list.len().checked_sub(4)? / 12;
    let piece = |index: usize| {
        let positions = length_at(list, 4 * index)?..length_at(list, 4 * index + 4)?;
        let descriptor = 4 * (count + 1) + 8 * index;
        let formatting = short_at(list, descriptor + 6)?;
        Some(match length_at(list, descriptor + 2)? {
            offset if offset & ONE_BYTE_EACH == 0 => Piece { positions, offset, width: 2, formatting },
            offset => Piece { positions, offset: (offset - ONE_BYTE_EACH) / 2, width: 1, formatting },
        })
    };
    (0..count).map(piece).collect()
}

/// The positions of the characters that are stored in these bytes.
pub(super) fn positions<'a>(pieces: &'a [Piece], bytes: &'a Range<usize>) -> impl Iterator<Item = usize> + 'a {
    pieces.iter().flat_map(|Piece { positions, offset, width, .. }| {
        let position = |byte: usize| positions.end.min(positions.start + byte.saturating_sub(*offset) / width);
        position(bytes.start)..position(bytes.end)
    })
}

pub(super) fn characters(main: &[u8], pieces: &[Piece], wanted: Range<usize>) -> Option<String> {
    let mut text = String::new();
    for Piece { positions, offset, width, .. } in pieces {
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

/// Puts other characters at some positions. A piece of single bytes has no room for them, so each becomes a piece at
/// the end of `main`, and a new table at the end of `table` lists them.
pub(super) fn substitute(main: &mut Vec<u8>, table: &mut Vec<u8>, mut new: BTreeMap<usize, char>) -> Option<()> {
    let mut all = Vec::new();
    for mut rest in pieces(main, table)?.into_iter().filter(|piece| !piece.positions.is_empty()) {
        for (position, c) in new.extract_if(rest.positions.clone(), |_, _| true) {
            all.push(Piece { positions: rest.positions.start..position, ..rest });
            all.push(Piece { positions: position..position + 1, offset: main.len(), width: 2, ..rest });
            main.extend(u16::try_from(c).unwrap_or(INVISIBLE.into()).to_le_bytes());
            rest.offset += (position + 1 - rest.positions.start) * rest.width;
            rest.positions.start = position + 1;
        }
        all.push(rest);
    }
    all.retain(|piece| !piece.positions.is_empty());

    let number = |number: usize| (number as u32).to_le_bytes();
    let mut written = halves(main, table)?.0.to_vec();
    written.push(2);
    written.extend(number(4 + 12 * all.len()));
    written.extend(all.iter().map(|piece| piece.positions.start).chain([all.last()?.positions.end]).flat_map(number));
    for Piece { offset, width, formatting, .. } in all {
        written.extend([0, 0]);
        written.extend(number(if width == 2 { offset } else { 2 * offset + ONE_BYTE_EACH }));
        written.extend(formatting.to_le_bytes());
    }
    main.get_mut(PIECE_TABLE..PIECE_TABLE + 8)?.copy_from_slice(&[number(table.len()), number(written.len())].concat());
    table.extend(written);
    Some(())
}
