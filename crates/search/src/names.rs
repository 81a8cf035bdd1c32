//! Finds documents by the names of their files, and by their details.

use std::collections::HashMap;

use kindred_store::Snapshot;
use kindred_text::{Pattern, Query, is_file_name, tokens};
use kindred_types::{DocumentId, Mode, Result};

use crate::detail_index::CERTAIN;
use crate::index::Index;
use crate::scope::{Scope, documents_named};

pub type Named = HashMap<DocumentId, f32>;

/// A word that more files than this have in their names tells nothing about any of them.
const MAX_NAMED: usize = 50;

/// The documents in scope that the query names or describes, with how surely that is what the user means.
pub fn named(index: &Index, query: &Query, scope: &Scope, mode: Mode) -> Result<Named> {
    let mut named = by_file_name(index.snapshot, query, mode)?;
    named.retain(|&document, _| scope.allows(document));
    let described = index.detail_index()?.find(&query.text).into_iter().filter(|&(document, _)| scope.allows(document));
    for (document, confidence) in described.take(MAX_NAMED) {
        named.entry(document).and_modify(|known| *known = known.max(confidence)).or_insert(confidence);
    }
    Ok(named)
}

fn by_file_name(snapshot: &Snapshot, query: &Query, mode: Mode) -> Result<Named> {
    let confidence = match tokens(&query.text).len() {
        0 | 33.. => return Ok(HashMap::new()),
        2.. if is_file_name(&query.text) => CERTAIN,
        // Search by words returns only what holds them, unless the user plainly names a file.
        _ if mode == Mode::Words => return Ok(HashMap::new()),
        1 => 0.3,
        _ => 1.0,
    };
    let typed = query.clauses.iter().any(|clause| matches!(&clause.pattern, Pattern::Typed(word) if word.len() > 2));
    let documents = documents_named(snapshot, &query.text, typed)?;
    if documents.len() > MAX_NAMED {
        return Ok(HashMap::new());
    }
    Ok(documents.into_iter().map(|document| (document, confidence)).collect())
}
