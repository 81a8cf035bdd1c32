//! Finds two patterns near each other, by their positions in the word index.

use std::ops::Range;

use kindred_text::Pattern;
use kindred_types::{PassageId, Result};

use crate::index::Index;

/// Where a pattern stands, in words from the start of its passage.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Occurrence {
    /// Which of the candidates the passage is.
    candidate: u32,
    start: u16,
    end: u16,
}

/// The passages from `first` on where the two sides are within `distance` words. A match across a break gives both.
pub fn near(index: &Index, sides: &[Vec<Pattern>; 2], distance: u32, first: PassageId) -> Result<Vec<PassageId>> {
    let left = holders(index, &sides[0], first)?;
    let right = holders(index, &sides[1], first)?;
    let mut candidates = Vec::from_iter(beside(&left, &right).chain(beside(&right, &left)));
    candidates.sort();
    candidates.dedup();
    if candidates.is_empty() {
        return Ok(candidates);
    }
    let left = occurrences(index, &sides[0], &candidates)?;
    let right = occurrences(index, &sides[1], &candidates)?;

    let mut rest = [&left[..], &right[..]];
    let mut before: [&[Occurrence]; 2] = [&[], &[]];
    let mut is_found = vec![false; candidates.len()];
    for (at, passage) in candidates.iter().enumerate() {
        let here = rest.each_mut().map(|rest| take_candidate(rest, at as u32));
        is_found[at] = follows(here[0], here[1], distance) || follows(here[1], here[0], distance);
        // A passage's length takes a lookup of its own, so it is asked for only where it decides.
        if at > 0
            && candidates[at - 1].0 + 1 == passage.0
            && !(is_found[at - 1] && is_found[at])
            && let Some(longest) = longest_to_reach(before, here, distance)
        {
            index.check_cancelled()?;
            if index.snapshot.word_count(candidates[at - 1])? <= longest {
                is_found[at - 1..=at].fill(true);
            }
        }
        before = here;
    }
    Ok(candidates.into_iter().zip(is_found).filter_map(|(passage, is_found)| is_found.then_some(passage)).collect())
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

/// Those of `passages` that are among `others`, or next to one. Both are in order.
fn beside(passages: &[PassageId], others: &[PassageId]) -> impl Iterator<Item = PassageId> {
    let mut others = others.iter().peekable();
    passages.iter().copied().filter(move |passage| {
        while others.next_if(|other| other.0 < passage.0 - 1).is_some() {}
        others.peek().is_some_and(|other| other.0 <= passage.0 + 1)
    })
}

/// In order.
fn occurrences(index: &Index, side: &[Pattern], candidates: &[PassageId]) -> Result<Vec<Occurrence>> {
    let mut all = Vec::new();
    for pattern in side {
        for (terms, anchor) in index.runs_of(pattern)? {
            index.check_cancelled()?;
            index.snapshot.positions(&terms, anchor, candidates, |candidate, start| {
                let end = start.saturating_add(terms.len() as u16);
                all.push(Occurrence { candidate: candidate as u32, start, end });
            })?;
        }
    }
    all.sort();
    Ok(all)
}

/// Takes the occurrences in one candidate from the front of a list.
fn take_candidate<'a>(rest: &mut &'a [Occurrence], candidate: u32) -> &'a [Occurrence] {
    let (taken, others) = rest.split_at(rest.iter().take_while(|next| next.candidate == candidate).count());
    *rest = others;
    taken
}

/// Whether one of `later` starts at most `distance` words after one of `earlier` ends.
fn follows(earlier: &[Occurrence], later: &[Occurrence], distance: u32) -> bool {
    earlier.iter().any(|first| {
        let reach: Range<u32> = first.end.into()..u32::from(first.end) + distance + 1;
        let next = later.get(later.partition_point(|second| second.start < first.end));
        next.is_some_and(|second| reach.contains(&second.start.into()))
    })
}

/// The most words that a passage can have for one side in it to be near the other side in the next.
fn longest_to_reach(passage: [&[Occurrence]; 2], next: [&[Occurrence]; 2], distance: u32) -> Option<u32> {
    let longest = |side: usize| {
        let spare = distance.checked_sub(next[1 - side].first()?.start.into())?;
        Some(u32::from(passage[side].iter().map(|occurrence| occurrence.end).max()?) + spare)
    };
    longest(0).max(longest(1))
}
