//! Brings text into the one form that every part has.

use kindred_types::part::Place;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use crate::superscript;

/// NFC with `\n` line ends, and without control characters, characters that have no width, or the marks of
/// superscripts.
pub(crate) fn text(raw: &str) -> String {
    // Logs and tables are mostly so. With no early end to the loop, the compiler tests many bytes at once.
    if raw.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~' | b'\n' | b'\t')) {
        return raw.to_owned();
    }
    if raw.contains([superscript::START, superscript::END]) {
        return text(&superscript::resolved(raw));
    }
    let mut kept = String::with_capacity(raw.len());
    let mut chars = raw.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            ' '..='~' | '\n' | '\t' => kept.push(c),
            '\r' if chars.peek() == Some(&'\n') => {}
            '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => kept.push('\n'),
            '\u{ad}' | '\u{200b}' | '\u{2060}'..='\u{2064}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' | '\u{fffc}' => {}
            '\u{200c}'..='\u{200f}' if !kept.ends_with(needs_joiners) => {}
            // Hyphens that look like the one on the keyboard.
            '\u{2010}' | '\u{2011}' => kept.push('-'),
            // A terminal's colour code, such as `ESC[32m`, would become part of the word after it.
            '\u{1b}' if chars.next_if_eq(&'[').is_some() => {
                while chars.next_if(|c| matches!(c, '0'..='?')).is_some() {}
                chars.next_if(char::is_ascii_alphabetic);
            }
            // `tput` ends a colour by choosing the character set too, with `ESC(B`.
            '\u{1b}' if chars.next_if_eq(&'(').is_some() => _ = chars.next_if(char::is_ascii_alphanumeric),
            // Ligatures and Arabic letter shapes are glyphs: nobody types them into a search box.
            '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => kept.extend(c.nfkc()),
            _ if c.is_control() => {}
            _ => kept.push(c),
        }
    }
    if kept.is_ascii() || is_nfc_quick(kept.chars()) == IsNormalized::Yes { kept } else { kept.nfc().collect() }
}

/// Joiners and marks of direction shape the scripts from Hebrew on, and emoji. Elsewhere they only hide a word.
fn needs_joiners(c: char) -> bool {
    c >= '\u{590}' && !matches!(c, '\u{1e00}'..='\u{206f}')
}

/// Clean text with one space for each run of white space.
pub(crate) fn one_line(raw: &str) -> String {
    text(raw).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// How much of `text` to take so that it has at most `limit` bytes and ends at a line end, or else between words.
pub(crate) fn cut(text: &str, limit: usize) -> usize {
    if text.len() <= limit {
        return text.len();
    }
    let head = &text[..text.floor_char_boundary(limit)];
    let breaks: [&[char]; 3] = [&['\n'], &[' ', '\t'], &[',', ';', '。', '、', '，']];
    breaks
        .iter()
        .filter_map(|marks| head.rmatch_indices(*marks).next().map(|(at, mark)| at + mark.len()))
        .find(|&end| end > limit / 2)
        .unwrap_or(head.len())
}

/// The place of text in the sheet or chapter of this name.
pub fn section(name: &str) -> Place {
    Place { section: Some(one_line(name)).filter(|name| !name.is_empty()), ..Place::default() }
}
