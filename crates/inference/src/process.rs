//! One model in one worker, which is started again when it has ended.

use std::time::Duration;

use kindred_engine::{self as engine, Facts, Measurement, Placement, Settings, Workload};
use kindred_error::{Code, Error, Result};
use kindred_models::{Device, Folder, Model};
use kindred_worker::{Bounds, Launcher, Priority, Reply, Request, Worker};

use crate::speeds::{Pace, Speeds};

pub struct ModelProcess {
    launcher: Launcher,
    priority: Priority,
    settings: Settings,
    pub placement: Placement,
    model: Model,
    speeds: Speeds,
    loaded: Option<(Worker, Facts)>,
    /// Why it has left the GPU.
    fallback: Option<String>,
    /// The work on the CPU, until it has told its speed.
    pace: Option<Pace>,
}

/// Why a request that reached a worker has no answer.
pub struct Failure {
    pub error: Error,
    /// The GPU that it ran on, and how that failed.
    pub gpu: Option<String>,
    pub died: bool,
}

impl ModelProcess {
    /// Starts nothing yet.
    pub fn new(
        launcher: &Launcher,
        folder: &Folder,
        model: Model,
        (device, workload): (Device, Workload),
        priority: Priority,
    ) -> Self {
        let settings = Settings {
            model: model.path.clone(),
            pooling: model.profile.pooling,
            token_limit: model.profile.token_limit,
            second_text_offset: model.second_text_offset,
            device,
            workload,
        };
        Self {
            launcher: launcher.clone(),
            priority,
            settings,
            placement: Placement::default(),
            speeds: Speeds::of(folder, &model.path),
            model,
            loaded: None,
            fallback: None,
            pace: (workload == Workload::Bulk).then(Pace::default),
        }
    }

    /// The same model in a small worker on the CPU.
    pub fn on_cpu(&self) -> Self {
        Self {
            launcher: self.launcher.clone(),
            priority: self.priority,
            settings: Settings { device: Device::Cpu, workload: Workload::Queries, ..self.settings.clone() },
            placement: Placement::default(),
            model: self.model.clone(),
            speeds: self.speeds.clone(),
            loaded: None,
            fallback: None,
            pace: None,
        }
    }

    pub async fn facts(&mut self) -> Result<Facts> {
        let (worker, facts) = self.take_loaded().await?;
        Ok(self.loaded.insert((worker, facts)).1.clone())
    }

    /// The outer error is a model that cannot be loaded.
    pub async fn ask(&mut self, request: &Request) -> Result<std::result::Result<Reply, Failure>> {
        let (mut worker, facts) = self.take_loaded().await?;
        let (cpu_time, gpu) = (self.pace.is_some().then(|| worker.cpu_time()), facts.gpu.clone());
        let failure = |error: Error, cause: String, died: bool| {
            Err(Failure { error, gpu: gpu.map(|gpu| format!("{gpu} failed: {cause}")), died })
        };
        Ok(match worker.ask(request, Bounds::GENEROUS).await {
            Err(death) => failure(self.died(&death.to_string()), death.to_string(), true),
            Ok(Reply::Failed(cause)) => {
                // After these two the model itself is sound.
                if matches!(cause, engine::Error::NotNumbers | engine::Error::Tokenizer(_)) {
                    self.loaded = Some((worker, facts));
                }
                failure(self.refused(&cause), cause.to_string(), false)
            }
            Ok(reply) => {
                if let Some(before) = cpu_time {
                    self.note_pace(&reply, &facts, worker.cpu_time().saturating_sub(before));
                }
                self.loaded = Some((worker, facts));
                Ok(reply)
            }
        })
    }

    /// Ends the worker if `is_done` says so of it.
    pub fn end_if(&mut self, is_done: impl FnOnce(&Facts) -> bool) {
        self.loaded.take_if(|(_, facts)| is_done(facts));
    }

    pub fn leave_gpu(&mut self, cause: String) {
        tracing::warn!("{cause}. Going on with the CPU.");
        (self.settings.device, self.fallback, self.loaded) = (Device::Cpu, Some(cause), None);
    }

    /// Times the device anew, and tells the memory that the worker then holds.
    pub async fn benchmark(mut self) -> Result<(Measurement, u64)> {
        self.placement.benchmark = true;
        let mut worker = Worker::start(&self.launcher, self.priority, self.settings.device, None)?;
        match worker.ask(&Request::Load(self.settings.clone(), self.placement.clone()), Bounds::GENEROUS).await {
            Ok(Reply::Loaded(_, mut measured)) if measured.len() == 1 => {
                self.speeds.remember(&measured);
                Ok((measured.remove(0), worker.memory_bytes()))
            }
            Ok(Reply::Failed(cause)) => Err(self.refused(&cause)),
            Ok(_) => Err(self.out_of_turn()),
            Err(death) => Err(self.died(&death.to_string())),
        }
    }

    async fn take_loaded(&mut self) -> Result<(Worker, Facts)> {
        if let Some(loaded) =
            self.loaded.take().and_then(|(mut worker, facts)| worker.is_running().then_some((worker, facts)))
        {
            return Ok(loaded);
        }
        loop {
            let device = self.settings.device;
            let mut worker = Worker::start(&self.launcher, self.priority, device, None)?;
            let remembered = if device == Device::Cpu { Vec::new() } else { self.speeds.recall() };
            let load = Request::Load(self.settings.clone(), Placement { remembered, ..self.placement.clone() });
            match worker.ask(&load, Bounds::GENEROUS).await {
                Ok(Reply::Loaded(facts, measured)) => {
                    self.speeds.remember(&measured);
                    return Ok((worker, Facts { fallback: facts.fallback.or(self.fallback.clone()), ..facts }));
                }
                Ok(Reply::Failed(cause)) => return Err(self.refused(&cause)),
                // A driver that is out of memory may end the process.
                Err(_) if device != Device::Cpu && !self.placement.frugal => self.placement.frugal = true,
                Err(death) if device == Device::Auto => self.leave_gpu(format!("Loading the model failed: {death}")),
                Err(death) => return Err(self.died(&death.to_string())),
                Ok(_) => return Err(self.out_of_turn()),
            }
        }
    }

    /// With no GPU to compare it with, the CPU is never timed on purpose. So its first real work is.
    fn note_pace(&mut self, reply: &Reply, facts: &Facts, cpu_time: Duration) {
        let (Reply::Embeddings(embeddings), Some(pace), None) = (reply, &mut self.pace, &facts.gpu) else { return };
        let tokens: u64 = embeddings.iter().map(|embedding| u64::from(embedding.tokens)).sum();
        // Less does not fill the batches.
        if tokens >= u64::from(facts.parallel_tokens)
            && let Some(tokens_per_second) = pace.add(tokens, cpu_time)
        {
            self.speeds.remember_work(tokens_per_second, facts.parallel_tokens);
            self.pace = None;
        }
    }

    fn refused(&self, cause: &engine::Error) -> Error {
        match cause {
            engine::Error::NoDevice(cause) => {
                Error::new(Code::NoDevice, format!("The device cannot be used: {cause}."))
            }
            other => self.model.unusable(&other.to_string()).into(),
        }
    }

    pub fn out_of_turn(&self) -> Error {
        self.died("it spoke out of turn")
    }

    fn died(&self, how: &str) -> Error {
        Error::new(Code::WorkerDied, format!("The worker that runs {} ended ({how}).", self.model.path.display()))
    }
}
