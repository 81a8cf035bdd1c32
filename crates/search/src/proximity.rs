//! Finds two patterns near each other.
//!
//! The index knows where a word stands, but not where its stem does. So it names the passages that have both, and their
//! text decides.

use std::ops::Range;

use kindred_text::{Language, Pattern};
use kindred_types::{PassageId, Result};

use crate::index::Index;
use crate::matching::{Matcher, Text};

/// Where each side stands in a passage, counted in words from its start.
struct Places {
    passage: PassageId,
    sides: [Vec<Range<usize>>; 2],
    words: usize,
}

/// The passages from `first` on where the two sides are within `distance` words. A match across a break gives both.
pub fn near(index: &Index, sides: &[Vec<Pattern>; 2], distance: u32, first: PassageId) -> Result<Vec<PassageId>> {
    let left = holders(index, &sides[0], first)?;
    let right = holders(index, &sides[1], first)?;
    let mut candidates = Vec::from_iter(beside(&left, &right).chain(beside(&right, &left)));
    candidates.sort_unstable();
    candidates.dedup();

    let mut found = Vec::new();
    for passages in candidates.chunk_by(|a, b| a.document() == b.document()) {
        let Some(document) = index.snapshot.document(passages[0].document())? else { continue };
        let language = Language::of(&document.language);
        let matchers =
            sides.each_ref().map(|side| Vec::from_iter(side.iter().map(|pattern| Matcher::new(pattern, &language))));
        let mut before: Option<Places> = None;
        for &passage in passages {
            index.check_cancelled()?;
            let text = Text::new(&index.snapshot.passage(passage)?.unwrap_or_default().text, &language);
            let sides = matchers.each_ref().map(|side| places(side, &text));
            if are_near(&sides, &sides, 0, distance) {
                found.push(passage);
            }
            if let Some(before) = before.filter(|before| before.passage.0 + 1 == passage.0)
                && are_near(&before.sides, &sides, before.words, distance)
            {
                found.extend([before.passage, passage]);
            }
            before = Some(Places { passage, sides, words: text.tokens.len() });
        }
    }
    Ok(found)
}

fn holders(index: &Index, side: &[Pattern], first: PassageId) -> Result<Vec<PassageId>> {
    let mut passages = Vec::new();
    for pattern in side {
        passages.extend(
            index.find(pattern)?.list.iter().map(|posting| posting.passage()).filter(|&passage| passage >= first),
        );
    }
    passages.sort();
    Ok(passages)
}

/// Those of `passages` that are among `others`, or next to one.
fn beside(passages: &[PassageId], others: &[PassageId]) -> impl Iterator<Item = PassageId> {
    let is_beside = |passage: &PassageId| {
        others
            .get(others.partition_point(|other| other.0 < passage.0 - 1))
            .is_some_and(|other| other.0 <= passage.0 + 1)
    };
    passages.iter().copied().filter(is_beside)
}

fn places(side: &[Matcher], text: &Text) -> Vec<Range<usize>> {
    let word_at = |byte: usize| text.tokens.partition_point(|token| token.range.start < byte);
    side.iter().flat_map(|matcher| matcher.find(text)).map(|bytes| word_at(bytes.start)..word_at(bytes.end)).collect()
}

/// Whether one side of `first` is followed closely by the other side of `second`, whose words start at `offset`.
fn are_near(first: &[Vec<Range<usize>>; 2], second: &[Vec<Range<usize>>; 2], offset: usize, distance: u32) -> bool {
    let follows = |earlier: &Range<usize>, later: &Range<usize>| {
        (later.start + offset).checked_sub(earlier.end).is_some_and(|between| between <= distance as usize)
    };
    (0..2).any(|side| first[side].iter().any(|earlier| second[1 - side].iter().any(|later| follows(earlier, later))))
}
