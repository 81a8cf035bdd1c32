//! A position among a text's tokens, from which numbers and dates are read.

use std::ops::Range;

use crate::Token;

/// A number or date in a text.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Value {
    /// Which of the tokens it is made of.
    pub tokens: Range<usize>,
    /// How it is written plainly. `03/04/2024` has two readings.
    pub readings: Vec<String>,
    /// What else finds it: an amount's whole part, or a phone number without a neighbouring group.
    pub parts: Vec<String>,
    /// It may as well be several numbers.
    pub doubtful: bool,
}

/// A text from one of its tokens on.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub tokens: &'a [Token],
    pub first: usize,
}

impl<'a> Cursor<'a> {
    /// Empty past the end.
    pub fn word(self, at: usize) -> &'a str {
        self.tokens.get(self.first + at).map_or("", |token| &token.word)
    }

    pub fn digits(self, at: usize) -> Option<&'a str> {
        Some(self.word(at)).filter(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit()))
    }

    /// What stands between a word and the one before.
    pub fn gap(self, at: usize) -> &'a str {
        let from = (self.first + at).checked_sub(1).and_then(|before| self.tokens.get(before));
        let gap = |token: &Token| &self.text[from.map_or(0, |before| before.range.end)..token.range.start];
        self.tokens.get(self.first + at).map_or("", gap)
    }

    /// Whether a word is digits that a point or comma ties to the digits before them.
    pub fn is_tied(self, at: usize) -> bool {
        let before = (self.first + at).checked_sub(1).and_then(|before| self.tokens.get(before));
        matches!(self.gap(at), "." | ",")
            && self.digits(at).is_some()
            && before.is_some_and(|token| token.word.ends_with(|last: char| last.is_ascii_digit()))
    }

    pub fn value(self, words: usize, readings: Vec<String>) -> Value {
        Value { tokens: self.first..self.first + words, readings, ..Value::default() }
    }
}
