//! Embedding and reranking of texts that a caller brings.

use kindred_engine::{Overflow, Workload};
use kindred_models::{Model, Spec, default_embedder, default_reranker};
use kindred_store::{ModelId, Role};

use crate::models::spec_or_default;
use crate::types::{Device, ProfileOverrides};
use crate::worker::{Priority, Runner};
use crate::{Error, Host, Library, Result};

/// The bytes of text in one request, for each token that the contexts take at once. It is many batches' worth, so the
/// contexts seldom wait for the last of them.
const REQUEST_BYTES_A_TOKEN: usize = 512;

/// Which of the model's prefixes a text gets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Query,
    Document,
}

pub type TextVectors = kindred_engine::Embedding;

pub struct Embedder {
    runner: Runner,
    /// The model of a library that it is, if any.
    stored: Option<ModelId>,
    pub name: String,
    /// How much text a call should bring, where there is that much.
    pub request_bytes: usize,
}

pub struct Reranker {
    runner: Runner,
    pub request_bytes: usize,
}

impl Embedder {
    pub async fn embed(&mut self, texts: Vec<String>, purpose: Option<Purpose>) -> Result<Vec<TextVectors>> {
        let profile = &self.runner.model.profile;
        let prefix = purpose.map_or("", |purpose| {
            if purpose == Purpose::Query { &profile.query_prefix } else { &profile.document_prefix }
        });
        let texts = texts.into_iter().map(|text| [prefix, &text].concat()).collect();
        self.runner.embed(texts, Overflow::Truncate).await
    }
}

impl Reranker {
    pub async fn rerank(&mut self, query: &str, documents: Vec<String>) -> Result<Vec<f32>> {
        self.runner.rerank(query.to_owned(), documents).await
    }
}

impl Host {
    pub fn default_model() -> &'static str {
        &default_embedder().name
    }

    pub fn default_reranker() -> &'static str {
        &default_reranker().name
    }

    pub async fn embedder(&self, model: &str, overrides: &ProfileOverrides) -> Result<Embedder> {
        let spec = Spec::parse(model)?;
        let (runner, request_bytes) = self.load(self.embedding_model(&spec, overrides).await?).await?;
        Ok(Embedder { runner, stored: None, name: spec.name(), request_bytes })
    }

    pub fn on_cpu(&self) -> Self {
        Self { device: Some(Device::Cpu), ..self.clone() }
    }

    /// The default model, without downloading it.
    pub(crate) fn installed_default(&self) -> Result<Model> {
        let path = self.models.path(&Spec::Catalogue(default_embedder()));
        if !path.exists() {
            return Err(Error::new(
                "model-missing",
                format!("The model {} has not been downloaded yet.", Self::default_model()),
            ));
        }
        Ok(Model::inspect(&path, Some(default_embedder()))?)
    }

    pub async fn reranker(&self, model: &str) -> Result<Reranker> {
        let (runner, request_bytes) = self.load(self.fetch(&Spec::parse(model)?).await?.into_reranker()?).await?;
        Ok(Reranker { runner, request_bytes })
    }

    async fn load(&self, model: Model) -> Result<(Runner, usize)> {
        let mut runner = Runner::new(self, model, self.device.unwrap_or_default(), Workload::Bulk, Priority::Waited);
        let facts = runner.facts().await?;
        if let Some(cause) = facts.fallback {
            tracing::warn!("{cause}. Using the CPU.");
        }
        Ok((runner, facts.parallel_tokens as usize * REQUEST_BYTES_A_TOKEN))
    }
}

impl Library {
    /// The name of the model that the library is searched with.
    pub fn model_name(&self) -> Result<String> {
        Ok(spec_or_default(self.read(|library| Ok(library.model(Role::Current)?))?.as_ref()).name())
    }

    /// An embedder for the library's own model: `kept`, if that is still the one.
    pub async fn embedder(&self, kept: Option<Embedder>) -> Result<Embedder> {
        let current = self.read(|library| Ok(library.model(Role::Current)?))?;
        let stored = current.as_ref().map(|model| model.id);
        if let Some(kept) = kept.filter(|kept| kept.stored == stored) {
            return Ok(kept);
        }
        let model = current.map_or_else(|| self.host.installed_default(), |current| Ok(self.usable(current)?.model))?;
        let (runner, request_bytes) = Host { device: Some(self.device()?), ..self.host.clone() }.load(model).await?;
        Ok(Embedder { runner, stored, name: self.model_name()?, request_bytes })
    }
}
