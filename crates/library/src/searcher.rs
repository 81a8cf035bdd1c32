//! The waiting around a search: for the query's vector, a thread, the reranker, and the snippets' sentences.

use std::ops::Range;
use std::sync::Arc;

use kindred_inference::{LibraryModels, Priority};
use kindred_search as search;
use kindred_search::{Cache, Highlighter, Index, Meaning, Ranking, Search, snippet};
use kindred_store::{Database, dot};
use kindred_text::{ENGLISH, Pattern, Query, language_of_query, sentences};
use kindred_types::{DocumentId, PassageId, QueryVector};
use rayon::prelude::*;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use crate::types::{Hit, Mode, Results};
use crate::{Code, Error, Result};

/// How many hits get their sentence: about what the window shows without scrolling.
const EXPLAINED_HITS: usize = 8;

pub struct Searcher {
    database: Database,
    models: LibraryModels,
    cache: Arc<Cache>,
    /// Searches wait here and not in a thread, so one whose caller leaves meanwhile has cost nothing.
    threads: Arc<Semaphore>,
}

impl Searcher {
    pub fn new(database: Database, models: LibraryModels) -> Self {
        let threads = 2 * std::thread::available_parallelism().map_or(1, usize::from);
        Self { database, models, cache: Arc::default(), threads: Arc::new(Semaphore::new(threads)) }
    }

    /// `vector` stands for the query's text by meaning.
    pub async fn answer(&self, search: Search, vector: Option<QueryVector>) -> Result<Results> {
        let search = Arc::new(search);
        let request = &search.request;
        let reranks =
            (request.rerank || request.rerank_if_able) && !search.query.text.is_empty() && search.judgements.is_empty();
        let ranked = async {
            loop {
                match self.rank(&search, vector.clone()).await? {
                    Some(ranked) => return Ok(ranked),
                    None if vector.is_some() => return Err(Error::gone()),
                    None => {}
                }
            }
        };
        // The reranker loads while the hits are found. If it cannot, asking it says why.
        let loading = async {
            if reranks {
                self.load_reranker().await.ok();
            }
            std::future::pending().await
        };
        let (mut ranking, mut notice) = tokio::select! {
            biased;
            ranked = ranked => ranked?,
            never = loading => never,
        };
        if let Some(subject) = &ranking.subject {
            let vectors = match request.mode == Mode::Words || notice.is_some() {
                true => None,
                false => self
                    .models
                    .query_vector(&search.query.text)
                    .await?
                    .zip(self.models.query_vector(&subject.rest).await?),
            };
            let search = search.clone();
            ranking = self.with_index(move |index| ranking.focus(index, &search, vectors).map(|()| ranking)).await?;
        }
        if reranks
            && !ranking.is_lookup
            && let Err(error) = self.rerank(&search.query, &mut ranking).await
            && (request.rerank || !error.is(Code::ModelMissing) && !error.is(Code::OtherLanguage))
        {
            notice = notice.or(Some(format!("Not reranked. {error}")));
        }
        let mut results = self.database.read(|library| ranking.results(library, &search))?;
        results.notice = notice.or(results.notice);
        if request.explain {
            self.explain(&search.query, &mut results.results).await?;
        }
        Ok(results)
    }

    /// Runs `work` on one state of the library, in a thread. It is told to stop when the future is dropped.
    pub async fn with_index<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Index) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.in_thread(|database, cache, cancel| database.read(|library| work(&Index::new(library, cache, cancel)?)))
            .await
    }

    async fn in_thread<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Database, &Cache, &CancellationToken) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (database, cache, cancel) = (self.database.clone(), self.cache.clone(), CancellationToken::new());
        let (_cancelled_on_drop, thread) = (cancel.clone().drop_guard(), self.threads.clone().acquire_owned().await);
        tokio::task::spawn_blocking(move || {
            let _thread = thread;
            work(&database, &cache, &cancel)
        })
        .await?
    }

    pub async fn warm_up(&self) -> Result<()> {
        let common = self.with_index(|index| if index.is_large() { index.common_words() } else { Ok(Vec::new()) });
        for word in common.await? {
            self.with_index(move |index| index.prefetch(&word)).await?;
        }
        Ok(())
    }

    pub async fn load_reranker(&self) -> Result<()> {
        self.models.reranker(Priority::Query)?.load().await.map(drop)
    }

    /// With why it went by words alone, if it had to. `None` where a switch of models completed meanwhile, and the
    /// search must start again.
    async fn rank(
        &self,
        search: &Arc<Search>,
        vector: Option<QueryVector>,
    ) -> Result<Option<(Ranking, Option<String>)>> {
        let (meaning, fetched) = tokio::join!(self.meaning(search, vector), self.prefetch(search));
        fetched?;
        let (meaning, notice) = match meaning {
            Ok(meaning) => (meaning, None),
            Err(error) if error.is(Code::NotFound) => return Ok(None),
            Err(error) if search.request.mode == Mode::Meaning || error.is(Code::NoDevice) => return Err(error),
            Err(error) => (None, Some(format!("Searched by words alone. {error}"))),
        };
        let search = search.clone();
        let ranking = self.with_index(move |index| search::rank(index, &search, meaning)).await?;
        Ok(ranking.map(|ranking| (ranking, notice)))
    }

    /// In a large library, reads the words' postings on all cores while the model works on the query.
    async fn prefetch(&self, search: &Search) -> Result<()> {
        let clauses = search.query.clauses.iter().filter(|_| search.request.mode != Mode::Meaning);
        let patterns: Vec<Pattern> = clauses.map(|clause| clause.pattern.clone()).collect();
        self.in_thread(move |database, cache, cancel| {
            if !database.read(|library| Ok(Index::new(library, cache, cancel)?.is_large()))? {
                return Ok(());
            }
            let fetch =
                |pattern: &Pattern| database.read(|library| Index::new(library, cache, cancel)?.prefetch(pattern));
            patterns.par_iter().with_max_len(1).try_for_each(fetch)
        })
        .await
    }

    async fn meaning(&self, search: &Arc<Search>, given: Option<QueryVector>) -> Result<Option<Meaning>> {
        let vector = match given {
            _ if search.request.mode == Mode::Words || search.query.text.is_empty() => None,
            None => self.models.query_vector(&search.query.text).await?,
            given => given,
        };
        let (Some(vector), search) = (vector, search.clone()) else { return Ok(None) };
        self.with_index(move |index| search::nearest(index, &search, vector)?.ok_or_else(Error::gone)).await.map(Some)
    }

    async fn rerank(&self, query: &Query, ranking: &mut Ranking) -> Result<()> {
        let on_gpu = self.models.reranks_on_gpu().await?;
        let shortlist = self.database.read(|library| ranking.shortlist(library, on_gpu))?;
        let scores = self.models.rerank(&query.text, shortlist.texts()).await?;
        ranking.rerank(shortlist, &scores);
        Ok(())
    }

    /// Rebuilds the snippets of the top hits around their sentences.
    async fn explain(&self, query: &Query, hits: &mut [Hit]) -> Result<()> {
        for hit in hits.iter_mut().take(EXPLAINED_HITS) {
            let (id, Some(best)) = (DocumentId(hit.id.document), hit.passages.first_mut()) else { continue };
            let stored = self
                .database
                .read(|library| Ok(library.document(id)?.zip(library.passage(PassageId::new(id, best.index))?)))?;
            let Some((document, passage)) = stored else { continue };
            let highlighter = Highlighter::new(query, &document.language);
            let sentence = self.telling_sentence(query, &highlighter, &passage.text).await;
            best.snippet = snippet(&passage, &highlighter.words(&passage.text), &sentence);
        }
        Ok(())
    }

    /// The sentence of a text that carries the query's meaning. `None` where the marked words already tell why the text
    /// matched, or there is no model to ask.
    pub async fn telling_sentence(
        &self,
        query: &Query,
        highlighter: &Highlighter<'_>,
        text: &str,
    ) -> Option<Range<usize>> {
        if highlighter.has_all(text) {
            return None;
        }
        let wanted = self.models.query_vector(&query.text).await.ok()??;
        if !wanted.multilingual
            && language_of_query(&query.text, std::iter::empty()).is_some_and(|code| code != ENGLISH)
        {
            return None;
        }
        let mut sentences = sentences(text);
        if sentences.len() <= 1 {
            return sentences.pop();
        }
        let model = self.models.current().ok()?.filter(|usable| usable.stored.id == wanted.model)?.model;
        let texts = sentences.iter().map(|range| text[range.clone()].to_owned()).collect();
        let vectors = self.models.embedder(model, Priority::Snippet).ok()?.passages(texts).await.ok()?;
        let cosines = vectors.iter().map(|vector| dot(vector, &wanted.vector));
        sentences.into_iter().zip(cosines).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(sentence, _)| sentence)
    }
}
