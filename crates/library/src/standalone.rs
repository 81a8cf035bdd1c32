//! Embedding and reranking of texts that a caller brings.

use kindred_inference::{Embedder, Priority, Reranker, spec_of, spec_or_default};
use kindred_models::{Entry, Spec, catalogue, default_embedder, default_reranker};
use kindred_store::Role;
use kindred_types::engine::RunInfo;
use kindred_types::{Device, ModelTask, ProfileOverrides};

use crate::{Code, Error, Host, Library, Purpose, Result};

/// Without a library there is no `status` to report that the GPU was given up, so it is logged.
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

    /// Loads a model. Where its texts will get a prefix, it warns if the prefix is in doubt.
    pub async fn embedder(
        &self,
        model: &str,
        overrides: &ProfileOverrides,
        purpose: Option<Purpose>,
    ) -> Result<Embedder> {
        let inference = self.inference();
        let model = inference.embedding_model(&Spec::parse(model)?, overrides).await?;
        if purpose.is_some()
            && let Some(note) = model.prefix_note()
        {
            tracing::warn!("{note}");
        }
        let embedder = inference.own_embedder(model, Device::Auto, Priority::Bulk);
        warn_of_fallback(&embedder.load().await?);
        Ok(embedder)
    }

    pub async fn reranker(&self, model: &str) -> Result<Reranker> {
        let inference = self.inference();
        let model = inference.fetch(&Spec::parse(model)?).await?.into_reranker()?;
        let reranker = inference.own_reranker(model, Device::Auto);
        warn_of_fallback(&reranker.load().await?);
        Ok(reranker)
    }
}

impl Library {
    /// The name of the model that the library is searched with, or else the default.
    pub fn model_name(&self) -> Result<String> {
        Ok(spec_or_default(self.read(|snapshot| Ok(snapshot.model(Role::Current)?))?.as_ref()).name())
    }

    /// An embedder for the library's own model. All of them share one worker.
    /// A library with no model yet gives the default one, which is downloaded unless it is here.
    pub async fn embedder(&self) -> Result<(Spec, Embedder)> {
        match self.models.current()? {
            Some(usable) => {
                Ok((spec_of(&usable.stored.file.spec), self.models.embedder(usable.model, Priority::Bulk)?))
            }
            None => self.listed_embedder(default_embedder()).await,
        }
    }

    /// An embedder for the library's model or one of the catalogue, which is downloaded unless it is here. `None` for
    /// any other name: a caller that stores vectors must never get those of a model that it did not ask for.
    pub async fn embedder_named(&self, name: &str) -> Result<Option<(Spec, Embedder)>> {
        let current = spec_or_default(self.read(|snapshot| Ok(snapshot.model(Role::Current)?))?.as_ref());
        let listed = Entry::named(name).filter(|entry| entry.task == ModelTask::Embedding);
        let current_names = [current.name(), current.to_string()];
        let name = listed.map_or(name, |entry| &entry.name);
        if current_names.iter().any(|known| known.eq_ignore_ascii_case(name)) {
            // The library may have switched since.
            let (spec, embedder) = self.embedder().await?;
            if spec.name() == current.name() {
                return Ok(Some((spec, embedder)));
            }
        }
        match listed {
            Some(entry) => self.listed_embedder(entry).await.map(Some),
            None => Ok(None),
        }
    }

    /// The names that `embedder_named` takes without a download, the library's own first.
    pub fn embedder_names(&self) -> Result<Vec<String>> {
        let current = self.model_name()?;
        let others = catalogue().iter().filter(|entry| entry.task == ModelTask::Embedding && entry.name != current);
        let others = others.filter(|entry| self.host.models.has(entry)).map(|entry| entry.name.clone());
        Ok([current.clone()].into_iter().chain(others).collect())
    }

    async fn listed_embedder(&self, entry: &'static Entry) -> Result<(Spec, Embedder)> {
        let model = self.models.inference.embedding_model(&Spec::Catalogue(entry), &Default::default()).await;
        // To a caller, a model that cannot be had is missing, whatever the cause.
        let model = model.map_err(|error| match self.host.models.has(entry) {
            true => error,
            false => Error { code: Code::ModelMissing, ..error },
        })?;
        Ok((Spec::Catalogue(entry), self.models.embedder(model, Priority::Bulk)?))
    }

    /// The default reranker, which is downloaded unless it is here. Searches that use it go first.
    pub async fn reranker(&self) -> Result<Reranker> {
        self.host.get_model(Host::default_reranker()).await?;
        self.models.default_reranker(Priority::Bulk)
    }
}
