//! Rejoins lines that a page's width broke, and the words that it hyphenated.

use std::collections::HashSet;

/// Shorter halves, as in "in-" and "form", are words by chance too often to mark a compound.
const COMPOUND_HALF_CHARS: usize = 4;

/// Whether `c` belongs to a script that puts no spaces between words.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{2e80}'..='\u{312f}' | '\u{3190}'..='\u{9fff}' | '\u{f900}'..='\u{faff}'
        | '\u{fe10}'..='\u{fe4f}' | '\u{ff00}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// Whether a space belongs between two neighbouring words.
pub(crate) fn needs_space(before: &str, after: &str) -> bool {
    !(before.ends_with(is_unspaced) && after.starts_with(is_unspaced))
}

/// The words of a page that stand whole inside a line. They show whether a hyphen at a line's end is part of its word.
#[derive(Default)]
pub(crate) struct Vocabulary(HashSet<String>);

impl Vocabulary {
    pub fn of<'a, Line: Iterator<Item = &'a str>>(lines: impl Iterator<Item = Line>) -> Self {
        let mut words = HashSet::new();
        let mut broken = false;
        for word in lines.flatten() {
            let second_half = std::mem::replace(&mut broken, word.ends_with(is_hyphen));
            if !broken && !second_half {
                words.insert(bare(word));
            }
        }
        Self(words)
    }

    /// Ends `last`, the last word of a line, so that `next` can be appended to it.
    pub fn join(&self, last: &mut String, next: &str) {
        let stem = last.strip_suffix(is_hyphen).filter(|stem| stem.ends_with(char::is_alphanumeric));
        match stem {
            Some(stem) if last.ends_with('\u{ad}') || self.is_one_word(stem, next) => last.truncate(stem.len()),
            Some(_) => {}
            None if needs_space(last, next) => last.push(' '),
            None => {}
        }
    }

    fn is_one_word(&self, stem: &str, next: &str) -> bool {
        let (first, second) = (bare(stem), bare(next));
        if self.0.contains(&format!("{first}-{second}")) {
            return false;
        }
        if self.0.contains(&format!("{first}{second}")) {
            return true;
        }
        let stands_alone = |half: &String| half.chars().count() >= COMPOUND_HALF_CHARS && self.0.contains(half);
        let same_case = (stem.ends_with(char::is_lowercase) && next.starts_with(char::is_lowercase))
            || (stem.ends_with(char::is_uppercase) && next.chars().take(2).all(char::is_uppercase));
        // No typesetter leaves one letter behind: that is "x-ray".
        same_case && first.chars().count() > 1 && !(stands_alone(&first) && stands_alone(&second))
    }
}

fn is_hyphen(c: char) -> bool {
    matches!(c, '-' | '\u{ad}' | '\u{2010}')
}

fn bare(word: &str) -> String {
    word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase()
}
