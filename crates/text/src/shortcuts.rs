//! Keys that answer at once what would otherwise read the longest lists of the index.

use crate::{Token, is_stop_word};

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

/// For any word that starts so. There is no end to the different numbers that start with one digit.
pub fn first_digit_key(start: &str) -> Option<String> {
    matches!(start.as_bytes(), [b'0'..=b'9']).then(|| format!("~{start}"))
}

pub fn shortcut_keys(tokens: &[Token]) -> Vec<String> {
    let mut keys = Vec::from_iter(tokens.iter().filter_map(|token| first_digit_key(token.word.get(..1)?)));
    keys.extend(tokens.windows(2).filter_map(|pair| common_gram_key(&pair[0].word, &pair[1].word)));
    keys.extend(tokens.last().and_then(|last| last_word_key(&last.word)));
    keys.sort_unstable();
    keys.dedup();
    keys
}
