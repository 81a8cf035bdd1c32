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
            firsts = Some(holders(start, Anchor::Anywhere)?);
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

/// The passage that `second` follows in the running text, if it ends with these words. Only `holders` can.
fn ending_before(
    snapshot: &Snapshot,
    second: PassageId,
    words: &[String],
    holders: Option<&[PassageId]>,
) -> Result<Option<PassageId>> {
    let before = (second.index().saturating_sub(MARGINS + 1)..second.index())
        .map(|index| PassageId::new(second.document(), index));
    let may_end = |id: &PassageId| holders.is_none_or(|holders| holders.binary_search(id).is_ok());
    for id in before.skip_while(|id| !may_end(id)).collect::<Vec<PassageId>>().into_iter().rev() {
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
