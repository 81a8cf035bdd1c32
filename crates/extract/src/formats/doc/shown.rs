//! What a binary Word file shows in place of the characters that it stores: symbols, and the values of form fields.
//! A drop cap also joins its word.

use std::collections::BTreeMap;

use encoding_rs::UTF_16LE;

use super::pieces::{INVISIBLE, Piece, characters, positions};
use super::properties::{DATA_OFFSET, DROP_CAP, FONT, Property, SYMBOL};
use crate::bytes::{length_at, short_at};
use crate::office::symbols::{self, SymbolFont};

/// In the file information block.
const FONT_TABLE: usize = 0x112;
/// No text can grow, so a field's value is this noncharacter and then its number, counted from `FIRST_VALUE`.
const VALUE: char = '\u{fdd3}';
const FIRST_VALUE: u32 = 0xe000;

#[derive(Default)]
pub(super) struct Substitutions {
    /// By their positions.
    pub characters: BTreeMap<usize, char>,
    values: Vec<String>,
}

impl Substitutions {
    pub fn of(main: &[u8], table: &[u8], data: &[u8], properties: &[Property], pieces: &[Piece]) -> Self {
        let fonts = font_names(main, table).unwrap_or_default();
        let font = |at| fonts.get(usize::from(short_at(main, at)?));
        let stored = |position| characters(main, pieces, position..position + 1)?.chars().next();
        let mut all = Self::default();
        let mut add = |Property { run, code, first, at }: &Property| {
            let run = run.start..run.end.min(main.len());
            let mut positions = positions(pieces, &run).take(run.len());
            match *code {
                FONT => {
                    let font = SymbolFont::named(font(at + 2)?)?;
                    for (position, c) in positions.filter_map(|position| Some((position, stored(position)?))) {
                        all.characters.entry(position).or_insert(font.shown(c));
                    }
                }
                SYMBOL => {
                    let shown = symbols::inserted(font(at + 2)?, short_at(main, at + 4)?.into())?;
                    all.characters.extend(positions.map(|position| (position, shown)));
                }
                // Without its mark, the letter's paragraph runs on into the next.
                DROP_CAP if first & 7 != 0 => _ = all.characters.insert(positions.last()?, INVISIBLE.into()),
                DATA_OFFSET => {
                    let position = positions.next()?.checked_sub(2)?;
                    let value = value_of_field(data.get(length_at(main, at + 2)?..)?)?;
                    // A field with a result of its own shows that.
                    let after = characters(main, pieces, position + 2..position + 5)?;
                    if after.starts_with("\u{1}\u{15}") || after == "\u{1}\u{14}\u{15}" {
                        let number = char::from_u32(FIRST_VALUE + all.values.len() as u32)?;
                        all.characters.extend((position..).zip(['\u{14}', VALUE, number]));
                        all.values.push(value);
                    }
                }
                _ => {}
            }
            Some(())
        };
        properties.iter().for_each(|property| _ = add(property));
        // The marks of paragraphs, cells and fields have a font too, and must stay where their formatting is.
        all.characters
            .retain(|&position, &mut c| stored(position).is_some_and(|old| old != c && old != char::from(INVISIBLE)));
        all
    }

    /// Puts the values of fields into text that was read with the substitutions.
    pub fn fill_in(&self, text: &mut String) {
        if !text.contains(VALUE) {
            return;
        }
        let mut pieces = text.split(VALUE);
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for mut piece in pieces.map(str::chars) {
            let index = piece.next().and_then(|number| u32::from(number).checked_sub(FIRST_VALUE));
            filled.extend(index.and_then(|index| self.values.get(index as usize)).map(String::as_str));
            filled.push_str(piece.as_str());
        }
        *text = filled;
    }
}

fn font_names(main: &[u8], table: &[u8]) -> Option<Vec<String>> {
    const NAME_AT: usize = 39;
    let mut rest = table.get(length_at(main, FONT_TABLE)?..)?.get(4..length_at(main, FONT_TABLE + 4)?)?;
    let name = || {
        let length = usize::from(*rest.split_off_first()?);
        let names = UTF_16LE.decode(rest.split_off(..length)?.get(NAME_AT..)?).0;
        names.split('\0').next().map(String::from)
    };
    Some(std::iter::from_fn(name).collect())
}

/// What a check box or a drop-down shows ([MS-DOC] 2.9.78). `None` for a picture, or a field of another kind.
fn value_of_field(record: &[u8]) -> Option<String> {
    const CHECK_BOX: u16 = 1;
    const DROP_DOWN: u16 = 2;
    const AS_DEFAULT: u16 = 25;
    fn number(rest: &mut &[u8]) -> Option<u16> {
        short_at(rest.split_off(..2)?, 0)
    }
    fn text(rest: &mut &[u8]) -> Option<String> {
        let length = usize::from(number(rest)?);
        Some(UTF_16LE.decode(rest.split_off(..2 * length)?).0.into_owned())
    }
    let rest = &mut record.get(usize::from(short_at(record, 4)?)..)?.strip_prefix(&[0xff; 4])?;
    let bits = number(rest)?;
    rest.split_off(..4)?;
    // Its name. This and the next five texts end in a zero.
    text(rest).and(number(rest))?;
    let default = number(rest)?;
    let chosen = Some(bits >> 2 & 0x1f).filter(|&chosen| chosen != AS_DEFAULT).unwrap_or(default);
    match bits & 3 {
        CHECK_BOX => Some(symbols::check_box(chosen != 0).into()),
        DROP_DOWN => {
            // Its format, two hints and two macros, and then the head of the list.
            (0..5).try_for_each(|_| text(rest).and(number(rest)).map(drop))?;
            let count = short_at(rest.split_off(..6)?, 2)?;
            (0..count).map_while(|_| text(rest)).nth(chosen.into())
        }
        _ => None,
    }
}
