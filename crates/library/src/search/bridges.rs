//! Finds a quotation that starts at the end of one passage and ends in the next, as it does over a page break.

use kindred_store::{Anchor, Kind, Passage, PassageId, Snapshot};

use crate::Result;
use crate::text::{is_stop_word, tokens};

/// The most words of a quotation that can stand before the break. Each costs a lookup.
pub const LONGEST_BRIDGED: usize = 64;
/// How many running headers and footers can stand between the two passages.
const MARGINS: u32 = 3;

/// Both passages of each such place, from `first` on.
pub fn bridges(library: &Snapshot, words: &[String], first: PassageId) -> Result<Vec<PassageId>> {
    let holders = |words: &[String], anchor: Anchor| -> Result<Vec<PassageId>> {
        let mut passages = Vec::new();
        library.postings_from(first, words, anchor, |passage, _| passages.push(passage))?;
        Ok(passages)
    };
    let tells = |words: &[String]| words.iter().any(|word| !is_stop_word(word));
    let mut found = Vec::new();
    for (start, end) in (1..words.len().min(LONGEST_BRIDGED)).map(|cut| words.split_at(cut)) {
        let mut seconds = holders(end, Anchor::Start)?;
        // Reading a passage costs as much as a hundred postings.
        if seconds.len() > 100 && (tells(start) || !tells(end)) {
            let firsts = holders(start, Anchor::Anywhere)?;
            seconds.retain(|second| {
                let before = &firsts[..firsts.partition_point(|passage| passage < second)];
                before.last().is_some_and(|last| second.0 - last.0 <= i64::from(MARGINS) + 1)
            });
        }
        for second in seconds {
            found.extend(ending_before(library, second, start)?.into_iter().flat_map(|before| [before, second]));
        }
    }
    Ok(found)
}

/// The passage that `second` follows in the running text, if it ends with these words.
fn ending_before(library: &Snapshot, second: PassageId, words: &[String]) -> Result<Option<PassageId>> {
    for index in (second.index().saturating_sub(MARGINS + 1)..second.index()).rev() {
        let id = PassageId::new(second.document(), index);
        let Some(Passage { text, kind, .. }) = library.passage(id)? else { break };
        if Vec::from_iter(tokens(&text).into_iter().map(|token| token.word)).ends_with(words) {
            return Ok(Some(id));
        }
        if kind != Kind::Aside {
            break;
        }
    }
    Ok(None)
}
