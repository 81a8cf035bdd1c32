//! Keys that answer at once what would otherwise read the longest lists of the index.

use std::collections::BTreeSet;

use crate::{Token, is_stop_word, is_unspaced};

/// Each is in a third of English passages or more. A phrase of two of them is indexed as a common gram.
const COMMONEST: [&str; 10] = ["a", "and", "for", "in", "is", "of", "that", "the", "to", "with"];

/// For these two words in a row.
pub fn common_gram_key(first: &str, second: &str) -> Option<String> {
    (COMMONEST.contains(&first) && COMMONEST.contains(&second)).then(|| format!("~{first}_{second}"))
}

/// For a passage that ends with this word, which few do.
pub fn last_word_key(word: &str) -> Option<String> {
    is_stop_word(word).then(|| format!("~{word}_"))
}

/// For any word that starts with this one letter or digit. FTS5 would merge the lists of thousands of words.
pub fn initial_key(start: &str) -> Option<String> {
    let mut letters = start.chars();
    let is_one = letters.next().is_some_and(|letter| !is_unspaced(letter)) && letters.next().is_none();
    is_one.then(|| format!("~{start}"))
}

pub fn shortcut_keys(tokens: &[Token]) -> Vec<String> {
    let initials = BTreeSet::from_iter(tokens.iter().map(|token| &token.word[..token.word.ceil_char_boundary(1)]));
    let mut keys = Vec::from_iter(initials.into_iter().filter_map(initial_key));
    keys.extend(tokens.windows(2).filter_map(|pair| common_gram_key(&pair[0].word, &pair[1].word)));
    keys.extend(tokens.last().and_then(|last| last_word_key(&last.word)));
    keys.sort_unstable();
    keys.dedup();
    keys
}
