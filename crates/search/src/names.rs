//! Finds the documents whose file's name or details hold the whole query.

use std::collections::HashMap;

use kindred_store::Snapshot;
use kindred_text::{Pattern, Query, is_file_name, tokens};
use kindred_types::{DocumentId, Mode, Result};

use crate::index::Index;
use crate::scope::{Scope, documents_named};

pub type Named = HashMap<DocumentId, Described>;

/// How a query describes a document, from least to most surely.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Described {
    /// Its name or details hold the query's one word.
    OneWord,
    /// Its details hold all of the query's words, or its author and year stand among other words.
    Details,
    /// Its file's name holds all of the query's words in a row.
    PartOfName,
    /// The query is its file's name, title or identifier, or an author of it and its year.
    Name,
    /// The query is its first author and its year, as a citation is.
    Citation,
}

impl Described {
    /// Then it comes first and opens at its start, even before a passage that cites it word for word.
    pub fn is_certain(self) -> bool {
        self >= Self::Name
    }

    /// Its value as the feature `name`.
    pub fn fit(self) -> f32 {
        match self {
            Self::OneWord => 0.3,
            Self::Details => 0.6,
            _ => 1.0,
        }
    }
}

/// A word that more files than this have in their names tells nothing about any of them.
const MAX_NAMED: usize = 50;

/// The documents in scope that the query names or describes, with how surely that is what the user means.
pub fn named(index: &Index, query: &Query, scope: &Scope, mode: Mode) -> Result<Named> {
    let mut named = by_file_name(index.snapshot, query, mode)?;
    named.retain(|&document, _| scope.allows(document));
    let by_details =
        index.detail_index()?.find(&query.text).into_iter().filter(|&(document, _)| scope.allows(document));
    for (document, described) in by_details.take(MAX_NAMED) {
        named.entry(document).and_modify(|known| *known = described.max(*known)).or_insert(described);
    }
    Ok(named)
}

fn by_file_name(snapshot: &Snapshot, query: &Query, mode: Mode) -> Result<Named> {
    let described = match tokens(&query.text).len() {
        0 | 33.. => return Ok(HashMap::new()),
        2.. if is_file_name(&query.text) => Described::Name,
        // Search by words returns only what holds them, unless the user plainly names a file.
        _ if mode == Mode::Words => return Ok(HashMap::new()),
        1 => Described::OneWord,
        _ => Described::PartOfName,
    };
    let typed = query.clauses.iter().any(|clause| matches!(&clause.pattern, Pattern::Typed(word) if word.len() > 2));
    let documents = documents_named(snapshot, &query.text, typed)?;
    if documents.len() > MAX_NAMED {
        return Ok(HashMap::new());
    }
    Ok(documents.into_iter().map(|document| (document, described)).collect())
}
