//! Runs a model through a worker. When a GPU fails, the work goes on on the CPU.

use kindred_engine::{self as engine, Embedding, Facts, Overflow, Settings, Workload};
use kindred_error::{Code, Error, Result};
use kindred_models::{Device, Model};
use kindred_worker::{Bounds, Launcher, Priority, Reply, Request, Worker};

use crate::Backend;

pub struct LocalWorker {
    launcher: Launcher,
    priority: Priority,
    settings: Settings,
    model: Model,
    /// On the CPU it stays loaded while it is idle, because a person waits for its next answer.
    pub resident: bool,
    loaded: Option<(Worker, Facts)>,
    /// Why it has left the GPU.
    fallback: Option<String>,
}

impl Backend for LocalWorker {
    async fn facts(&mut self) -> Result<Facts> {
        let (worker, facts) = self.take_loaded().await?;
        self.loaded = Some((worker, facts.clone()));
        Ok(facts)
    }

    async fn embed(&mut self, texts: Vec<String>, overflow: Overflow) -> Result<Vec<Embedding>> {
        match self.ask(Request::Embed { texts, overflow }).await? {
            Reply::Embeddings(embeddings) => Ok(embeddings),
            _ => Err(self.died("it spoke out of turn")),
        }
    }

    async fn rerank(&mut self, query: String, documents: Vec<String>) -> Result<Vec<f32>> {
        match self.ask(Request::Rerank { query, documents }).await? {
            Reply::Scores(scores) => Ok(scores),
            _ => Err(self.died("it spoke out of turn")),
        }
    }

    fn idle(&mut self) {
        self.loaded.take_if(|(_, facts)| !self.resident || facts.gpu.is_some());
    }
}

impl LocalWorker {
    /// Starts nothing yet.
    pub fn new(launcher: &Launcher, model: Model, device: Device, workload: Workload, priority: Priority) -> Self {
        let settings = Settings {
            model: model.path.clone(),
            pooling: model.profile.pooling,
            token_limit: model.profile.token_limit,
            second_text_offset: model.second_text_offset,
            device,
            workload,
        };
        Self { launcher: launcher.clone(), priority, settings, model, resident: false, loaded: None, fallback: None }
    }

    async fn ask(&mut self, request: Request) -> Result<Reply> {
        loop {
            let (mut worker, facts) = self.take_loaded().await?;
            let (error, cause) = match worker.ask(&request, Bounds::GENEROUS).await {
                Ok(Reply::Failed(cause)) => (self.refused(&cause), cause.to_string()),
                Err(death) => (self.died(&death.to_string()), death.to_string()),
                Ok(reply) => {
                    self.loaded = Some((worker, facts));
                    return Ok(reply);
                }
            };
            let Some(gpu) = facts.gpu else { return Err(error) };
            self.leave_gpu(format!("{gpu} failed: {cause}"));
        }
    }

    async fn take_loaded(&mut self) -> Result<(Worker, Facts)> {
        if let Some(loaded) = self.loaded.take_if(|(worker, _)| worker.is_running()) {
            return Ok(loaded);
        }
        loop {
            let mut worker = Worker::start(&self.launcher, self.priority, self.settings.device, None)?;
            match worker.ask(&Request::Load(self.settings.clone()), Bounds::GENEROUS).await {
                Ok(Reply::Loaded(facts)) => {
                    return Ok((worker, Facts { fallback: facts.fallback.or(self.fallback.clone()), ..facts }));
                }
                Ok(Reply::Failed(cause)) => return Err(self.refused(&cause)),
                Err(death) if self.settings.device == Device::Auto => {
                    self.leave_gpu(format!("Loading the model failed: {death}"))
                }
                Err(death) => return Err(self.died(&death.to_string())),
                Ok(_) => return Err(self.died("it spoke out of turn")),
            }
        }
    }

    fn leave_gpu(&mut self, cause: String) {
        tracing::warn!("{cause}. Going on with the CPU.");
        self.settings.device = Device::Cpu;
        self.fallback = Some(cause);
    }

    fn refused(&self, cause: &engine::Error) -> Error {
        match cause {
            engine::Error::NoDevice(cause) => {
                Error::new(Code::NoDevice, format!("The device cannot be used: {cause}."))
            }
            other => self.model.unusable(&other.to_string()).into(),
        }
    }

    fn died(&self, how: &str) -> Error {
        Error::new(Code::WorkerDied, format!("The worker that runs {} ended ({how}).", self.model.path.display()))
    }
}
