//! The third stage: a worker embeds the texts that have no vector, in the order of their priority. Servers
//! that the user has added work beside it.

use std::time::{Duration, Instant};

use kindred_error::{Code, Error, Result};
use kindred_extract::{Facts, Problem};
use kindred_inference::{Downloads, Embedder, Priority, Usable, spec_of};
use kindred_store::{FailedSwitch, ModelId, PendingText, Role, Snapshot, TextId};
use kindred_types::{Embedding, Pause};
use serde::{Deserialize, Serialize};

use crate::backlog::input;
use crate::lock::Work;
use crate::sharing::{Servers, Sharing};
use crate::{Indexer, platform};

/// How long one request should take: long enough to keep every context busy, and short enough that a pause or a crash
/// loses little.
const REQUEST_TIME: Duration = Duration::from_secs(2);
/// About what a passage has, for sizing the first request.
const PASSAGE_TOKENS: u32 = 128;
const MAX_REQUEST_TEXTS: u32 = 4096;
/// A run with more than this left pauses on battery.
const LONG_RUN: Duration = Duration::from_secs(120);
/// So few texts, as an edit leaves, are embedded sooner than a server is probed.
const FEW_TEXTS: usize = 8;
/// How often the local engine looks whether servers have finished the last texts, or failed to.
const LOOK_AGAIN: Duration = Duration::from_millis(50);
/// The seconds after which a run on the CPU tells its speed. A shorter one may have given way to another program throughout.
const TELLING_SECONDS: f64 = 20.0;
const LAST_RUN: &str = "last_run";

/// Where and how fast passages were last embedded.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LastRun {
    pub gpu: Option<String>,
    pub fallback: Option<String>,
    /// For a model whose `cost` in the catalogue is 1.
    pub passages_a_second: Option<f64>,
}

impl LastRun {
    pub fn of(library: &Snapshot) -> Result<Self> {
        Ok(library.setting(LAST_RUN)?.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
    }
}

/// What the stage keeps from one pass to the next. Dropping it ends the worker.
#[derive(Default)]
pub struct EmbedStage {
    embedder: Option<(ModelId, Embedder)>,
    servers: Servers,
    /// Whether a long run pauses on battery.
    minds_battery: bool,
    downloads: Downloads,
    done: u64,
    left: u64,
    /// Passages and seconds, with the older ones fading.
    pace: (f64, f64),
}

impl EmbedStage {
    pub fn minding_battery() -> Self {
        Self { minds_battery: true, downloads: Downloads::Withheld, ..Self::default() }
    }

    fn speed(&self) -> Option<f64> {
        (self.pace.1 > 0.0).then(|| self.pace.0 / self.pace.1)
    }
}

impl Indexer {
    /// Embeds all that is pending for the models whose files are here, and completes a switch of models.
    pub(crate) async fn embed_pending(&self, stage: &mut EmbedStage) -> Result<()> {
        self.models.adopt_model(stage.downloads).await?;
        let switch_is_ready =
            self.database.read(|library| Ok(library.model(Role::Next)?.is_some() && !library.has_pending()?))?;
        if self.next_to_embed()?.is_none() && !switch_is_ready {
            return Ok(());
        }
        let _shown = self.reporter.finally(|activity| activity.embedding = None);
        let _lock = self.lock(Work::Embedding, || self.show_embedding(stage).map(drop)).await?;
        let mut sharing = Sharing::default();
        while let Some(usable) = self.next_to_embed()? {
            let left = self.show_embedding(stage)?;
            if stage.minds_battery && left > LONG_RUN && self.yields_to_battery()? {
                self.reporter.report(|activity| activity.paused = Some(Pause::Battery));
                return Ok(());
            }
            sharing.adjust(self, &mut stage.servers, FEW_TEXTS)?;
            self.embed_some(stage, &sharing, usable).await?;
            self.models.choose_model(stage.downloads).await?;
        }
        sharing.finish().await;
        self.give_up_failing_switch()?;
        self.database.write(|library| Ok(library.promote_model().map(drop)?))
    }

    /// Drops the next model, with an error, once it has failed on too much to take the current one's place.
    fn give_up_failing_switch(&self) -> Result<()> {
        let Some(FailedSwitch { from, to, failed, failure }) =
            self.database.read(|library| Ok(library.failed_switch()?))?
        else {
            return Ok(());
        };
        self.database.write(|library| Ok(library.abandon_switch(to.id)?))?;
        let [from, to] = [from, to].map(|model| spec_of(&model.file.spec).name());
        let detail = match serde_json::from_str(&failure) {
            Ok(Facts::EmbeddingFailed { detail }) => detail,
            _ => failure,
        };
        let passages = if failed == 1 { "a passage".to_owned() } else { format!("{failed} passages") };
        Err(Error::new(
            Code::BadModel,
            format!(
                "{to} failed on {passages} that {from} can embed, so the library keeps {from} and its vectors. {detail}"
            ),
        ))
    }

    /// The current model goes first, so that new text is found by meaning while a switch goes on.
    fn next_to_embed(&self) -> Result<Option<Usable>> {
        for stored in self.database.read(|library| Ok(library.models()?))? {
            if self.database.read(|library| Ok(library.pending_texts(stored.id, 1)?))?.is_empty() {
                continue;
            }
            match self.models.usable(stored) {
                // The overview tells of a missing model, and one that has changed is being switched from.
                Err(error) if error.is(Code::ModelMissing) || error.is(Code::ModelChanged) => {}
                usable => return usable.map(Some),
            }
        }
        Ok(None)
    }

    async fn embed_some(&self, stage: &mut EmbedStage, sharing: &Sharing, usable: Usable) -> Result<()> {
        let (id, cost) = (usable.stored.id, usable.cost());
        let (_, embedder) = match stage.embedder.take() {
            Some(kept) if kept.0 == id => kept,
            _ => {
                stage.pace = (0.0, 0.0);
                (id, self.models.embedder(usable.model, Priority::Indexing)?)
            }
        };
        let least = embedder.facts().await?.parallel_tokens * 2 / PASSAGE_TOKENS;
        // Near the end it leaves the servers their share.
        let share = if stage.servers.count() == 0 { u64::MAX } else { stage.left / (4 * stage.servers.count() as u64) };
        let count = stage.speed().map_or(0, |speed| (speed * REQUEST_TIME.as_secs_f64()) as u64).min(share);
        let count = count.min(MAX_REQUEST_TEXTS.into()).max(least.into());
        let claim = self.database.read(|library| sharing.backlog(id).for_local(library, count as usize))?;
        let texts = &claim.texts;
        if texts.is_empty() {
            stage.embedder = Some((id, embedder));
            tokio::time::sleep(LOOK_AGAIN).await;
            return Ok(());
        }

        let started = Instant::now();
        let vectors = match embed_texts(&embedder, texts).await {
            Ok(vectors) => vectors,
            Err(error) => {
                let path = texts
                    .first()
                    .map(|text| self.database.read(|library| Ok(library.path_with(text.id)?)))
                    .transpose()?
                    .flatten();
                tracing::warn!(
                    "{error} It was embedding {}, and has been started again.",
                    path.unwrap_or_default().display()
                );
                self.embed_singly(&embedder, id, texts).await?
            }
        };
        // A request that took far longer than planned has spanned the computer's sleep, or a fall from the GPU.
        stage.pace = (
            stage.pace.0 * 0.95 + texts.len() as f64,
            stage.pace.1 * 0.95 + started.elapsed().min(60 * REQUEST_TIME).as_secs_f64(),
        );

        let facts = embedder.facts().await?;
        let added = self.database.write(|library| {
            let telling = if facts.gpu.is_some() { 1.0 } else { TELLING_SECONDS };
            let measured = stage.speed().filter(|_| stage.pace.1 > telling).map(|speed| speed * cost);
            let run = LastRun {
                gpu: facts.gpu,
                fallback: facts.fallback,
                passages_a_second: measured.or(LastRun::of(library)?.passages_a_second),
            };
            library.set_setting(LAST_RUN, &serde_json::json!(run).to_string())?;
            Ok(library.add_vectors(id, &vectors)?)
        })?;
        self.signals.shared().report.passages_embedded += added;
        stage.done += added;
        stage.embedder = Some((id, embedder));
        Ok(())
    }

    /// Finds the text that the model fails on, and blames the files that hold it.
    async fn embed_singly(
        &self,
        embedder: &Embedder,
        model: ModelId,
        texts: &[PendingText],
    ) -> Result<Vec<(TextId, Vec<f32>)>> {
        let mut vectors = Vec::new();
        for text in texts {
            match embed_texts(embedder, std::slice::from_ref(text)).await {
                Ok(vector) => vectors.extend(vector),
                Err(error) => {
                    // If a plain word fails too, the fault is the model's and no file's.
                    embedder.probe().await?;
                    let problem = Problem::from(Facts::EmbeddingFailed { detail: error.message });
                    self.database.write(|library| Ok(library.fail_text(model, text.id, &problem.stored())?))?;
                    self.give_up_failing_switch()?;
                }
            }
        }
        Ok(vectors)
    }

    /// Reports the progress, and returns the time that is left as far as it is known.
    fn show_embedding(&self, stage: &mut EmbedStage) -> Result<Duration> {
        let (mut left, mut bytes_needed) = (0, 0);
        self.database.read(|library| {
            for model in library.models()? {
                let pending = library.pending_count(model.id)?;
                left += pending;
                bytes_needed += model.bytes_for(pending);
            }
            Ok(())
        })?;
        (stage.done, stage.left) = (stage.done + stage.servers.take_stored(), left);
        // The first requests hold the shortest documents, so they promise too much.
        let settled = stage.speed().filter(|_| stage.pace.1 > 2.0 * REQUEST_TIME.as_secs_f64());
        let seconds_left =
            settled.map(|speed| (left as f64 / (speed + stage.servers.passages_a_second())).ceil() as u64);
        self.reporter.report(|activity| {
            activity.embedding =
                Some(Embedding { done: stage.done, total: stage.done + left, seconds_left, bytes_needed })
        });
        Ok(Duration::from_secs(seconds_left.unwrap_or(0)))
    }

    pub(crate) fn yields_to_battery(&self) -> Result<bool> {
        let insisted = self.signals.shared().despite_battery;
        Ok(!insisted && !self.database.settings()?.index_on_battery && platform::is_on_battery())
    }
}

async fn embed_texts(embedder: &Embedder, texts: &[PendingText]) -> Result<Vec<(TextId, Vec<f32>)>> {
    let inputs = texts.iter().map(input).collect();
    Ok(texts.iter().map(|text| text.id).zip(embedder.passages(inputs).await?).collect())
}
