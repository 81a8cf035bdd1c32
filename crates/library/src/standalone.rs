//! Embedding and reranking of texts that a caller brings.

use std::sync::{Mutex, PoisonError};

use kindred_inference::{self as inference, Priority, RunInfo, spec_of, spec_or_default};
use kindred_models::{Entry, Model, Spec, catalogue, default_embedder, default_reranker};
use kindred_store::Role;

use crate::types::{Device, ProfileOverrides};
use crate::{Code, Error, Host, Library, Purpose, Result};

/// The bytes of text in one request, for each token that the contexts take at once. It is many batches' worth, so the
/// contexts seldom wait for the last of them.
const REQUEST_BYTES_A_TOKEN: usize = 512;

pub type TextVectors = inference::Embedding;

pub struct Embedder {
    model: inference::Embedder,
    pub name: String,
    /// The fewest dimensions that it was trained to be cut to, if it was.
    pub fewest_dimensions: Option<usize>,
    /// Is said when a prefix is first asked for.
    prefix_note: Mutex<Option<String>>,
    /// How much text a call should bring, where there is that much.
    pub request_bytes: usize,
}

pub struct Reranker {
    model: inference::Reranker,
    pub request_bytes: usize,
}

impl Embedder {
    pub async fn embed(&self, texts: Vec<String>, purpose: Option<Purpose>) -> Result<Vec<TextVectors>> {
        if purpose.is_some()
            && let Some(note) = self.prefix_note.lock().unwrap_or_else(PoisonError::into_inner).take()
        {
            tracing::warn!("{note}");
        }
        self.model.embed(texts, purpose).await
    }
}

impl Reranker {
    pub async fn rerank(&self, query: &str, documents: Vec<String>) -> Result<Vec<f32>> {
        self.model.scores(query, documents).await
    }
}

fn fewest_dimensions(spec: &Spec) -> Option<usize> {
    spec.entry()?.fewest_dimensions
}

fn request_bytes(info: &RunInfo) -> usize {
    info.parallel_tokens as usize * REQUEST_BYTES_A_TOKEN
}

/// A caller with no library has no other place to learn it.
fn warn_of_fallback(info: &RunInfo) {
    if let Some(cause) = &info.fallback {
        tracing::warn!("{cause}. Using the CPU.");
    }
}

impl Host {
    /// The model for texts that come with no model and no library. New libraries get a better one.
    pub fn default_model() -> &'static str {
        &default_embedder().name
    }

    pub fn default_reranker() -> &'static str {
        &default_reranker().name
    }

    pub fn on_cpu(&self) -> Self {
        Self { device: Some(Device::Cpu), ..self.clone() }
    }

    pub async fn embedder(&self, model: &str, overrides: &ProfileOverrides) -> Result<Embedder> {
        let (spec, inference) = (Spec::parse(model)?, self.inference());
        let model = inference.embedding_model(&spec, overrides).await?;
        let prefix_note = Mutex::new(model.prefix_note());
        let model = inference.own_embedder(model, Device::Auto, Priority::Bulk);
        let info = model.load().await.inspect(warn_of_fallback)?;
        let fewest_dimensions = fewest_dimensions(&spec);
        Ok(Embedder { model, name: spec.name(), fewest_dimensions, prefix_note, request_bytes: request_bytes(&info) })
    }

    pub async fn reranker(&self, model: &str) -> Result<Reranker> {
        let inference = self.inference();
        let model = inference.own_reranker(inference.fetch(&Spec::parse(model)?).await?.into_reranker()?, Device::Auto);
        let info = model.load().await.inspect(warn_of_fallback)?;
        Ok(Reranker { model, request_bytes: request_bytes(&info) })
    }
}

impl Library {
    /// The name of the model that the library is searched with, or else the default.
    pub fn model_name(&self) -> Result<String> {
        Ok(spec_or_default(self.read(|library| Ok(library.model(Role::Current)?))?.as_ref()).name())
    }

    /// An embedder for the library's own model. All of them share one worker, so keeping an earlier one gains nothing.
    /// A library with no model yet gives the default one, which is downloaded unless it is here.
    pub async fn embedder(&self, _kept: Option<Embedder>) -> Result<Embedder> {
        match self.models.current()? {
            Some(usable) => self.shared_embedder(&spec_of(&usable.stored.file.spec), usable.model).await,
            None => self.listed_embedder(default_embedder()).await,
        }
    }

    /// An embedder for the library's model or one of the catalogue, which is downloaded unless it is here. `None` for
    /// any other name: a caller that stores vectors must never get those of a model that it did not ask for.
    pub async fn embedder_named(&self, name: &str) -> Result<Option<Embedder>> {
        let own = spec_or_default(self.read(|library| Ok(library.model(Role::Current)?))?.as_ref());
        let listed = Entry::named(name).filter(|entry| !entry.reranker);
        let own_names = [own.name(), own.to_string()];
        let name = listed.map_or(name, |entry| &entry.name);
        if own_names.iter().any(|own| own.eq_ignore_ascii_case(name)) {
            // The library may have switched since.
            let embedder = self.embedder(None).await?;
            if embedder.name == own.name() {
                return Ok(Some(embedder));
            }
        }
        match listed {
            Some(entry) => self.listed_embedder(entry).await.map(Some),
            None => Ok(None),
        }
    }

    /// The names that `embedder_named` takes without a download, the library's own first.
    pub fn embedder_names(&self) -> Result<Vec<String>> {
        let own = self.model_name()?;
        let others = catalogue().iter().filter(|entry| !entry.reranker && entry.name != own);
        let others = others.filter(|entry| self.host.models.has(entry)).map(|entry| entry.name.clone());
        Ok([own.clone()].into_iter().chain(others).collect())
    }

    async fn listed_embedder(&self, entry: &'static Entry) -> Result<Embedder> {
        let model = self.models.inference.embedding_model(&Spec::Catalogue(entry), &Default::default()).await;
        // To a caller, a model that cannot be had is missing, whatever the cause.
        let model = model.map_err(|error| match self.host.models.has(entry) {
            true => error,
            false => Error { code: Code::ModelMissing, ..error },
        })?;
        self.shared_embedder(&Spec::Catalogue(entry), model).await
    }

    async fn shared_embedder(&self, spec: &Spec, model: Model) -> Result<Embedder> {
        let model = self.models.embedder(model, Priority::Bulk)?;
        let request_bytes = request_bytes(&model.load().await?);
        Ok(Embedder {
            model,
            name: spec.name(),
            fewest_dimensions: fewest_dimensions(spec),
            prefix_note: Mutex::default(),
            request_bytes,
        })
    }

    /// The reranker that searches use, which is downloaded unless it is here. Their work goes first.
    pub async fn reranker(&self) -> Result<Reranker> {
        self.host.get_model(Host::default_reranker()).await?;
        let model = self.models.reranker(Priority::Bulk)?;
        Ok(Reranker { request_bytes: request_bytes(&model.load().await?), model })
    }
}
