//! Rejoins lines that a page's width broke, and the words that it hyphenated.

use std::collections::HashSet;

/// Shorter halves, as in "in-" and "form", are words by chance too often to mark a compound.
const COMPOUND_HALF_CHARS: usize = 4;
/// More than a long book has. It bounds the memory that a directory or a dictionary takes.
const VOCABULARY_WORDS: usize = 200_000;
/// Words that start compounds with a hyphen far more often than they are a first syllable.
#[rustfmt::skip]
const FIRST_HALVES: &[&str] = &[
    "self", "well", "non", "half", "cross", "quasi", "full", "high", "low", "long", "short", "third", "two", "three", "first",
    "second", "large", "small", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety", "peut",
    "demi", "arrière", "après", "avant", "sous", "grand", "belle", "beau", "celui", "celle", "ceux", "dix", "vingt",
    "quatre", "guarda", "recém", "pós", "кое",
];
/// Words that end such compounds. The French and Portuguese pronouns are those that end no ordinary word.
#[rustfmt::skip]
const SECOND_HALVES: &[&str] = &[
    "based", "owned", "related", "specific", "driven", "oriented", "free", "friendly", "known", "term", "scale", "level",
    "year", "old", "making", "quality", "vous", "nous", "même", "mêmes", "être", "il", "ils", "elle", "elles", "là",
    "dessus", "dessous", "joint", "lhe", "lhes", "feira", "либо", "нибудь", "таки",
];
/// The small words inside chains, such as "state-of-the-art", that are seldom a first syllable there.
const LINKS: &[&str] = &["of", "the", "by", "and", "en", "à"];
/// After these, the hyphen stands for a part that two words share: "pre- and post-war", "Ein- und Ausgang".
const CONJUNCTIONS: &[&str] = &["and", "und", "oder", "bzw", "sowie", "och", "og", "eller"];

/// Whether `c` belongs to a script that puts no spaces between words.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{2e80}'..='\u{312f}' | '\u{3190}'..='\u{9fff}' | '\u{f900}'..='\u{faff}'
        | '\u{fe10}'..='\u{fe4f}' | '\u{ff00}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// Whether a space belongs between two neighbouring words.
pub(crate) fn needs_space(before: &str, after: &str) -> bool {
    !(before.ends_with(is_unspaced) && after.starts_with(is_unspaced))
}

/// The words so far that stand whole inside a line. They show whether a hyphen at a line's end is part of its word.
#[derive(Default)]
pub(crate) struct Vocabulary(HashSet<String>);

impl Vocabulary {
    /// Takes a page's words in their order.
    pub fn learn<'a>(&mut self, words: impl Iterator<Item = &'a str>) {
        let mut broken = false;
        for word in words {
            let second_half = std::mem::replace(&mut broken, word.ends_with(is_hyphen));
            let word = bare(word);
            if !broken && !second_half && self.0.len() < VOCABULARY_WORDS && !self.0.contains(word) {
                self.0.insert(word.into());
            }
        }
    }

    /// Ends `last`, the last word of a line, so that `next` can be appended to it.
    pub fn join(&self, last: &mut String, next: &str) {
        let stem = last
            .strip_suffix(is_hyphen)
            .filter(|stem| stem.ends_with(char::is_alphanumeric) && !stem.starts_with(is_hyphen));
        match stem {
            // Portuguese, Polish and Czech repeat a word's own hyphen on the next line.
            Some(stem) if last.ends_with('\u{ad}') || next.starts_with(is_hyphen) => last.truncate(stem.len()),
            Some(stem) if self.is_one_word(stem, next) => last.truncate(stem.len()),
            Some(_) if CONJUNCTIONS.contains(&bare(next)) => last.push(' '),
            Some(_) => {}
            None if needs_space(last, next) => last.push(' '),
            None => {}
        }
    }

    fn is_one_word(&self, stem: &str, next: &str) -> bool {
        let (whole_first, whole_second) = (bare(stem), bare(next));
        if stem.ends_with(char::is_numeric) || self.holds(&format!("{whole_first}-{whole_second}")) {
            return false;
        }
        // Of "state-of-" and "the-art", only "of" and "the" meet.
        let first = whole_first.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let second = whole_second.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        if self.holds(&format!("{whole_first}{whole_second}")) || self.holds(&format!("{first}{second}")) {
            return true;
        }
        let same_case = (stem.ends_with(char::is_lowercase) && next.starts_with(char::is_lowercase))
            || (stem.ends_with(char::is_uppercase) && next.chars().take(2).all(char::is_uppercase));
        let long = |half: &str| half.chars().count() >= COMPOUND_HALF_CHARS;
        // A chain is broken at its small words: "arc-en-" and "ciel", "mother-" and "in-law".
        let links = LINKS.contains(&first) || !long(first) && self.holds(second);
        let chained = whole_first.contains(is_hyphen) && links || whole_second.contains(is_hyphen) && !long(second);
        // The second half counts only in its own case: German would write a noun after a hyphen with its capital.
        let both_are_words = long(first) && long(second) && self.holds(first) && self.0.contains(second);
        let (first, second) = (first.to_lowercase(), second.to_lowercase());
        let listed = FIRST_HALVES.contains(&first.as_str()) && !is_ending(&second)
            || [SECOND_HALVES, CONJUNCTIONS].iter().any(|list| list.contains(&second.as_str()));
        // No typesetter leaves one letter behind: that is "x-ray".
        same_case && first.chars().count() > 1 && second.chars().count() > 1 && !(both_are_words || chained || listed)
    }

    /// Whether the word was seen as it is, in lower case, or as a sentence starts with it.
    fn holds(&self, word: &str) -> bool {
        let lower = word.to_lowercase();
        let mut letters = lower.chars();
        let capitalised: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        [word, &lower, &capitalised].iter().any(|form| self.0.contains(*form))
    }
}

/// What makes one word with a first half that is listed: "self-ish", "high-light", "short-age".
fn is_ending(second: &str) -> bool {
    #[rustfmt::skip]
    const ENDINGS: &[&str] = &[
        "er", "est", "ly", "ish", "less", "ness", "ing", "age", "en", "ary", "ment", "way", "light", "land", "cut",
        "coming", "fall", "hand", "road", "word", "fold", "stand", "coup", "traction", "traire", "eur", "child",
        "father", "mother", "parent", "son", "daughter", "sense",
    ];
    let inflected = |rest: &str| ["", "s", "ed", "ing", "ly", "ness", "ren"].contains(&rest);
    ENDINGS.iter().any(|ending| second.strip_prefix(ending).is_some_and(inflected))
}

pub(crate) fn is_hyphen(c: char) -> bool {
    matches!(c, '-' | '\u{ad}' | '\u{2010}')
}

fn bare(word: &str) -> &str {
    word.trim_matches(|c: char| !c.is_alphanumeric())
}
