//! Makes one hit of the mails of a thread.

use std::collections::HashSet;

use kindred_error::Result;
use kindred_store::Snapshot;

use crate::ranking::Ranked;

/// An earlier mail with this much of the best one's score said the words first, and the other only repeats them.
const AS_GOOD: f32 = 0.9;

/// The first `count` hits, each with the number of mails in its thread if it has one.
pub fn collapsed<'a>(library: &Snapshot, ranked: &'a [Ranked], count: usize) -> Result<Vec<(&'a Ranked, Option<u32>)>> {
    let (mut hits, mut taken) = (Vec::new(), HashSet::new());
    for best in ranked {
        if hits.len() == count {
            break;
        }
        if !taken.insert(best.document) {
            continue;
        }
        let thread = library.conversation(best.document)?;
        let as_good = |mail| ranked.iter().find(|hit| hit.document == mail && hit.score() >= AS_GOOD * best.score());
        // Where nothing was scored, the hits are a list by date, and the newest stands for its thread.
        let first = thread.iter().copied().filter(|_| best.score() > 0.0).find_map(as_good);
        hits.push((first.unwrap_or(best), (thread.len() > 1).then_some(thread.len() as u32)));
        taken.extend(thread);
    }
    Ok(hits)
}
