//! The other ways to write a word: the keys that a text gets for them, and the keys that a query's word asks for.
//!
//! A variant's key is `+` and a stem. The long end of a compound has `++`, and is also found by its start.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::compounds::tails;
use crate::folding::{fold, unaccented};
use crate::{Language, Token, is_stop_word};

/// The end of a compound that has this many letters may hold two parts.
const TWO_PARTS: usize = 7;
/// A shorter stem starts too many words that it is no part of.
const SHORTEST_FIRST_PART: usize = 4;
/// A longer chain of hyphens is a sentence, or the name of a file.
const MOST_JOINED: usize = 4;

/// What a word of a query asks of the index.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Forms {
    /// The terms of the word as it was typed, in any inflection.
    pub typed: BTreeSet<String>,
    /// The terms of its other spellings.
    pub variants: BTreeSet<String>,
    /// How the keys of the compounds start that it is a part of.
    pub starts: BTreeSet<String>,
}

impl Forms {
    /// A query has no language of its own, so a word is stemmed in each of these. Stop words and numbers have no stems.
    pub fn of(spelling: &str, languages: &[Language]) -> Self {
        let word = fold(spelling);
        let mut forms = Self::default();
        if !has_stem(&word) {
            return Self { typed: [word].into(), ..forms };
        }
        for language in languages.iter().filter(|language| !language.has_stop_word(spelling)) {
            for stem in language.stems_of_typed(spelling) {
                forms.typed.insert(language.key(&stem));
                forms.variants.insert(variant_key(&stem));
            }
            for stem in respellings(spelling, &word).iter().map(|other| language.stem(other)) {
                forms.variants.extend([language.key(&stem), variant_key(&stem)]);
            }
            if language.has_compounds {
                let umlauts = word.replace("ae", "a").replace("oe", "o").replace("ue", "u");
                for stem in [language.stem(&word), language.stem(&umlauts)] {
                    forms.variants.insert(variant_key(&stem));
                    forms.starts.extend((stem.len() >= SHORTEST_FIRST_PART).then(|| compound_key(&stem)));
                }
            }
        }
        forms
    }

    pub fn has(&self, term: &str) -> bool {
        self.typed.contains(term)
            || self.variants.contains(term)
            || self.starts.iter().any(|start| term.starts_with(start))
    }
}

pub fn has_stem(word: &str) -> bool {
    !is_stop_word(word) && !word.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn variant_key(stem: &str) -> String {
    ["+", stem].concat()
}

pub fn is_variant_key(key: &str) -> bool {
    key.starts_with('+')
}

fn compound_key(stem: &str) -> String {
    ["++", stem].concat()
}

/// Gives `take` the keys of one word of a text. `word` is `spelling` folded.
pub fn word_keys(spelling: &str, word: &str, language: &Language, mut take: impl FnMut(String)) {
    if language.has_stop_word(spelling) {
        return;
    }
    language.stems(spelling).for_each(|stem| take(language.key(&stem)));
    respellings(spelling, word).iter().for_each(|other| take(variant_key(&language.stem(other))));
    if language.has_compounds {
        let parts = tails(word).filter(|tail| !language.has_stop_word(tail));
        for tail in parts.chain((word.len() >= TWO_PARTS).then_some(word)) {
            let stem = language.stem(tail);
            let is_long = tail.len() >= TWO_PARTS && stem.len() >= SHORTEST_FIRST_PART;
            take(if is_long { compound_key(&stem) } else { variant_key(&stem) });
        }
    }
}

/// The word with `ue` for `ü`, with one keyboard's Arabic letters, and without its Hebrew prefixes.
fn respellings(spelling: &str, word: &str) -> Vec<String> {
    if spelling.is_ascii() {
        return Vec::new();
    }
    let digraphs = [('ä', "ae"), ('ö', "oe"), ('ü', "ue"), ('ø', "oe"), ('å', "aa")];
    let written_out = digraphs.iter().fold(spelling.to_owned(), |text, (letter, pair)| text.replace(*letter, pair));
    let mut all = Vec::from_iter((written_out != spelling).then(|| fold(&written_out)));
    all.extend((unaccented(spelling) != word).then(|| word.to_owned()));
    all.extend(without_hebrew_prefixes(word).map(str::to_owned));
    all
}

/// Hebrew joins "and", "that" or "when", a preposition and "the" to their word, in this order. A word's own first
/// letter can look like any of them, so each step is one reading.
fn without_hebrew_prefixes(word: &str) -> impl Iterator<Item = &str> {
    const PREFIXES: [&[&str]; 4] = [&["ו"], &["ש", "כש"], &["ב", "כ", "ל", "מ"], &["ה"]];
    const SHORTEST_WORD: usize = 3;
    let mut readings = vec![word];
    for prefixes in PREFIXES {
        let rests =
            readings.iter().flat_map(|reading| prefixes.iter().filter_map(|prefix| reading.strip_prefix(prefix)));
        readings.extend(Vec::from_iter(rests.filter(|rest| rest.chars().count() >= SHORTEST_WORD)));
    }
    readings.into_iter().skip(1)
}

/// The runs of tokens that are also written as one word: `Wi-Fi`, `COVID-19`, `U.S.A.`, `m²`.
pub fn joined(text: &str, tokens: &[Token]) -> Vec<Range<usize>> {
    let has_letter = |token: &Token| token.word.contains(char::is_alphabetic);
    let is_short = |token: &Token| token.word.chars().count() <= 2 && token.word.chars().all(char::is_alphabetic);
    let joins = |left: &Token, right: &Token| match &text[left.range.end..right.range.start] {
        _ if left.unspaced || right.unspaced => false,
        "-" | "‐" | "‑" | "־" => has_letter(left) || has_letter(right),
        "." => is_short(left) && is_short(right),
        "" => is_short(left),
        _ => false,
    };
    let mut runs = Vec::new();
    let mut first = 0;
    for chain in tokens.chunk_by(joins) {
        let end = first + chain.len();
        if (2..=MOST_JOINED).contains(&chain.len()) {
            runs.push(first..end);
        }
        if (3..=MOST_JOINED).contains(&chain.len()) && !chain.iter().all(is_short) {
            runs.extend((first..end - 1).map(|at| at..at + 2));
        }
        first = end;
    }
    runs
}
