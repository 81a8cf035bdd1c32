//! Which passages of a document the user has collected, so that hits and the reader can show it.

use kindred_store::{self as store, Snapshot};
use kindred_types::paths::shown;
use kindred_types::{CollectedPassage, DocumentId, DocumentRef, FileId, Result};

use crate::Quotes;
use crate::quoting::find;

impl Quotes {
    /// For each document, its collected passages in reading order.
    pub fn collected_in(&self, documents: &[DocumentRef]) -> Result<Vec<Vec<CollectedPassage>>> {
        self.database.read(|snapshot| {
            let all = snapshot.quotes()?;
            let passages_of = |&id: &DocumentRef| {
                let mut passages = Vec::new();
                for quote in quotes_from(snapshot, &all, id)? {
                    let found = find(snapshot, DocumentId(id.document), &quote.text, 0, quote.page)?;
                    let indexes = found.into_iter().flat_map(|found| found.passages);
                    passages.extend(indexes.map(|index| CollectedPassage { index, collection: quote.collection }));
                }
                passages.sort_by_key(|passage| (passage.index, passage.collection));
                passages.dedup();
                Ok(passages)
            };
            documents.iter().map(passages_of).collect()
        })
    }

    /// The texts of a document's quotes that start on this page, or run on to it from the one before.
    pub fn collected_on(&self, id: DocumentRef, page: u32) -> Result<Vec<String>> {
        self.database.read(|snapshot| {
            let all = snapshot.quotes()?;
            let is_on_page = |quote: &&store::Quote| {
                // A picture is one page, and its quotes have no number.
                let start = quote.page.unwrap_or(1);
                let runs_on = quote.place.as_ref().is_some_and(|place| place.starts_with("pp. "));
                start == page || runs_on && start + 1 == page
            };
            Ok(quotes_from(snapshot, &all, id)?
                .into_iter()
                .filter(is_on_page)
                .map(|quote| quote.text.clone())
                .collect())
        })
    }
}

/// Those that were taken from a document's bytes, or from its path. None if the document has gone.
fn quotes_from<'a>(
    snapshot: &Snapshot,
    all: &'a [(i64, store::Quote)],
    id: DocumentRef,
) -> Result<Vec<&'a store::Quote>> {
    let file = snapshot.file(FileId(id.file))?;
    let Some((file, document)) = file.zip(snapshot.document(DocumentId(id.document))?) else { return Ok(Vec::new()) };
    let hash = snapshot.hash_of(file.id)?;
    let path = shown(&file.path);
    let is_from_it = |quote: &&store::Quote| {
        quote.member == document.member && (quote.path == path || hash.is_some() && quote.hash == hash)
    };
    Ok(all.iter().map(|(_, quote)| quote).filter(is_from_it).collect())
}
