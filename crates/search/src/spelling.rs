//! Suggests the library's own words for those of a query that it does not have.

use std::collections::HashSet;
use std::sync::OnceLock;

use kindred_text::{Demand, Pattern, Query, fold, tokens};
use kindred_types::Result;
use levenshtein_automata::{Distance, LevenshteinAutomatonBuilder, SINK_STATE};

use crate::index::Index;

/// A shorter word is one slip away from too many others.
const SHORTEST: usize = 4;
const LONGEST: usize = 40;
/// From this length a word may be two slips away, if this many of its first letters are right, or one more in a
/// large library, where the search among so many words would hold the hits up.
const LONG: usize = 8;
const RIGHT_START: usize = 2;
/// Terms are in lower case, so no letter sorts before `a`.
const BELOW_LETTERS: char = '`';
const MAX_WORDS: usize = 3;

/// The query with near words of the library in place of those that it does not have.
pub struct Suggestion {
    pub query: String,
    /// The near words that are likely enough to be searched unasked: outside quotes, with the first letter right, and
    /// in a query with no `AND`, `OR` or `NEAR`.
    pub corrections: Vec<Pattern>,
}

pub fn suggest(index: &Index, input: &str, query: &Query) -> Result<Option<Suggestion>> {
    let is_absent = |pattern: &Pattern| index.find(pattern).map(|found| found.list.is_empty());
    let mut unknown = Vec::new();
    let mut quoted = Vec::new();
    for clause in query.clauses.iter().filter(|clause| !clause.piece) {
        match &clause.pattern {
            Pattern::Word(word) | Pattern::Typed(word) if is_unknown(index, &clause.pattern, word)? => {
                unknown.push(word)
            }
            Pattern::Quotation(words) | Pattern::Phrase { words, prefix: false } if is_absent(&clause.pattern)? => {
                for word in words {
                    quoted.extend(is_unknown(index, &Pattern::Word(word.clone()), word)?.then_some(word));
                }
            }
            _ => {}
        }
    }
    let folded = |words: Vec<&String>| -> HashSet<String> {
        words.into_iter().flat_map(|word| tokens(word)).map(|token| token.word).collect()
    };
    let unknown = folded(unknown);
    let quoted = folded(quoted);
    let misspelt =
        tokens(input).into_iter().filter(|token| unknown.contains(&token.word) || quoted.contains(&token.word));
    let is_lenient = !query.demands.iter().any(asks_for_word);
    let mut suggestion = Suggestion { query: input.to_owned(), corrections: Vec::new() };
    for token in misspelt.rev().take(MAX_WORDS) {
        let Some(word) = nearest_word(index, &token.word)? else { continue };
        suggestion.query.replace_range(token.range.clone(), &word);
        if is_lenient && unknown.contains(&token.word) && word.chars().next() == token.word.chars().next() {
            suggestion.corrections.push(Pattern::Word(word));
        }
    }
    Ok((suggestion.query != input).then_some(suggestion))
}

fn asks_for_word(demand: &Demand) -> bool {
    match demand {
        Demand::Holds(pattern) => pattern.word().is_some() || matches!(pattern, Pattern::Near { .. }),
        Demand::All(inner) | Demand::Any(inner) => inner.iter().any(asks_for_word),
        _ => false,
    }
}

/// Whether the library has this word in no form. A stop word has no postings of its own, and is still known.
fn is_unknown(index: &Index, pattern: &Pattern, word: &str) -> Result<bool> {
    if !index.find(pattern)?.list.is_empty() || index.with_stop_word(word).next().is_some() {
        return Ok(false);
    }
    let folded = fold(word);
    let verb_keys = Vec::from_iter(index.stemmers().iter().flat_map(|language| language.verb_keys(&folded)));
    let mut is_held = false;
    for term in [folded].iter().chain(&verb_keys) {
        index.snapshot.postings(term, |_, _| is_held = true)?;
        if is_held {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The word with the fewest slips, and among those the commonest.
fn nearest_word(index: &Index, word: &str) -> Result<Option<String>> {
    let letters: Vec<char> = word.chars().collect();
    if !(SHORTEST..=LONGEST).contains(&letters.len()) || !letters.iter().all(|letter| letter.is_alphabetic()) {
        return Ok(None);
    }
    let nearest = commonest(index, near_terms(word, 1, "", |least| Ok(index.snapshot.term_from(least)?))?)?;
    if nearest.is_some() || letters.len() < LONG {
        return Ok(nearest);
    }
    let start = String::from_iter(&letters[..RIGHT_START + usize::from(index.is_large())]);
    commonest(index, near_terms(word, 2, &start, |least| Ok(index.snapshot.term_from(least)?))?)
}

/// The term that most passages hold. In a view, a term of the vocabulary may be held by none.
fn commonest(index: &Index, mut terms: Vec<String>) -> Result<Option<String>> {
    if terms.len() <= 1 && !index.snapshot.is_narrowed() {
        return Ok(terms.pop());
    }
    let mut commonest = None;
    for term in terms {
        let mut passages = 0_u32;
        index.snapshot.postings(&term, |_, _| passages += 1)?;
        if passages > 0 {
            commonest = commonest.max(Some((passages, term)));
        }
    }
    Ok(commonest.map(|(_, term)| term))
}

/// The words within an edit distance of `slips` from `word` that have this `start`. A Levenshtein automaton skips
/// through the sorted vocabulary, in which `term_from` seeks.
fn near_terms(
    word: &str,
    slips: u8,
    start: &str,
    term_from: impl Fn(&str) -> Result<Option<String>>,
) -> Result<Vec<String>> {
    static BUILDERS: [OnceLock<LevenshteinAutomatonBuilder>; 2] = [const { OnceLock::new() }; 2];
    let builder = BUILDERS[usize::from(slips - 1)].get_or_init(|| LevenshteinAutomatonBuilder::new(slips, true));
    let automaton = builder.build_dfa(word);
    let after = |state: u32, text: &str| text.bytes().fold(state, |state, byte| automaton.transition(state, byte));
    let is_near = |text: &str| matches!(automaton.eval(text), Distance::Exact(_));
    // The lowest letter above `floor` with which a near word can go on: any at all, or else one of the word's own.
    let next_letter = |text: &str, floor: char| {
        let state = after(automaton.initial_state(), text);
        let letters = (floor..=char::MAX).nth(1).into_iter().chain(word.chars().filter(|&letter| letter > floor));
        letters.filter(|letter| after(state, letter.encode_utf8(&mut [0; 4])) != SINK_STATE).min()
    };

    let mut near = Vec::new();
    let mut least = start.to_owned();
    loop {
        while !is_near(&least)
            && let Some(letter) = next_letter(&least, BELOW_LETTERS)
        {
            least.push(letter);
        }
        let Some(term) = term_from(&least)?.filter(|term| term.starts_with(start)) else { return Ok(near) };
        let next = term.char_indices().chain([(term.len(), BELOW_LETTERS)]).rev().find_map(|(at, letter)| {
            Some(format!("{}{}", &term[..at], next_letter(&term[..at], letter.max(BELOW_LETTERS))?))
        });
        near.extend(Some(term).filter(|term| term.chars().all(char::is_alphabetic) && is_near(term)));
        let Some(next) = next else { return Ok(near) };
        least = next;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 300, ..ProptestConfig::default() })]
        #[test]
        fn leaping_finds_what_reading_every_word_finds(
            terms in prop::collection::btree_set("[abdé~1]{1,7}", 0..400),
            word in "[abdé]{4,6}",
            (slips, right) in prop::sample::select(&[(1_u8, 0), (2, 2)][..]),
        ) {
            let start = String::from_iter(word.chars().take(right));
            let leapt = near_terms(&word, slips, &start, |least| Ok(terms.range(least.to_owned()..).next().cloned()));
            let is_near = |term: &&String| {
                !term.contains(['~', '1']) && term.starts_with(&start)
                    && strsim::osa_distance(&word, term) <= slips.into()
            };
            prop_assert_eq!(leapt.unwrap(), Vec::from_iter(terms.iter().filter(is_near).cloned()));
        }
    }
}
