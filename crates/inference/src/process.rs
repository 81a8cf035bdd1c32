//! One model in one worker, which is started again when it has ended.

use std::time::Duration;

use kindred_models::{Folder, Model};
use kindred_types::engine::{Job, Measurement, Output, Placement, RunInfo, Settings, Workload};
use kindred_types::{Code, Device, Error, Result, engine};
use kindred_worker::{Bounds, Death, Launcher, Priority, Reply, Request, Worker};

use crate::speedometer::Speedometer;
use crate::speeds::Speeds;

pub struct ModelProcess {
    launcher: Launcher,
    priority: Priority,
    settings: Settings,
    pub placement: Placement,
    model: Model,
    speeds: Speeds,
    loaded: Option<Loaded>,
    /// Why it does without the GPU until it is next idle.
    fallback: Option<String>,
    /// Whether real work has just told the device's speed.
    is_newly_timed: bool,
}

struct Loaded {
    worker: Worker,
    info: RunInfo,
    /// A job that the worker was sent before its turn, and has not answered.
    ahead: Option<Job>,
    /// It is there until it has told the speed.
    speedometer: Option<Speedometer>,
    /// The worker's, at its last answer.
    cpu_time: Duration,
}

/// Why a job that reached a worker has no answer.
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
            is_newly_timed: false,
        }
    }

    /// A small worker for this model on the CPU.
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
            is_newly_timed: false,
        }
    }

    pub async fn load(&mut self) -> Result<RunInfo> {
        let loaded = self.take_loaded().await?;
        Ok(self.loaded.insert(loaded).info.clone())
    }

    pub fn loaded(&self) -> Option<&RunInfo> {
        self.loaded.as_ref().map(|loaded| &loaded.info)
    }

    /// The worker starts on `next` without waiting to be asked for it. The outer error is a model that cannot be
    /// loaded.
    pub async fn ask(&mut self, job: &Job, next: Option<Job>) -> Result<std::result::Result<Output, Failure>> {
        // A job that was sent ahead is not wanted after all if its caller has left, or the one before it has failed.
        if let Some(loaded) = &mut self.loaded
            && loaded.ahead.take_if(|ahead| ahead != job).is_some()
            && !leaves_model_sound(&loaded.worker.reply(Bounds::GENEROUS).await)
        {
            self.loaded = None;
        }
        let mut loaded = self.take_loaded().await?;
        let reply = loaded.exchange(job, next).await;
        let gpu = loaded.info.gpu.clone();
        let failure = |error: Error, cause: String, died: bool| {
            Err(Failure { error, gpu: gpu.map(|gpu| format!("{gpu} failed: {cause}")), died })
        };
        if let Ok(Reply::Computed(output)) = &reply
            && let Some(tokens_per_second) = loaded.time(output)
        {
            self.speeds.remember_speed(&loaded.info, tokens_per_second);
            self.is_newly_timed = true;
        }
        if leaves_model_sound(&reply) {
            self.loaded = Some(loaded);
        }
        Ok(match reply {
            Ok(Reply::Computed(output)) => Ok(output),
            Ok(Reply::Failed(cause)) => failure(self.refused(&cause), cause.to_string(), false),
            Ok(_) => return Err(self.out_of_turn()),
            Err(death) => failure(self.died(&death.to_string()), death.to_string(), true),
        })
    }

    /// Ends the worker if `is_done` says so of it.
    pub fn end_if(&mut self, is_done: impl FnOnce(&RunInfo) -> bool) {
        if self.loaded.take_if(|loaded| is_done(&loaded.info)).is_some() {
            self.fallback = None;
        }
    }

    /// Goes on with the CPU, and has later runs do the same.
    pub fn give_up_gpu(&mut self, cause: String) {
        self.speeds.remember_failure(&cause);
        self.leave_gpu(cause);
    }

    /// Goes on with the CPU if real work has just shown that to be quicker. `cpu_estimate` stands in for the CPU's
    /// speed until the CPU has worked.
    pub fn leave_gpu_if_slow(&mut self, cpu_estimate: u32) {
        if !std::mem::take(&mut self.is_newly_timed) {
            return;
        }
        if self.speeds.cpu().is_none() && cpu_estimate > 0 {
            self.speeds.remember_cpu(cpu_estimate);
        }
        if let Some(cause) = self.reason_to_avoid_gpu() {
            self.leave_gpu(cause);
        }
    }

    /// Times the device anew, and tells the memory that the worker then holds.
    pub async fn benchmark(mut self) -> Result<(Measurement, u64)> {
        self.placement.benchmark = true;
        let mut worker = Worker::start(&self.launcher, self.priority, self.settings.device, None)?;
        match worker.ask(&Request::Load(self.settings.clone(), self.placement.clone()), Bounds::GENEROUS).await {
            Ok(Reply::Loaded(info, Some(measured))) => {
                self.speeds.remember_benchmark(&info, measured.best);
                Ok((measured, worker.memory_bytes()))
            }
            Ok(Reply::Failed(cause)) => Err(self.refused(&cause)),
            Ok(_) => Err(self.out_of_turn()),
            Err(death) => Err(self.died(&death.to_string())),
        }
    }

    fn leave_gpu(&mut self, cause: String) {
        tracing::warn!("{cause}. Going on with the CPU.");
        self.fallback = Some(cause);
        self.loaded = None;
    }

    fn reason_to_avoid_gpu(&self) -> Option<String> {
        if self.settings.device != Device::Auto {
            return None;
        }
        self.speeds.reason_to_avoid_gpu(self.priority == Priority::Embedding)
    }

    async fn take_loaded(&mut self) -> Result<Loaded> {
        if let Some(mut loaded) = self.loaded.take()
            && (loaded.ahead.is_some() || loaded.worker.is_running())
        {
            return Ok(loaded);
        }
        let mut crash = None;
        loop {
            let fallback = crash.clone().or(self.fallback.clone()).or_else(|| self.reason_to_avoid_gpu());
            let device = if fallback.is_some() { Device::Cpu } else { self.settings.device };
            let mut worker = Worker::start(&self.launcher, self.priority, device, None)?;
            let tuned = if device == Device::Cpu { Default::default() } else { self.speeds.tuned_plans() };
            let settings = Settings { device, ..self.settings.clone() };
            let load = Request::Load(settings, Placement { tuned, ..self.placement.clone() });
            match worker.ask(&load, Bounds::GENEROUS).await {
                Ok(Reply::Loaded(info, _)) => {
                    // The model loads on the CPU, so the crash was the GPU's.
                    if let Some(cause) = crash {
                        self.give_up_gpu(cause);
                    }
                    let info = RunInfo { fallback: info.fallback.or(fallback), ..info };
                    let speedometer = (self.settings.workload == Workload::Bulk).then(Speedometer::default);
                    let cpu_time = if speedometer.is_some() { worker.cpu_time() } else { Duration::ZERO };
                    return Ok(Loaded { worker, info, ahead: None, speedometer, cpu_time });
                }
                Ok(Reply::Failed(cause)) => return Err(self.refused(&cause)),
                // A driver that is out of memory may end the process.
                Err(_) if device != Device::Cpu && !self.placement.frugal => self.placement.frugal = true,
                Err(death) if device == Device::Auto => {
                    crash = Some(format!("Loading the model on the GPU failed: {death}"))
                }
                Err(death) => return Err(self.died(&death.to_string())),
                Ok(_) => return Err(self.out_of_turn()),
            }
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

impl Loaded {
    async fn exchange(&mut self, job: &Job, next: Option<Job>) -> std::result::Result<Reply, Death> {
        if self.ahead.is_none() {
            self.worker.send(&Request::Compute(job.clone())).await?;
        }
        if let Some(next) = &next {
            self.worker.send(&Request::Compute(next.clone())).await?;
        }
        self.ahead = next;
        self.worker.reply(Bounds::GENEROUS).await
    }

    /// The device's tokens a second, the one time that this output completes the measurement.
    fn time(&mut self, output: &Output) -> Option<u32> {
        let (Output::Embeddings(embeddings, taken), Some(speedometer)) = (output, &mut self.speedometer) else {
            return None;
        };
        let before = std::mem::replace(&mut self.cpu_time, self.worker.cpu_time());
        let tokens = embeddings.iter().map(|embedding| u64::from(embedding.tokens)).sum();
        let speed = speedometer.add(&self.info, tokens, *taken, self.cpu_time.saturating_sub(before))?;
        self.speedometer = None;
        Some(speed)
    }
}

/// Whether the worker can take another job after this reply.
fn leaves_model_sound(reply: &std::result::Result<Reply, Death>) -> bool {
    matches!(reply, Ok(Reply::Computed(_) | Reply::Failed(engine::Error::NotNumbers | engine::Error::Tokenizer(_))))
}
