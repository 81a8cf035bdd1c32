//! A query from top to bottom.
//!
//! ```text
//! words (FTS5, BM25) ------------+-> score -> names choose documents -> rerank -> load the top hits -> answer
//! embed -> meaning (sqlite-vec) -+
//! ```

use std::sync::Arc;
use std::time::Duration;

use kindred_inference::Priority;
use kindred_types::{Code, Error, Mode, Rerank, Result, Results, Stage};
use tokio::time::{Instant, sleep_until};

use crate::meaning::Meaning;
use crate::ranking::Ranking;
use crate::retrieval::{self, Spelling};
use crate::{Search, Searcher};

/// A loaded model answers sooner than this, so the list does not flicker between two rankings with every key.
const WORDS_AFTER: Duration = Duration::from_millis(100);
/// It leaves the reranker most of the half second in which its order is due.
const RERANK_AFTER: Duration = Duration::from_millis(150);
/// Longer than the gap between two keys of a steady typist.
const EXPLAIN_AFTER: Duration = Duration::from_millis(250);

/// Where the results go that come before the final ones.
#[derive(Clone, Copy)]
pub struct Stages<'a> {
    /// The earliest that is wanted.
    pub first: Stage,
    pub send: &'a (dyn Fn(Stage, Results) + Sync),
}

impl Stages<'_> {
    pub const FINAL_ONLY: Self = Self { first: Stage::Final, send: &|_, _| {} };
}

impl Searcher {
    /// Sends each wanted stage that a slower one follows, and returns the final results. After a stage it pauses, so a
    /// caller who drops the future at the next key has started no slow work.
    pub async fn run(&self, search: Search, stages: Stages<'_>) -> Result<Results> {
        let started = Instant::now();
        let search = Arc::new(search);
        let request = &search.request;
        let reranks = request.rerank != Rerank::Off && !search.query.text.is_empty() && search.judgements.is_empty();
        let sends_words = stages.first == Stage::Words && request.mode == Mode::Hybrid && !search.query.text.is_empty();
        let explains = request.explain || request.answer;
        let sends_blend = stages.first <= Stage::Blended && (reranks || explains);
        let is_awaited_at_a_key = request.typing && (sends_blend || request.rerank == Rerank::Off && !explains);
        let spelling = if is_awaited_at_a_key { Spelling::IfQuick } else { Spelling::Always };

        // Blend words and meaning. If the model is still loading, the hits by words alone come first.
        let meanwhile = async {
            if sends_words {
                sleep_until(started + WORDS_AFTER).await;
                let by_words = self.by_words_alone(&search, spelling).await;
                if let Some(results) = by_words.ok().filter(|results| !results.results.is_empty()) {
                    (stages.send)(Stage::Words, results);
                }
            } else if reranks && !sends_blend {
                // If it cannot be loaded, reranking says why.
                self.load_reranker().await.ok();
            }
            std::future::pending().await
        };
        let mut ranking = tokio::select! {
            biased;
            ranking = self.blend(&search, spelling) => ranking?,
            never = meanwhile => never,
        };
        if sends_blend {
            (stages.send)(Stage::Blended, self.load_hits(&search, &ranking)?);
            sleep_until(started + if reranks { RERANK_AFTER } else { EXPLAIN_AFTER }).await;
            if ranking.skipped_spelling {
                ranking = self.blend(&search, Spelling::Always).await?;
            }
        }

        // Rerank the top passages.
        if reranks
            && !ranking.is_lookup
            && let Err(error) = self.rerank(&search, &mut ranking, None, Priority::Query).await
            && (request.rerank == Rerank::On || !is_unavailable(&error))
        {
            ranking.fallback.get_or_insert(format!("Not reranked. {error}"));
        }
        let mut results = self.load_hits(&search, &ranking)?;

        // Find the answers in the top hits, or the sentences that explain them.
        if explains && stages.first <= Stage::Ordered && (reranks || !sends_blend) {
            (stages.send)(Stage::Ordered, results.clone());
            sleep_until(started + EXPLAIN_AFTER).await;
        }
        if request.answer
            && let Err(error) = self.answer(&search, &mut results.results).await
            && (stages.first == Stage::Final || !is_unavailable(&error))
        {
            results.notice.get_or_insert(format!("No short answers. {error}"));
        }
        if request.explain {
            self.explain(&search.query, &mut results.results).await?;
        }
        Ok(results)
    }

    async fn by_words_alone(&self, search: &Search, spelling: Spelling) -> Result<Results> {
        let mut search = search.clone();
        search.request.mode = Mode::Words;
        let search = Arc::new(search);
        let ranking = self.blend(&search, spelling).await?;
        self.load_hits(&search, &ranking)
    }

    /// Ranks by words and by meaning, or by words alone where the model fails.
    pub(crate) async fn blend(&self, search: &Arc<Search>, spelling: Spelling) -> Result<Ranking> {
        let mut ranking = loop {
            match self.rank(search, spelling).await? {
                Some(ranking) => break ranking,
                // The library has switched models meanwhile. Only a query's own text can be embedded again here.
                None if search.vector.is_some() => return Err(Error::gone()),
                None => {}
            }
        };
        let Some(naming) = &ranking.naming else { return Ok(ranking) };
        let mut vectors = None;
        if search.request.mode != Mode::Words && ranking.fallback.is_none() {
            let whole = self.models.query_vector(&search.query.text).await?;
            let rest = self.models.query_vector(naming.rest.as_ref().unwrap_or(&search.query.text)).await?;
            vectors = whole.zip(rest).map(Into::into);
        }
        let search = search.clone();
        self.with_index(move |index| ranking.rank_named(index, &search, vectors).map(|()| ranking)).await
    }

    /// `None` where the library no longer has the model that made the query's vector.
    async fn rank(&self, search: &Arc<Search>, spelling: Spelling) -> Result<Option<Ranking>> {
        let (meaning, prefetched) = tokio::join!(self.meaning(search), self.prefetch(search));
        let _kept_in_cache = prefetched?;
        let (meaning, fallback) = match meaning {
            Ok(meaning) => (meaning, None),
            Err(error) if error.is(Code::NotFound) => return Ok(None),
            Err(error) if search.request.mode == Mode::Meaning || error.is(Code::NoDevice) => return Err(error),
            Err(error) => (None, Some(format!("Searched by words alone. {error}"))),
        };
        let search = search.clone();
        let ranking = self.with_index(move |index| retrieval::rank(index, &search, meaning, spelling)).await?;
        Ok(ranking.map(|ranking| Ranking { fallback, ..ranking }))
    }

    async fn meaning(&self, search: &Arc<Search>) -> Result<Option<Meaning>> {
        if search.request.mode == Mode::Words || search.query.text.is_empty() {
            return Ok(None);
        }
        let vector = match &search.vector {
            Some(given) => Some(given.clone()),
            None => self.models.query_vector(&search.query.text).await?,
        };
        let Some(vector) = vector else { return Ok(None) };
        let search = search.clone();
        let meaning = self.with_index(move |index| retrieval::nearest(index, &search, vector)).await?;
        meaning.ok_or_else(Error::gone).map(Some)
    }

    fn load_hits(&self, search: &Search, ranking: &Ranking) -> Result<Results> {
        self.database.read(|snapshot| ranking.results(snapshot, search))
    }
}

/// The optional model is not installed, which is no failure.
pub fn is_unavailable(error: &Error) -> bool {
    error.is(Code::ModelMissing) || error.is(Code::OtherLanguage)
}
