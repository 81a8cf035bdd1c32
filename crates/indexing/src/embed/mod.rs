//! The third stage: a worker embeds the texts that have no vector, in the order of their priority. Servers
//! that the user has added work beside it.

mod backlog;
mod feed;
mod local_engine;
mod servers;

use std::sync::Arc;
use std::time::{Duration, Instant};

use kindred_extract::{Facts, Problem};
use kindred_inference::{Downloads, Embedder, LastRun, Priority, REQUESTS_IN_FLIGHT, Usable, spec_of};
use kindred_store::{FailedSwitch, PendingText, Role};
use kindred_types::{Code, Device, Embedding, Error, ModelId, Pause, Result, TextId};
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::embed::backlog::{Backlog, input};
use crate::embed::local_engine::{Embedded, EngineKind, LocalEngine, REQUEST_TIME};
use crate::embed::servers::{ServerTasks, Servers};
use crate::lock::Work;
use crate::{Indexer, platform};

/// A run with more than this left pauses on battery.
const LONG_RUN: Duration = Duration::from_secs(120);
/// So few texts, as an edit leaves, are embedded sooner than a server is probed.
const FEW_TEXTS: usize = 8;
/// The CPU embeds this many, with a model whose cost is 1, sooner than a GPU wakes and loads the model.
const TEXTS_NOT_WORTH_A_GPU: f64 = 128.0;
/// How often the local engine looks for more texts, while it has room for a request.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// Counting what is left takes time in a large library, so a quick GPU does not have it done for every request.
const COUNT_EVERY: Duration = Duration::from_millis(250);
/// How long a run must last before its speed is stored. A short one on the CPU may have waited for a core throughout.
const CPU_MEASURING_TIME: Duration = Duration::from_secs(20);
const GPU_MEASURING_TIME: Duration = Duration::from_secs(1);
/// The first requests hold the shortest documents, so they promise too much.
const SETTLING_TIME: Duration = Duration::from_secs(4);

/// What the stage keeps from one pass to the next. Dropping it ends the workers.
#[derive(Default)]
pub struct EmbedStage {
    /// The one that `engines` have loaded.
    model: Option<ModelId>,
    engines: Vec<LocalEngine>,
    servers: Servers,
    /// Whether a long run pauses on battery.
    pauses_on_battery: bool,
    downloads: Downloads,
    done: u64,
    left: u64,
}

impl EmbedStage {
    pub fn pausing_on_battery() -> Self {
        Self { pauses_on_battery: true, downloads: Downloads::Withheld, ..Self::default() }
    }

    fn engine(&mut self, kind: EngineKind) -> Option<&mut LocalEngine> {
        self.engines.iter_mut().find(|engine| engine.kind == kind)
    }

    /// The passages a second of the local engines, once the main one has worked for this long.
    fn speed_after(&self, time: Duration) -> Option<f64> {
        let tells = self.engines.iter().any(|engine| engine.kind == EngineKind::Main && engine.time_worked() > time);
        tells.then(|| self.engines.iter().filter_map(LocalEngine::passages_a_second).sum())
    }
}

impl Indexer {
    /// Embeds all that is pending for the models whose files are here, and completes a switch of models.
    pub(crate) async fn embed_pending(&self, stage: &mut EmbedStage) -> Result<()> {
        self.models.adopt_model(stage.downloads).await?;
        let switch_is_ready =
            self.database.read(|snapshot| Ok(snapshot.model(Role::Next)?.is_some() && !snapshot.has_pending()?))?;
        if self.next_to_embed()?.is_none() && !switch_is_ready {
            return Ok(());
        }
        let _shown = self.reporter.finally(|activity| activity.embedding = None);
        let _lock = self.lock(Work::Embedding, || self.show_embedding(stage).map(drop)).await?;
        let mut server_tasks = ServerTasks::default();
        let mut requests = JoinSet::new();
        let mut counted: Option<Instant> = None;
        while let Some(usable) = self.next_to_embed()? {
            let model = usable.stored.id;
            if stage.model.replace(model) != Some(model) {
                requests = JoinSet::new();
                stage.engines.clear();
            }
            if counted.is_none_or(|at| at.elapsed() > COUNT_EVERY) {
                counted = Some(Instant::now());
                let left = self.show_embedding(stage)?;
                if stage.pauses_on_battery && left > LONG_RUN && self.yields_to_battery()? {
                    self.reporter.report(|activity| activity.paused = Some(Pause::Battery));
                    return Ok(());
                }
            }
            server_tasks.adjust(self, &mut stage.servers, FEW_TEXTS)?;
            self.start_engines(stage, &usable).await?;
            let backlog = server_tasks.backlog(model);
            self.send_requests(stage, &backlog, &mut requests, true)?;
            if requests.is_empty() {
                tokio::time::sleep(POLL_INTERVAL).await;
            } else if let Ok(Some(answer)) = timeout(POLL_INTERVAL, requests.join_next()).await {
                let mut answer = answer?;
                if let Some(engine) = stage.engine(answer.kind) {
                    engine.note(&mut answer);
                }
                // The engine gets its next request before this one is stored.
                self.send_requests(stage, &backlog, &mut requests, false)?;
                self.store_answer(stage, &usable, answer).await?;
            }
            self.models.choose_model(stage.downloads).await?;
        }
        drop(requests);
        server_tasks.finish().await;
        self.give_up_failing_switch()?;
        self.database.write(|change| Ok(change.promote_model().map(drop)?))
    }

    /// Drops the next model, with an error, once it has failed on too much to take the current one's place.
    fn give_up_failing_switch(&self) -> Result<()> {
        let Some(FailedSwitch { from, to, failed, failure }) =
            self.database.read(|snapshot| Ok(snapshot.failed_switch()?))?
        else {
            return Ok(());
        };
        self.database.write(|change| Ok(change.abandon_switch(to.id)?))?;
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
        for stored in self.database.read(|snapshot| Ok(snapshot.models()?))? {
            if self.database.read(|snapshot| Ok(snapshot.pending_texts(stored.id, 1)?))?.is_empty() {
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

    /// A few texts, as a saved note leaves, go to the CPU and wake no GPU. Beside an integrated GPU the CPU works too.
    async fn start_engines(&self, stage: &mut EmbedStage, usable: &Usable) -> Result<()> {
        if stage.engine(EngineKind::Main).is_none() && !self.suits_cpu_alone(usable)? {
            let embedder = self.models.embedder(usable.model.clone(), Priority::Indexing)?;
            stage.engines.push(LocalEngine::load(EngineKind::Main, embedder).await?);
        }
        let wants_cpu = stage.engine(EngineKind::Main).is_none_or(|main| main.info.integrated);
        match stage.engine(EngineKind::Cpu) {
            None if wants_cpu => {
                let embedder = self.models.inference.on_cpu();
                let embedder = embedder.own_embedder(usable.model.clone(), Device::Cpu, Priority::Indexing);
                stage.engines.push(LocalEngine::load(EngineKind::Cpu, embedder).await?);
            }
            Some(_) if !wants_cpu => stage.engines.retain(|engine| engine.kind == EngineKind::Main),
            _ => {}
        }
        Ok(())
    }

    fn suits_cpu_alone(&self, usable: &Usable) -> Result<bool> {
        // Where the CPU is the device anyway, the main engine has it.
        if self.models.inference.device(self.database.settings()?.device) == Device::Cpu
            || self.models.inference.insists_on_gpu()
        {
            return Ok(false);
        }
        let most = ((TEXTS_NOT_WORTH_A_GPU / usable.cost()) as usize).clamp(FEW_TEXTS, TEXTS_NOT_WORTH_A_GPU as usize);
        self.database.read(|snapshot| {
            let pending = snapshot.next_pending(usable.stored.id, &mut Default::default(), most + 1)?.len();
            Ok(pending <= most && snapshot.queued_count()? <= FEW_TEXTS as u64)
        })
    }

    /// Keeps several requests before each engine, so that claiming, tokenising, computing and storing overlap. With
    /// `all_stored`, an engine that has no request also takes what servers are slow with.
    fn send_requests(
        &self,
        stage: &mut EmbedStage,
        backlog: &Arc<Backlog>,
        requests: &mut JoinSet<Embedded>,
        all_stored: bool,
    ) -> Result<()> {
        // Near the end the local engines leave the servers their share.
        let others = 4 * REQUESTS_IN_FLIGHT * stage.servers.count();
        let share = (stage.left as usize).checked_div(others).unwrap_or(usize::MAX);
        for engine in &mut stage.engines {
            while engine.in_flight() < REQUESTS_IN_FLIGHT {
                let most = engine.request_texts(share);
                let claim = self.database.read(|snapshot| {
                    // An engine that outruns the readers waits for a full request, since each costs a check and a
                    // commit.
                    let can_wait = engine.was_sent_within(REQUEST_TIME) && snapshot.has_queued_files()?;
                    backlog.for_local(
                        snapshot,
                        if can_wait { most } else { 1 }..=most,
                        all_stored && requests.is_empty(),
                    )
                })?;
                if claim.texts.is_empty() {
                    break;
                }
                requests.spawn(engine.request(claim));
            }
        }
        Ok(())
    }

    async fn store_answer(&self, stage: &mut EmbedStage, usable: &Usable, answer: Embedded) -> Result<()> {
        let model = usable.stored.id;
        let texts = &answer.claim.texts;
        let vectors = match answer.vectors {
            Ok(vectors) => texts.iter().map(|text| text.id).zip(vectors).collect(),
            Err(error) => {
                let path = self.database.read(|snapshot| Ok(snapshot.path_with(texts[0].id)?))?.unwrap_or_default();
                tracing::warn!("{error} It was embedding {}, and has been started again.", path.display());
                self.embed_singly(&answer.embedder, model, texts).await?
            }
        };
        let info = answer.embedder.load().await?;
        let measuring_time = if info.gpu.is_some() { GPU_MEASURING_TIME } else { CPU_MEASURING_TIME };
        let measured = stage.speed_after(measuring_time).map(|speed| speed * usable.cost());
        let added = self.database.write(|change| {
            if answer.kind == EngineKind::Main {
                let passages_a_second = measured.or(LastRun::of(change)?.passages_a_second);
                LastRun { gpu: info.gpu.clone(), fallback: info.fallback.clone(), passages_a_second }.save(change)?;
            }
            Ok(change.add_vectors(model, &vectors)?)
        })?;
        if let Some(engine) = stage.engine(answer.kind) {
            engine.info = info;
        }
        self.signals.shared().report.passages_embedded += added;
        stage.done += added;
        Ok(())
    }

    /// Finds the text that the model fails on, and blames the files that hold it.
    async fn embed_singly(
        &self,
        embedder: &Embedder,
        model: ModelId,
        texts: &[PendingText],
    ) -> Result<Vec<(TextId, Vec<f32>)>> {
        // It waits for the requests in flight, with which a single text could be merged, and so be blamed for theirs.
        embedder.probe().await.ok();
        let mut vectors = Vec::new();
        for text in texts {
            match embedder.passages(vec![input(text)]).await {
                Ok(vector) => vectors.push((text.id, vector.concat())),
                Err(error) => {
                    // If a plain word fails too, the fault is the model's and no file's.
                    embedder.probe().await?;
                    let problem = Problem::from(Facts::EmbeddingFailed { detail: error.message });
                    self.database.write(|change| Ok(change.fail_text(model, text.id, &problem.stored())?))?;
                    self.give_up_failing_switch()?;
                }
            }
        }
        Ok(vectors)
    }

    /// Reports the progress, and returns the time that is left as far as it is known.
    fn show_embedding(&self, stage: &mut EmbedStage) -> Result<Duration> {
        let mut left = 0;
        let mut bytes_needed = 0;
        self.database.read(|snapshot| {
            for model in snapshot.models()? {
                let pending = snapshot.pending_count(model.id)?;
                left += pending;
                bytes_needed += model.bytes_for(pending);
            }
            Ok(())
        })?;
        stage.done += stage.servers.take_stored();
        stage.left = left;
        let settled = stage.speed_after(SETTLING_TIME);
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
