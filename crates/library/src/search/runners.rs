//! The workers that a search waits for. They are apart from indexing's, so a query never queues behind it.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use kindred_engine::{Overflow, Workload};
use kindred_models::{Model, Spec, default_reranker};
use kindred_store::{ModelId, Role, Sketches};
use tokio::sync::Mutex;

use crate::types::Device;
use crate::worker::{Priority, Runner};
use crate::{Error, Library, Result};

/// A model up to this size answers a query on the CPU at once, and leaves the GPU alone.
const SMALL_MODEL_BYTES: u64 = 400 << 20;
/// How long after the last search a larger one keeps the GPU's memory.
const GPU_LINGER: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Searcher {
    /// Counts searches, so that slow work for an earlier one can stop.
    pub(super) turn: AtomicU64,
    pub(super) sketches: std::sync::Mutex<Sketches>,
    pub(super) memory: super::index::Memory,
    embedder: Mutex<Option<(ModelId, Runner)>>,
    reranker: Mutex<Option<Runner>>,
    /// The window asks again with the same text for more hits, for reranking, and for the reader.
    last_query: std::sync::Mutex<Option<(String, QueryVector)>>,
}

#[derive(Debug, Clone)]
pub struct QueryVector {
    pub model: ModelId,
    pub vector: Vec<f32>,
    pub multilingual: bool,
    /// Whether the model reads the script that the query is in.
    pub understood: bool,
}

impl Library {
    /// `None` where the library has no text yet.
    pub(super) async fn query_vector(&self, text: &str) -> Result<Option<QueryVector>> {
        let Some(stored) = self.read(|library| Ok(library.model(Role::Current)?))? else {
            let has_text = self.read(|library| Ok(library.has_pending()?))?;
            return if has_text { self.host.installed_default().map(|_| None) } else { Ok(None) };
        };
        let last = self.searcher.last_query.lock().ok().and_then(|last| last.clone());
        if let Some((_, known)) = last.filter(|(last, known)| last == text && known.model == stored.id) {
            return Ok(Some(known));
        }

        let model = stored.id;
        let (mut vectors, multilingual) =
            self.embed_now(stored, |model| vec![[&model.profile.query_prefix, text].concat()]).await?;
        let (latin, letters) = text
            .chars()
            .filter(|letter| letter.is_alphabetic())
            .fold((0, 0), |(latin, all), letter| (latin + u32::from(letter < '\u{250}'), all + 1));
        let vector = QueryVector {
            model,
            vector: vectors.pop().unwrap_or_default(),
            multilingual,
            understood: multilingual || latin * 2 >= letters,
        };
        if let Ok(mut last) = self.searcher.last_query.lock() {
            *last = Some((text.to_owned(), vector.clone()));
        }
        Ok(Some(vector))
    }

    /// Embeds the texts that `texts` makes for the model, and tells whether that is multilingual.
    pub(super) async fn embed_now(
        &self,
        stored: kindred_store::Model,
        texts: impl FnOnce(&Model) -> Vec<String>,
    ) -> Result<(Vec<Vec<f32>>, bool)> {
        let mut slot = self.searcher.embedder.lock().await;
        let (_, runner) = match slot.take().filter(|(id, _)| *id == stored.id) {
            Some(kept) => slot.insert(kept),
            None => {
                let usable = self.usable(stored)?;
                slot.insert((usable.stored.id, self.runner(usable.model, Workload::Queries)?))
            }
        };
        let (texts, multilingual) = (texts(&runner.model), runner.model.multilingual);
        let vectors = runner.vectors(texts, Overflow::Truncate).await;
        self.rest_later(runner);
        // After a failure the file is looked at again: it may be missing, or have become another model.
        vectors.map(|vectors| (vectors, multilingual)).inspect_err(|_| *slot = None)
    }

    pub(super) async fn rerank_now(&self, query: &str, passages: Vec<String>) -> Result<Vec<f32>> {
        let mut slot = self.searcher.reranker.lock().await;
        let runner = match slot.take() {
            Some(kept) => slot.insert(kept),
            None => {
                let (entry, path) = (default_reranker(), self.host.models.path(&Spec::Catalogue(default_reranker())));
                if !path.exists() {
                    return Err(Error::new(
                        "model-missing",
                        format!("The reranker {} has not been downloaded yet.", entry.name),
                    ));
                }
                slot.insert(self.runner(Model::inspect(&path, Some(entry))?.into_reranker()?, Workload::Bulk)?)
            }
        };
        let scores = runner.rerank(query.to_owned(), passages).await;
        self.rest_later(runner);
        scores
    }

    fn runner(&self, model: Model, workload: Workload) -> Result<Runner> {
        let small = std::fs::metadata(&model.path).is_ok_and(|file| file.len() <= SMALL_MODEL_BYTES);
        // The setting is about indexing. Only the command line's own `gpu` moves a small model's queries there.
        let device = if small && self.host.device != Some(Device::Gpu) { Device::Cpu } else { self.device()? };
        Ok(Runner::new(&self.host, model, device, workload, Priority::Waited))
    }

    /// Gives the GPU's memory back unless another search comes first.
    fn rest_later(&self, runner: &Runner) {
        let (library, turn) = (self.clone(), self.searcher.turn.load(Ordering::Relaxed));
        if runner.holds_gpu() {
            tokio::spawn(async move {
                let (searcher, mut seen) = (&library.searcher, turn);
                loop {
                    tokio::time::sleep(GPU_LINGER).await;
                    if std::mem::replace(&mut seen, searcher.turn.load(Ordering::Relaxed)) == seen {
                        break;
                    }
                }
                searcher.embedder.lock().await.iter_mut().for_each(|(_, runner)| runner.rest());
                searcher.reranker.lock().await.iter_mut().for_each(Runner::rest);
            });
        }
    }
}
