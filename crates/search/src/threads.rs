//! Makes one hit of the mails of a thread.

use std::collections::HashSet;

use kindred_store::Snapshot;
use kindred_types::{DocumentId, Result};

use crate::ranking::Ranked;

/// The first `count` of these documents that are not in the thread of one before them.
pub fn first_of_each(
    snapshot: &Snapshot,
    documents: impl Iterator<Item = DocumentId>,
    count: usize,
) -> Result<Vec<DocumentId>> {
    let mut firsts = Vec::new();
    let mut taken = HashSet::new();
    for document in documents {
        if firsts.len() == count {
            break;
        }
        if taken.insert(document) {
            firsts.push(document);
            taken.extend(snapshot.conversation(document)?);
        }
    }
    Ok(firsts)
}

/// The first `count` hits, each with the number of mails in its thread if it has one. The first mail of a thread in
/// this order stands for it.
pub fn collapsed<'a>(
    snapshot: &Snapshot,
    ranked: &[&'a Ranked],
    count: usize,
) -> Result<Vec<(&'a Ranked, Option<u32>)>> {
    let mut hits = Vec::new();
    let mut taken = HashSet::new();
    for &best in ranked {
        if hits.len() == count {
            break;
        }
        if !taken.insert(best.document) {
            continue;
        }
        let thread = snapshot.conversation(best.document)?;
        hits.push((best, (thread.len() > 1).then_some(thread.len() as u32)));
        taken.extend(thread);
    }
    Ok(hits)
}
