//! Finds a quotation that starts at the end of one passage and ends in the next, as it does over a page break.

use kindred_store::{Anchor, Snapshot};
use kindred_text::{last_word_key, tokens};
use kindred_types::{PassageId, PassageKind, Result};

use crate::index::Index;

/// The most words of a quotation that can stand before the break. Each costs a lookup.
pub const MOST_WORDS_BEFORE_BREAK: usize = 64;
/// How many running headers and footers can stand between the two passages.
const MARGINS: u32 = 3;
/// So many passages are read sooner than the index tells which of them to read.
const FEW: usize = 500;

/// Both passages of each such place, from `first` on.
pub fn across_passages(index: &Index, words: &[String], first: PassageId) -> Result<Vec<PassageId>> {
    let snapshot = index.snapshot;
    let holders = |words: &[String], anchor: Anchor| -> Result<Vec<PassageId>> {
        let mut passages = Vec::new();
        snapshot.postings_from(first, words, anchor, |passage, _| passages.push(passage))?;
        Ok(passages)
    };
    let mut found = Vec::new();
    for (start, end) in (1..words.len().min(MOST_WORDS_BEFORE_BREAK)).map(|cut| words.split_at(cut)) {
        index.check_cancelled()?;
        let last = start.last().and_then(|word| last_word_key(word));
        let mut firsts = last.map(|key| holders(&[key], Anchor::Anywhere)).transpose()?;
        let seconds = match &firsts {
            Some(firsts) if firsts.len() <= FEW / MARGINS as usize => starting_after(snapshot, firsts, end)?,
            _ => holders(end, Anchor::Start)?,
        };
        if firsts.is_none() && seconds.len() > FEW {
            firsts = Some(ending_with(snapshot, start, &seconds)?);
        }
        for second in seconds {
            let first = ending_before(snapshot, second, start, firsts.as_deref())?;
            found.extend(first.into_iter().flat_map(|first| [first, second]));
        }
    }
    Ok(found)
}

/// The passages shortly after any of `firsts` that start with these words.
fn starting_after(snapshot: &Snapshot, firsts: &[PassageId], words: &[String]) -> Result<Vec<PassageId>> {
    let mut seconds = Vec::new();
    for first in firsts {
        let next = PassageId::new(first.document(), first.index() + 1);
        for (passage, id) in snapshot.passages(next, MARGINS + 1)?.iter().zip(next.0..) {
            let forwards = passage.text.split_whitespace().flat_map(tokens).map(|token| token.word);
            seconds.extend(forwards.take(words.len()).eq(words.iter().cloned()).then_some(PassageId(id)));
        }
    }
    Ok(seconds)
}

/// The passages shortly before any of `seconds` that end with these words, as the word index tells.
fn ending_with(snapshot: &Snapshot, words: &[String], seconds: &[PassageId]) -> Result<Vec<PassageId>> {
    let mut candidates = Vec::from_iter(seconds.iter().copied().flat_map(shortly_before));
    candidates.sort();
    candidates.dedup();
    let mut ends = vec![0; candidates.len()];
    snapshot.positions(words, Anchor::Anywhere, &candidates, |at, start| {
        ends[at] = ends[at].max(u32::from(start) + words.len() as u32);
    })?;
    let mut firsts = Vec::new();
    for (passage, end) in candidates.into_iter().zip(ends) {
        if end > 0 && end == snapshot.word_count(passage)? {
            firsts.push(passage);
        }
    }
    Ok(firsts)
}

/// The passages that `second` can follow in the running text, in order.
fn shortly_before(second: PassageId) -> impl Iterator<Item = PassageId> {
    let indexes = second.index().saturating_sub(MARGINS + 1)..second.index();
    indexes.map(move |index| PassageId::new(second.document(), index))
}

/// The passage that `second` follows in the running text, if it ends with these words. Only `holders` can.
fn ending_before(
    snapshot: &Snapshot,
    second: PassageId,
    words: &[String],
    holders: Option<&[PassageId]>,
) -> Result<Option<PassageId>> {
    let may_end = |id: &PassageId| holders.is_none_or(|holders| holders.binary_search(id).is_ok());
    for id in shortly_before(second).skip_while(|id| !may_end(id)).collect::<Vec<PassageId>>().into_iter().rev() {
        if may_end(&id) && snapshot.passage(id)?.is_some_and(|passage| ends_with(&passage.text, words)) {
            return Ok(Some(id));
        }
        if snapshot.passage_stats(id)?.is_none_or(|stats| stats.kind != PassageKind::Aside) {
            break;
        }
    }
    Ok(None)
}

fn ends_with(text: &str, words: &[String]) -> bool {
    let backwards = text.split_whitespace().rev().flat_map(|run| tokens(run).into_iter().rev());
    backwards.map(|token| token.word).take(words.len()).eq(words.iter().rev().cloned())
}
