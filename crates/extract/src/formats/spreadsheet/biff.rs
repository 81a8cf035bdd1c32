//! The number formats and superscripts of an xls ([MS-XLS]), which `calamine` does not give.

use std::collections::HashMap;

use encoding_rs::{UTF_16LE, WINDOWS_1252};

use crate::bytes::{length_at, number_at, short_at};

/// Excel shows these two built-in formats of dates as the computer's region has it, so they are read as ISO 8601.
pub(super) const REGIONAL_DATES: [u32; 2] = [14, 22];

// The types of records.
const FORMULA: u16 = 0x0006;
pub(super) const END: u16 = 0x000a;
const FONT: u16 = 0x0031;
pub(super) const CONTINUE: u16 = 0x003c;
const SHEET: u16 = 0x0085;
const SHORT_NUMBERS: u16 = 0x00bd;
const STYLE: u16 = 0x00e0;
const STRINGS: u16 = 0x00fc;
const STRING: u16 = 0x00fd;
const NUMBER: u16 = 0x0203;
const SHORT_NUMBER: u16 = 0x027e;
const FORMAT: u16 = 0x041e;

/// The version of the records from Excel 97 on.
pub(super) const BIFF8: u16 = 0x0600;

/// What `calamine` does not say of a cell.
#[derive(Clone, Copy)]
pub(super) enum Look<'a> {
    /// The code of its format.
    Number(&'a str),
    /// Where its superscripts start and end.
    Text(&'a [(usize, bool)]),
}

#[derive(Default)]
pub(super) struct Formats<'a> {
    stream: &'a [u8],
    /// Where each sheet starts.
    sheets: Vec<usize>,
    /// The number of each style's format.
    styles: Vec<u16>,
    codes: HashMap<u16, String>,
    /// Of the shared strings that have any, by their index.
    superscripts: HashMap<usize, Vec<(usize, bool)>>,
}

impl<'a> Formats<'a> {
    pub fn of(stream: &'a [u8]) -> Self {
        let mut formats = Self { stream, ..Self::default() };
        let mut raised_fonts = Vec::new();
        let mut strings = Vec::new();
        let mut in_strings = false;
        for (record, body) in records(stream) {
            in_strings = record == STRINGS || (in_strings && record == CONTINUE);
            match record {
                _ if in_strings => strings.push(body),
                FONT => raised_fonts.push(short_at(body, 8) == Some(1)),
                SHEET => formats.sheets.extend(length_at(body, 0)),
                STYLE => formats.styles.extend(short_at(body, 2)),
                FORMAT => formats.codes.extend(short_at(body, 0).zip(code(body, short_at(stream, 4) == Some(BIFF8)))),
                _ => {}
            }
        }
        if raised_fonts.contains(&true) {
            // No font has the number 4.
            raised_fonts.insert(raised_fonts.len().min(4), false);
            let mut strings = Strings { rest: &[], records: strings.into_iter() };
            strings.number(8);
            let all = std::iter::from_fn(|| strings.next_runs(&raised_fonts)).enumerate();
            formats.superscripts = all.filter(|(_, runs)| runs.iter().any(|&(_, raised)| raised)).collect();
        }
        formats
    }

    /// The records of a sheet, and all that follow them.
    pub fn sheet(&self, index: usize) -> &'a [u8] {
        self.sheets.get(index).and_then(|&start| self.stream.get(start..)).unwrap_or_default()
    }

    /// By row and column.
    pub fn of_sheet(&self, index: usize) -> HashMap<(u32, u32), Look<'_>> {
        let mut cells = HashMap::new();
        for (record, body) in records(self.sheet(index)) {
            let count = match record {
                NUMBER | SHORT_NUMBER | FORMULA | STRING => 1,
                SHORT_NUMBERS => body.len().saturating_sub(6) / 6,
                _ => 0,
            };
            cells.extend((0..count).filter_map(|step| {
                let at = (short_at(body, 0)?.into(), u32::from(short_at(body, 2)?) + step as u32);
                match record {
                    STRING => Some((at, Look::Text(self.superscripts.get(&length_at(body, 6)?)?))),
                    _ => Some((at, Look::Number(self.code_of(short_at(body, 4 + 6 * step)?)?))),
                }
            }));
        }
        cells
    }

    fn code_of(&self, style: u16) -> Option<&str> {
        let id = self.styles.get(usize::from(style)).filter(|&&id| id > 0 && !REGIONAL_DATES.contains(&id.into()))?;
        self.codes.get(id).map(String::as_str).or_else(|| ssfmt::format_code_from_id((*id).into()))
    }
}

/// The table of shared strings, which runs on through several records.
struct Strings<'a> {
    rest: &'a [u8],
    records: std::vec::IntoIter<&'a [u8]>,
}

impl Strings<'_> {
    /// Where the next string changes its font, and whether that is raised.
    fn next_runs(&mut self, raised_fonts: &[bool]) -> Option<Vec<(usize, bool)>> {
        const WIDE: usize = 1;
        const PHONETIC: usize = 4;
        const RICH: usize = 8;
        let mut characters = self.number(2)?;
        let mut flags = self.number(1)?;
        let runs = if flags & RICH == 0 { 0 } else { self.number(2)? };
        let phonetic_bytes = if flags & PHONETIC == 0 { 0 } else { self.number(4)? };
        loop {
            let width = 1 + (flags & WIDE);
            let here = characters.min(self.rest.len() / width);
            self.rest = &self.rest[here * width..];
            characters -= here;
            if characters == 0 {
                break;
            }
            // Each record says anew how wide its characters are.
            self.rest = self.records.next()?;
            flags = self.number(1)?;
        }
        let runs =
            (0..runs).map(|_| Some((self.number(2)?, raised_fonts.get(self.number(2)?) == Some(&true)))).collect();
        (0..phonetic_bytes).try_for_each(|_| self.number(1).map(drop)).and(runs)
    }

    fn number(&mut self, width: usize) -> Option<usize> {
        while self.rest.is_empty() {
            self.rest = self.records.next()?;
        }
        Some(number_at(self.rest.split_off(..width)?, 0, width)? as usize)
    }
}

/// The type and body of each record up to the first `END`. A sheet's cells come before its charts, which have their
/// own.
fn records(stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    all_records(stream).take_while(|(record, _)| *record != END)
}

pub(super) fn all_records(mut rest: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let header = rest.split_off(..4)?;
        Some((short_at(header, 0)?, rest.split_off(..short_at(header, 2)?.into())?))
    })
}

fn code(body: &[u8], is_biff8: bool) -> Option<String> {
    let is_wide = is_biff8 && body.get(4)? & 1 == 1;
    let text = body.get(if is_biff8 { 5 } else { 3 }..)?;
    Some(if is_wide { UTF_16LE } else { WINDOWS_1252 }.decode(text).0.into_owned())
}
