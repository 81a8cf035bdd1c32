//! Finds documents by the names of their files, and by their details.

use std::collections::HashMap;

use kindred_store::Snapshot;
use kindred_text::{Pattern, Query, is_file_name, tokens};
use kindred_types::{DocumentId, Mode, Result};

use crate::index::Index;
use crate::scope::Scope;

pub type Named = HashMap<DocumentId, f32>;

/// A word that more files than this have in their names tells nothing about any of them.
const MAX_NAMED: usize = 50;
/// The query is a document's name, and no topic. It beats a passage that cites the document word for word.
pub const SURE: f32 = 3.0;

/// The documents in scope that the query names or describes, with how surely that is what the user means.
pub fn named(index: &Index, query: &Query, scope: &Scope, mode: Mode) -> Result<Named> {
    let mut named = by_file_name(index.library, query, mode)?;
    named.retain(|&document, _| scope.allows(document));
    let described = index.described()?.find(&query.text).into_iter().filter(|&(document, _)| scope.allows(document));
    for (document, sureness) in described.take(MAX_NAMED) {
        named.entry(document).and_modify(|known| *known = known.max(sureness)).or_insert(sureness);
    }
    Ok(named)
}

fn by_file_name(library: &Snapshot, query: &Query, mode: Mode) -> Result<Named> {
    let sureness = match tokens(&query.text).len() {
        0 | 33.. => return Ok(HashMap::new()),
        2.. if is_file_name(&query.text) => SURE,
        // Search by words returns only what holds them, unless the user plainly names a file.
        _ if mode == Mode::Words => return Ok(HashMap::new()),
        1 => 0.3,
        _ => 1.0,
    };
    let typed = query.clauses.iter().any(|clause| matches!(&clause.pattern, Pattern::Typed(word) if word.len() > 2));
    let documents = documents_named(library, &query.text, typed)?;
    Ok(documents.iter().filter(|_| documents.len() <= MAX_NAMED).map(|&document| (document, sureness)).collect())
}

/// An attachment or an entry of a ZIP is found only by the end of its name, with the extension.
pub fn documents_named(library: &Snapshot, name: &str, prefix: bool) -> Result<Vec<DocumentId>> {
    let mut documents =
        library.documents_named(&Vec::from_iter(tokens(name).into_iter().map(|token| token.word)), prefix)?;
    if is_file_name(name) {
        documents.extend(library.members_named(name)?);
    }
    Ok(documents)
}
