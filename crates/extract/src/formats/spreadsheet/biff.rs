//! The number formats of an xls ([MS-XLS]), which `calamine` does not give.

use std::collections::HashMap;

use encoding_rs::{UTF_16LE, WINDOWS_1252};

use super::excel::REGIONAL_DATES;
use crate::bytes::{length_at, short_at};

// The types of records.
const FORMULA: u16 = 0x0006;
const END: u16 = 0x000a;
const SHEET: u16 = 0x0085;
const SHORT_NUMBERS: u16 = 0x00bd;
const STYLE: u16 = 0x00e0;
const NUMBER: u16 = 0x0203;
const SHORT_NUMBER: u16 = 0x027e;
const FORMAT: u16 = 0x041e;

/// The version of the records from Excel 97 on.
const BIFF8: u16 = 0x0600;

#[derive(Default)]
pub(super) struct Formats<'a> {
    stream: &'a [u8],
    /// Where each sheet starts.
    sheets: Vec<usize>,
    /// The number of each style's format.
    styles: Vec<u16>,
    codes: HashMap<u16, String>,
}

impl<'a> Formats<'a> {
    pub fn of(stream: &'a [u8]) -> Self {
        let mut formats = Self { stream, ..Self::default() };
        for (record, body) in records(stream) {
            match record {
                SHEET => formats.sheets.extend(length_at(body, 0)),
                STYLE => formats.styles.extend(short_at(body, 2)),
                FORMAT => formats.codes.extend(short_at(body, 0).zip(code(body, short_at(stream, 4) == Some(BIFF8)))),
                _ => {}
            }
        }
        formats
    }

    /// The format code of each cell with a number, by row and column.
    pub fn of_sheet(&self, index: usize) -> HashMap<(u32, u32), &str> {
        let sheet = self.sheets.get(index).and_then(|&start| self.stream.get(start..)).unwrap_or_default();
        let mut cells = HashMap::new();
        for (record, body) in records(sheet) {
            let count = match record {
                NUMBER | SHORT_NUMBER | FORMULA => 1,
                SHORT_NUMBERS => body.len().saturating_sub(6) / 6,
                _ => 0,
            };
            cells.extend((0..count).filter_map(|step| {
                let at = (short_at(body, 0)?.into(), u32::from(short_at(body, 2)?) + step as u32);
                Some((at, self.code_of(short_at(body, 4 + 6 * step)?)?))
            }));
        }
        cells
    }

    fn code_of(&self, style: u16) -> Option<&str> {
        let id = self.styles.get(usize::from(style)).filter(|&&id| id > 0 && !REGIONAL_DATES.contains(&id.into()))?;
        self.codes.get(id).map(String::as_str).or_else(|| ssfmt::format_code_from_id((*id).into()))
    }
}

/// The type and body of each record up to the first `END`. A sheet's cells come before its charts, which have their own.
fn records(mut rest: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let header = rest.split_off(..4)?;
        Some((short_at(header, 0).filter(|&record| record != END)?, rest.split_off(..short_at(header, 2)?.into())?))
    })
}

fn code(body: &[u8], is_biff8: bool) -> Option<String> {
    let is_wide = is_biff8 && body.get(4)? & 1 == 1;
    let text = body.get(if is_biff8 { 5 } else { 3 }..)?;
    Some(if is_wide { UTF_16LE } else { WINDOWS_1252 }.decode(text).0.into_owned())
}
