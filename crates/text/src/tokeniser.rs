//! Splits a text into its words.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::folding::{fold, is_invisible};

/// Longer than a SHA-512 in hexadecimal is no word that anyone types.
pub const MAX_TERM_BYTES: usize = 128;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    /// Where it stands in the text.
    pub range: Range<usize>,
    /// Folded: lower case, no accents, no ligatures, no full-width forms.
    pub word: String,
    /// It is one character of a script without spaces.
    pub unspaced: bool,
}

pub fn is_unspaced(letter: char) -> bool {
    matches!(letter,
        '\u{0E00}'..='\u{0EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' // Thai, Lao, Myanmar, Khmer
        | '\u{1100}'..='\u{11FF}' | '\u{3130}'..='\u{318F}' | '\u{AC00}'..='\u{D7AF}' // Korean
        | '\u{3005}'..='\u{3007}' | '\u{3040}'..='\u{30FF}' | '\u{FF66}'..='\u{FF9F}' // Japanese
        | '\u{2E80}'..='\u{2FDF}' | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}

/// A footnote's raised or circled number, which is no part of the word beside it.
fn is_raised(letter: char) -> bool {
    matches!(letter, '¹' | '²' | '³' | '⁰' | '⁴'..='⁹' | '①'..='⑳')
}

pub fn tokens(text: &str) -> Vec<Token> {
    let mut all: Vec<Token> = Vec::new();
    let mut take = |at: usize, unit: &str| {
        let letter = unit.chars().next().unwrap_or(' ');
        let end = at + unit.len();
        // Kangxi radicals are symbols, but PDFs use them for the characters that they look like.
        let counts = letter.is_alphanumeric() && letter != 'ʼ' || ('\u{2F00}'..='\u{2FDF}').contains(&letter);
        let unspaced = is_unspaced(letter);
        let is_alike = |last: &Token| is_raised(letter) == text[last.range.start..].starts_with(is_raised);
        match all.last_mut() {
            Some(last) if last.range.end == at && is_invisible(letter) => last.range.end = end,
            Some(last) if last.range.end == at && counts && !unspaced && !last.unspaced && is_alike(last) => {
                last.range.end = end
            }
            _ if counts && !is_invisible(letter) => all.push(Token { range: at..end, word: String::new(), unspaced }),
            _ => {}
        }
    };
    if text.is_ascii() {
        (0..text.len()).for_each(|at| take(at, &text[at..=at]));
    } else {
        text.grapheme_indices(true).for_each(|(at, unit)| take(at, unit));
    }
    all.retain_mut(|token| {
        token.word = fold(&text[token.range.clone()]);
        (1..=MAX_TERM_BYTES).contains(&token.word.len())
    });
    all
}
