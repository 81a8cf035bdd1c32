//! What searches run on: the database, the models, a cache and a limit on threads.

use std::sync::Arc;

use kindred_inference::LibraryModels;
use kindred_store::Database;
use kindred_text::{Demand, Pattern};
use kindred_types::{Mode, Result};
use rayon::prelude::*;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use crate::cache::Cache;
use crate::postings::Postings;
use crate::{Index, Search};

pub struct Searcher {
    pub(crate) database: Database,
    pub(crate) models: LibraryModels,
    cache: Arc<Cache>,
    /// Searches wait here and not in a thread, so one whose caller leaves meanwhile has cost nothing.
    threads: Arc<Semaphore>,
}

impl Searcher {
    pub fn new(database: Database, models: LibraryModels) -> Self {
        let threads = 2 * std::thread::available_parallelism().map_or(1, usize::from);
        Self { database, models, cache: Arc::default(), threads: Arc::new(Semaphore::new(threads)) }
    }

    /// Runs `work` on one state of the library, in a thread. It is told to stop when the future is dropped.
    pub async fn with_index<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Index) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.in_thread(|database, cache, cancel| database.read(|snapshot| work(&Index::new(snapshot, cache, cancel)?)))
            .await
    }

    async fn in_thread<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Database, &Cache, &CancellationToken) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let database = self.database.clone();
        let cache = self.cache.clone();
        let cancel = CancellationToken::new();
        let _cancelled_on_drop = cancel.clone().drop_guard();
        let thread = self.threads.clone().acquire_owned().await;
        tokio::task::spawn_blocking(move || {
            let _thread = thread;
            work(&database, &cache, &cancel)
        })
        .await?
    }

    /// Reads the postings of a large library's commonest words into the cache, and then the values for Filters.
    pub async fn warm_up(&self) -> Result<()> {
        let (is_large, is_view) = self.with_index(|index| Ok((index.is_large(), index.snapshot.is_narrowed()))).await?;
        if !is_large {
            return Ok(());
        }
        for word in self.with_index(|index| index.common_words()).await? {
            self.with_index(move |index| index.prefetch(&word)).await?;
        }
        // Views serve other programs, which have no Filters.
        if is_view { Ok(()) } else { self.read_counted_columns().await }
    }

    pub async fn load_reranker(&self) -> Result<()> {
        self.models.load_likely_reranker().await
    }

    /// In a large library, reads the words' postings on all cores while the model works on the query.
    pub(crate) async fn prefetch(&self, search: &Search) -> Result<Vec<Arc<Postings>>> {
        if search.request.mode == Mode::Meaning || !self.with_index(|index| Ok(index.is_large())).await? {
            return Ok(Vec::new());
        }
        let patterns: Vec<Pattern> = search.query.clauses.iter().map(|clause| clause.pattern.clone()).collect();
        let held = |demand: &Demand| if let Demand::Holds(pattern) = demand { Some(pattern.clone()) } else { None };
        let demanded: Vec<Pattern> = search.query.demands.iter().filter_map(held).collect();
        let of_words = self.on_all_cores(patterns, |index, pattern| index.prefetch(pattern)).await?;
        // `NEAR` builds on the postings of its words.
        let of_demands = self.on_all_cores(demanded, |index, pattern| index.prefetch(pattern)).await?;
        Ok(of_words.into_iter().chain(of_demands).flatten().collect())
    }

    /// Runs `work` for each item on a state of the library of its own, so it is only for filling the cache.
    pub(crate) async fn on_all_cores<T: Send + Sync + 'static, Out: Send + 'static>(
        &self,
        items: Vec<T>,
        work: fn(&Index, &T) -> Result<Out>,
    ) -> Result<Vec<Out>> {
        if items.is_empty() {
            return Ok(Vec::new());
        }
        self.in_thread(move |database, cache, cancel| {
            let run = |item: &T| database.read(|snapshot| work(&Index::new(snapshot, cache, cancel)?, item));
            items.par_iter().with_max_len(1).map(run).collect()
        })
        .await
    }
}
