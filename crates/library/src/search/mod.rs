//! Answers a query: parse it, rank by words and by meaning, blend the two, and load the text of the top hits.

mod blend;
mod document_set;
mod explain;
mod hits;
mod index;
mod marks;
mod meaning;
mod query;
mod rerank;
mod runners;
mod scope;
mod spelling;
mod words;

use std::collections::BTreeSet;
use std::sync::PoisonError;
use std::sync::atomic::Ordering;

use kindred_store::{DocumentId, FileId, Filter, Model, PassageId, Role, Snapshot};
use rayon::prelude::*;
use tokio::task::block_in_place;

pub use blend::unit_sum;
pub use hits::{place_of, title_of, title_or_name};
pub use marks::{Marker, spans};
pub use query::Query;
pub use runners::{QueryVector, Searcher};

use crate::types::{Mode, Results, SearchRequest, TypeCount};
use crate::{Library, Result};
use blend::Ranked;
use index::Index;
use meaning::Meaning;
use scope::Scope;
use words::Words;

const DEFAULT_LIMIT: u32 = 10;
/// In passages.
const LARGE_LIBRARY: u32 = 200_000;

impl Library {
    pub async fn search(&self, request: &SearchRequest) -> Result<Results> {
        let turn = self.searcher.turn.fetch_add(1, Ordering::Relaxed) + 1;
        let query = Query::parse(&request.query, request.typing);
        let filter = query.filter(&request.filters)?;
        let limit = request.limit.unwrap_or(DEFAULT_LIMIT) as usize;
        let loaded = if request.rerank { limit.max(rerank::TOP) } else { limit };

        if request.mode != Mode::Meaning {
            self.look_ahead(&query)?;
        }
        let mut results = loop {
            let (vector, notice) = match request.mode {
                _ if query.text.is_empty() => (None, None),
                Mode::Words => (None, None),
                mode => match self.query_vector(&query.text).await {
                    Ok(vector) => (vector, None),
                    Err(error) if mode == Mode::Meaning || error.code == "no-device" => return Err(error),
                    Err(error) => (None, Some(format!("Searched by words alone. {error}"))),
                },
            };
            let found = self.read(|library| {
                // A switch of models may have completed since the query was embedded.
                let model = library.model(Role::Current)?;
                if vector.as_ref().is_some_and(|vector| Some(vector.model) != model.as_ref().map(|model| model.id)) {
                    return Ok(None);
                }
                self.find(library, request, &query, &filter, vector.as_ref().zip(model.as_ref()), loaded).map(Some)
            })?;
            if let Some(results) = found {
                break Results { notice, ..results };
            }
        };

        if request.rerank && !query.text.is_empty() {
            results.notice = results.notice.or(self
                .rerank(&query, &mut results.results)
                .await
                .err()
                .map(|error| format!("Not reranked. {error}")));
        }
        results.more |= results.results.len() > limit;
        results.results.truncate(limit);
        if request.explain {
            self.explain(&query, &mut results.results, turn).await?;
        }
        Ok(results)
    }

    /// Loads the model, and of a large library the sketches and the commonest words, so that the first queries are as
    /// quick as the rest. Searches go on meanwhile.
    pub async fn warm_up(&self) {
        self.search(&SearchRequest { query: "kindred".to_owned(), ..SearchRequest::default() }).await.ok();
        if self.is_large().unwrap_or(false) {
            let common = self.read(|library| Index::new(library, &self.searcher.memory)?.common_words());
            for word in common.unwrap_or_default() {
                self.remember_postings(&word).ok();
                tokio::task::yield_now().await;
            }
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
        let (index, mut passages) = (Index::new(library, &self.searcher.memory)?, BTreeSet::new());
        for clause in query.clauses.iter().filter(|clause| !clause.piece) {
            passages.extend(index.find(&clause.pattern)?.in_document(document).iter().map(|posting| posting.passage()));
        }
        Ok(passages)
    }

    /// In a large library, reads the query's postings on all cores, so that the search itself finds them remembered.
    fn look_ahead(&self, query: &Query) -> Result<()> {
        if self.is_large()? {
            block_in_place(|| {
                query.clauses.par_iter().with_max_len(1).try_for_each(|clause| self.remember_postings(&clause.pattern))
            })?;
        }
        Ok(())
    }

    fn remember_postings(&self, pattern: &query::Pattern) -> Result<()> {
        self.read(|library| Index::new(library, &self.searcher.memory)?.find(pattern).map(drop))
    }

    fn is_large(&self) -> Result<bool> {
        Ok(self.read(|library| Ok(library.languages()?))?.iter().map(|language| language.passages).sum::<u32>()
            >= LARGE_LIBRARY)
    }

    fn find(
        &self,
        library: &Snapshot,
        request: &SearchRequest,
        query: &Query,
        filter: &Filter,
        meaning: Option<(&QueryVector, &Model)>,
        limit: usize,
    ) -> Result<Results> {
        let index = Index::new(library, &self.searcher.memory)?;
        let scope = Scope::new(&index, query, filter)?;
        let (mut word_matches, mut suggestion) = (None, None);
        let ranked = if query.text.is_empty() {
            // A query of signs alone is no request to list everything.
            let browsing =
                request.query.trim().is_empty() || *filter != Default::default() || !query.excluded.is_empty();
            let newest = if browsing { library.newest_documents(filter)? } else { Vec::new() };
            newest
                .into_iter()
                .filter(|&document| scope.allows(document))
                .take(limit + 1)
                .map(Ranked::unscored)
                .collect()
        } else {
            let words =
                (request.mode != Mode::Meaning).then(|| Words::new(&index, query, &scope, request.mode)).transpose()?;
            word_matches = words.as_ref().map(Words::documents);
            // It reads much of the vocabulary, so it waits until typing rests.
            if let Some(words) = words.as_ref().filter(|_| !request.typing || request.explain) {
                suggestion = spelling::suggest(library, &request.query, &words.unknown(query))?;
            }
            let nearest = meaning.map(|meaning| self.meaning(library, meaning, &scope, limit)).transpose()?;
            blend::rank(library, words.as_ref(), nearest.as_ref(), limit)?
        };
        let (results, more) = hits::load(library, &ranked, limit, query, filter, None)?;
        Ok(Results {
            results,
            more,
            word_matches,
            unsearched: library.unsearched_in(filter)?,
            suggestion,
            notice: None,
        })
    }

    /// The documents nearest to a vector, other than the given file and documents.
    pub(crate) fn nearest_documents(
        &self,
        library: &Snapshot,
        to: (&QueryVector, &Model),
        filter: &Filter,
        (file, documents): (Option<FileId>, &[DocumentId]),
        limit: Option<u32>,
    ) -> Result<Results> {
        let (query, limit) = (Query::default(), limit.unwrap_or(DEFAULT_LIMIT) as usize);
        let scope = Scope::new(&Index::new(library, &self.searcher.memory)?, &query, filter)?.without(documents);
        let ranked = blend::rank(library, None, Some(&self.meaning(library, to, &scope, limit)?), limit)?;
        let (results, more) = hits::load(library, &ranked, limit, &query, filter, file)?;
        Ok(Results { results, more, unsearched: library.unsearched_in(filter)?, ..Results::default() })
    }

    fn meaning<'a>(
        &self,
        library: &Snapshot,
        (vector, model): (&'a QueryVector, &Model),
        scope: &Scope,
        limit: usize,
    ) -> Result<Meaning<'a>> {
        let mut sketches = self.searcher.sketches.lock().unwrap_or_else(PoisonError::into_inner);
        Meaning::new(library, &mut sketches, model, vector, scope, blend::pool(limit))
    }
}
