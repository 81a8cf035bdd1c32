//! Suggests the library's own words for those of a query that it does not have.

use kindred_store::Snapshot;

use crate::Result;
use crate::text::tokens;

/// A shorter word is one slip away from too many others.
const SHORTEST: usize = 4;
/// From this length a word may be two slips away.
const LONG: usize = 8;
const MAX_WORDS: usize = 3;

/// The query with its unknown words replaced, if there is a near word for any of them.
pub fn suggest(library: &Snapshot, query: &str, unknown: &[&str]) -> Result<Option<String>> {
    let mut suggestion = query.to_owned();
    for token in tokens(query).into_iter().filter(|token| unknown.contains(&token.word.as_str())).rev().take(MAX_WORDS)
    {
        if let Some(word) = nearest_word(library, &token.word)? {
            suggestion.replace_range(token.range, &word);
        }
    }
    Ok((suggestion != query).then_some(suggestion))
}

/// The word with the fewest slips, and among those the commonest.
fn nearest_word(library: &Snapshot, word: &str) -> Result<Option<String>> {
    let letters: Vec<char> = word.chars().collect();
    if letters.len() < SHORTEST || !letters.iter().all(|letter| letter.is_alphabetic()) {
        return Ok(None);
    }
    // If the slip is after the first two letters, the right word starts with them. If it is within them, the right word
    // starts with one of their variants and then the next letters, which narrows it far more.
    let text = |parts: &[&[char]]| parts.concat().into_iter().collect::<String>();
    let (first, second, next) = (&letters[..1], &letters[1..2], &letters[2..4]);
    let mut starts = vec![
        text(&[first, second]),
        text(&[second, first, next]),
        text(&[first, next]),
        text(&[second, next]),
        text(&[first, &next[..1], second]),
    ];
    let alphabet: Vec<char> = if word.is_ascii() { ('a'..='z').collect() } else { letters.clone() };
    for other in alphabet.chunks(1) {
        starts.extend([
            text(&[other, second, next]),
            text(&[first, other, next]),
            text(&[other, first, second, next]),
            text(&[first, other, second, next]),
        ]);
    }

    let mut best = None;
    for start in starts {
        for (term, passages) in library
            .terms_starting(&start)?
            .into_iter()
            .filter(|(term, _)| !term.contains('~') && term.len().abs_diff(word.len()) <= 4)
        {
            let slips = strsim::osa_distance(word, &term);
            let found =
                (slips <= 1 + usize::from(letters.len() >= LONG)).then_some((std::cmp::Reverse(slips), passages, term));
            best = best.max(found);
        }
    }
    Ok(best.map(|(_, _, term)| term))
}
