//! How a note looks: its properties, and the links, callouts and emphasis that its text is read without.

use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::formats::markdown::Text;
use crate::formats::{canvas, markdown};
use crate::problems::catching_panics;
use crate::style::Spot;
use crate::{Options, Problem, Style, clean, decode, identify};

/// A larger file is no note that anybody wrote, and its styles would take long to hand on.
const STYLED_BYTES: u64 = 2 << 20;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Markup {
    /// The name and the values of each, in the note's order.
    pub properties: Vec<(String, Vec<String>)>,
    /// All the text that reading gives, without white space. However that is cut into passages, these stay the same.
    pub letters: String,
    /// Each with its bytes of `letters`. One that lies inside another comes after it.
    pub styles: Vec<(Range<usize>, Style)>,
}

/// Whether the files of this reader have markup.
pub fn has_markup(reader_name: &str) -> bool {
    [markdown::READER.name, markdown::IN_VAULT.name, canvas::READER.name].contains(&reader_name)
}

/// Of a Markdown note or a canvas. Any other file has none.
pub fn markup(path: &Path) -> Result<Markup, Problem> {
    catching_panics(|| {
        let reader = identify(path, &Options::default())?.name;
        if !has_markup(reader) || path.metadata()?.len() > STYLED_BYTES {
            return Ok(Markup::default());
        }
        let source = decode::bytes(&std::fs::read(path)?);
        let mut text = if reader == markdown::READER.name { Text::default() } else { Text::in_vault() }.with_styles();
        let mut properties = Vec::new();
        if reader == canvas::READER.name {
            canvas::add(&source, &mut text, &mut Default::default())?;
        } else {
            properties = text.add_note(&source, &mut Default::default());
        }
        Ok(Markup { properties, ..by_letters(text) })
    })
}

/// Cleaning changes a part's bytes, so they are counted again from each end of a style to the next.
fn by_letters(Text { parts, styles, .. }: Text) -> Markup {
    let letters_of = |text: &str| clean::text(text).split_whitespace().collect::<String>();
    let styles = styles.unwrap_or_default();
    let mut spots = Vec::from_iter(styles.iter().flat_map(|(range, _)| [range.start, range.end]));
    spots.sort_unstable();
    let mut letters = String::new();
    let mut offsets = Vec::new();
    for (number, part) in parts.iter().enumerate() {
        let mut offset = letters.len();
        let mut counted = 0;
        letters += &letters_of(&part.text);
        while let Some(&(_, byte)) = spots.get(offsets.len()).filter(|(part, _)| *part == number) {
            let byte = part.text.floor_char_boundary(byte);
            offset += letters_of(&part.text[counted..byte]).len();
            counted = byte;
            offsets.push(letters.floor_char_boundary(offset));
        }
    }
    let offset = |spot: Spot| offsets.get(spots.partition_point(|&other| other < spot)).copied();
    let placed =
        styles.into_iter().filter_map(|(range, style)| Some((offset(range.start)?..offset(range.end)?, style)));
    let mut styles = Vec::from_iter(placed.filter(|(range, _)| !range.is_empty()));
    styles.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
    Markup { properties: Vec::new(), letters, styles }
}
