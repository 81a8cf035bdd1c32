//! Runs a model through a worker. When a GPU fails, the work goes on on the CPU.

use kindred_engine::{self as engine, Embedding, Facts, Overflow, Settings, Workload};
use kindred_models::{Model, Pooling};

use super::process::{Bounds, Priority, Worker};
use super::protocol::{Reply, Request};
use crate::types::Device;
use crate::{Error, Host, Result};

pub struct Runner {
    host: Host,
    priority: Priority,
    settings: Settings,
    pub model: Model,
    /// Empty while a request is under way, so that one that is given up takes its worker with it.
    loaded: Option<(Worker, Facts)>,
    /// Why this runner has left the GPU.
    fallback: Option<String>,
}

impl Runner {
    /// Starts nothing yet.
    pub fn new(host: &Host, model: Model, device: Device, workload: Workload, priority: Priority) -> Self {
        let settings = Settings {
            model: model.path.clone(),
            pooling: match model.profile.pooling {
                Pooling::None => engine::Pooling::None,
                Pooling::Mean => engine::Pooling::Mean,
                Pooling::Cls => engine::Pooling::Cls,
                Pooling::Last => engine::Pooling::Last,
                Pooling::Rank => engine::Pooling::Rank,
            },
            token_limit: model.profile.token_limit,
            second_text_offset: model.second_text_offset,
            device: match device {
                Device::Auto => engine::Device::Auto,
                Device::Cpu => engine::Device::Cpu,
                Device::Gpu => engine::Device::Gpu,
            },
            workload,
        };
        Self { host: host.clone(), priority, settings, model, loaded: None, fallback: None }
    }

    /// Loads the model unless it is loaded, and tells how it runs.
    pub async fn facts(&mut self) -> Result<Facts> {
        let (worker, facts) = self.take_loaded().await?;
        self.loaded = Some((worker, facts.clone()));
        Ok(facts)
    }

    pub fn holds_gpu(&self) -> bool {
        self.loaded.as_ref().is_some_and(|(_, facts)| facts.gpu.is_some())
    }

    /// Ends the worker, which gives all its memory back. The next request starts another.
    pub fn rest(&mut self) {
        self.loaded = None;
    }

    pub async fn embed(&mut self, texts: Vec<String>, overflow: Overflow) -> Result<Vec<Embedding>> {
        match self.ask(Request::Embed { texts, overflow }).await? {
            Reply::Embeddings(embeddings) => Ok(embeddings),
            _ => Err(self.died("it spoke out of turn")),
        }
    }

    /// One vector for each text, from a model that pools.
    pub async fn vectors(&mut self, texts: Vec<String>, overflow: Overflow) -> Result<Vec<Vec<f32>>> {
        Ok(self.embed(texts, overflow).await?.into_iter().map(|embedding| embedding.vectors.concat()).collect())
    }

    pub async fn rerank(&mut self, query: String, documents: Vec<String>) -> Result<Vec<f32>> {
        match self.ask(Request::Rerank { query, documents }).await? {
            Reply::Scores(scores) => Ok(scores),
            _ => Err(self.died("it spoke out of turn")),
        }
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
            let device = if self.settings.device == engine::Device::Cpu { Device::Cpu } else { Device::Auto };
            let mut worker = Worker::start(&self.host, self.priority, device, None)?;
            match worker.ask(&Request::Load(self.settings.clone()), Bounds::GENEROUS).await {
                Ok(Reply::Loaded(facts)) => {
                    return Ok((worker, Facts { fallback: facts.fallback.or(self.fallback.clone()), ..facts }));
                }
                Ok(Reply::Failed(cause)) => return Err(self.refused(&cause)),
                Err(death) if self.settings.device == engine::Device::Auto => {
                    self.leave_gpu(format!("Loading the model failed: {death}"))
                }
                Err(death) => return Err(self.died(&death.to_string())),
                Ok(_) => return Err(self.died("it spoke out of turn")),
            }
        }
    }

    fn leave_gpu(&mut self, cause: String) {
        tracing::warn!("{cause}. Going on with the CPU.");
        self.settings.device = engine::Device::Cpu;
        self.fallback = Some(cause);
    }

    fn refused(&self, cause: &engine::Error) -> Error {
        match cause {
            engine::Error::NoDevice(cause) => Error::new("no-device", format!("The device cannot be used: {cause}.")),
            other => self.model.unusable(&other.to_string()).into(),
        }
    }

    fn died(&self, how: &str) -> Error {
        Error::new("worker-died", format!("The worker that runs {} ended ({how}).", self.model.path.display()))
    }
}
