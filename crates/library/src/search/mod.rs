//! Answers a query: parse it, rank by words and by meaning, blend the two, and load the text of the top hits.

mod blend;
mod bridges;
mod candidates;
mod document_set;
mod explain;
mod filters;
mod found;
mod hits;
mod index;
mod items;
mod marks;
mod meaning;
mod memory;
mod names;
mod query;
mod rerank;
mod runners;
mod scope;
mod sides;
mod spelling;
mod words;

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;

use kindred_store::{DocumentId, PassageId, Snapshot};

pub use blend::unit_sum;
pub use hits::{place_of, title_of, title_or_name};
pub use marks::{Marker, spans};
pub use query::Query;
pub use runners::{QueryVector, Searcher};
pub use sides::Sought;

use crate::types::{Results, SearchRequest, TypeCount};
use crate::{Library, Result};
use index::Index;

const DEFAULT_LIMIT: u32 = 10;

impl Library {
    pub async fn search(&self, request: &SearchRequest) -> Result<Results> {
        let query = Query::parse(&request.query, request.typing);
        self.answer(request, &Sought { query, ..Sought::default() }).await
    }

    /// Of the request, it takes all but the query's text.
    pub(crate) async fn answer(&self, request: &SearchRequest, sought: &Sought) -> Result<Results> {
        let (turn, query) = (self.searcher.turn.fetch_add(1, Ordering::Relaxed) + 1, &sought.query);
        let limit = request.limit.unwrap_or(DEFAULT_LIMIT) as usize;
        let loaded = if request.rerank { limit.max(rerank::TOP) } else { limit };
        let mut results = loop {
            if let Some(results) = self.read(|library| self.find(library, request, sought, loaded))? {
                break results;
            }
        };

        if request.rerank && !query.text.is_empty() {
            let failure = self.rerank(query, &mut results.results).await.err();
            results.notice = results.notice.or(failure.map(|error| format!("Not reranked. {error}")));
        }
        results.more |= results.results.len() > limit;
        results.results.truncate(limit);
        if request.explain {
            self.explain(query, &mut results.results, turn).await?;
        }
        Ok(results)
    }

    /// Loads the model, and of a large library the sketches and the commonest words, so that the first queries are as
    /// quick as the rest. Searches go on meanwhile.
    pub async fn warm_up(&self) {
        self.search(&SearchRequest { query: "kindred".to_owned(), ..SearchRequest::default() }).await.ok();
        let common = self.read(|library| {
            let index = self.index(library)?;
            if index.is_large() { index.common_words() } else { Ok(Vec::new()) }
        });
        for word in common.unwrap_or_default() {
            self.read(|library| self.index(library)?.find(&word)).ok();
            tokio::task::yield_now().await;
        }
    }

    /// Each type of document in the library, commonest first.
    pub fn file_types(&self) -> Result<Vec<TypeCount>> {
        let types = self.read(|library| Ok(library.file_types()?))?;
        Ok(types.into_iter().map(|(file_type, count)| TypeCount { file_type, count: count.into() }).collect())
    }

    /// The passages of one document that hold words of the query, in reading order.
    pub(crate) fn matching_passages(
        &self,
        library: &Snapshot,
        query: &Query,
        document: DocumentId,
    ) -> Result<BTreeSet<PassageId>> {
        let (index, mut passages) = (self.index(library)?, BTreeSet::new());
        for clause in query.clauses.iter().filter(|clause| !clause.piece) {
            passages.extend(index.find(&clause.pattern)?.in_document(document).iter().map(|posting| posting.passage()));
        }
        Ok(passages)
    }

    fn index<'a>(&'a self, library: &'a Snapshot<'a>) -> Result<Index<'a>> {
        Index::new(library, &self.searcher.memory)
    }
}
