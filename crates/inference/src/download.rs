//! Gets a model's file, and checks that it can do what it is wanted for.

use std::ops::ControlFlow;

use kindred_models::{Entry, Hub, Model, Spec};
use kindred_types::{Code, Download, Error, ModelTask, ProfileOverrides, Result};

use crate::Inference;

impl Inference {
    /// A model of the catalogue, without downloading it.
    pub fn installed(&self, entry: &'static Entry) -> Result<Model> {
        let path = self.folder.path(&Spec::Catalogue(entry));
        if !path.exists() {
            let kind = match entry.task {
                ModelTask::Embedding => "model",
                ModelTask::Reranking => "reranker",
                ModelTask::Answering => "answer model",
            };
            let name = &entry.name;
            let mut message = format!("The {kind} {name} has not been downloaded yet.");
            if entry.task != ModelTask::Embedding {
                message += &format!(" `kindred model get {name}` gets it.");
            }
            return Err(Error::new(Code::ModelMissing, message));
        }
        Ok(Model::inspect(&path, Some(entry))?)
    }

    /// Downloads and imports a model unless it is here. Dropping the future stops the download where it can resume.
    pub async fn fetch(&self, spec: &Spec) -> Result<Model> {
        let path = self.folder.path(spec);
        if matches!(spec, Spec::File(_)) && !path.exists() {
            return Err(Error::new(
                Code::ModelMissing,
                format!("The model {} is missing. Put it back, or choose another model.", path.display()),
            ));
        }
        if !path.exists() {
            let folder = self.folder.clone();
            let reporter = self.reporter.clone();
            let spec = spec.clone();
            let (caller, _waiting) = tokio::sync::oneshot::channel::<()>();
            let download = tokio::task::spawn_blocking(move || {
                let _shown = reporter.finally(|activity| activity.download = None);
                let mut progress = |done_bytes: u64, total_bytes: Option<u64>| {
                    reporter.report(|activity| {
                        activity.download = Some(Download { name: spec.name(), done_bytes, total_bytes })
                    });
                    if caller.is_closed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                };
                let _ = progress(0, spec.entry().map(|entry| entry.bytes));
                folder.fetch(&spec, &Hub::from_env(), &mut progress)
            });
            download.await??;
        }
        Ok(Model::inspect(&path, spec.entry())?)
    }

    pub async fn embedding_model(&self, spec: &Spec, overrides: &ProfileOverrides) -> Result<Model> {
        let mut model = self.fetch(spec).await?.into_embedder(overrides.pooling)?;
        model.prefixes_known |= overrides.query_prefix.is_some() || overrides.document_prefix.is_some();
        let profile = &mut model.profile;
        profile.query_prefix = overrides.query_prefix.clone().unwrap_or(profile.query_prefix.clone());
        profile.document_prefix = overrides.document_prefix.clone().unwrap_or(profile.document_prefix.clone());
        profile.token_limit = overrides.token_limit.unwrap_or(profile.token_limit);
        if profile.token_limit > model.max_tokens {
            return Err(model
                .unusable(&format!("it takes at most {} tokens. Choose a lower limit", model.max_tokens))
                .into());
        }
        Ok(model)
    }
}
