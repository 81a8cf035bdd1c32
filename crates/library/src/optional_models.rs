//! The models that a library lacks: its own, a reranker, and the answer model.

use kindred_inference::Languages;
use kindred_models::{Entry, Spec, answer_model};

use crate::offer::declined;
use crate::types::{MissingModel, ModelTask, OptionalModel};
use crate::{Code, Error, Library, Result};

impl Library {
    /// What `fetch_missing` would download, for a library that wants this model.
    pub(crate) fn missing_models(&self, wanted: &Spec) -> Result<Vec<MissingModel>> {
        let mut missing = Vec::new();
        let lacks_embedder = !self.host.models.path(wanted).exists();
        if lacks_embedder {
            let bytes = if let Spec::Catalogue(entry) = wanted { Some(entry.bytes) } else { None };
            missing.push(MissingModel { name: wanted.name(), bytes, reranker: false });
        }
        let languages = self.read(Languages::of)?;
        // The reranker for other languages is large, so it is no part of the first download.
        let is_due = languages == Languages::English || !lacks_embedder;
        if is_due && !self.has_any_reranker()? {
            let entry = self.models.best_reranker(languages)?;
            missing.push(MissingModel { name: entry.name.clone(), bytes: Some(entry.bytes), reranker: true });
        }
        Ok(missing)
    }

    /// Downloads what the overview names as missing, and nothing else that is large: the user agreed to that.
    pub async fn fetch_missing(&self) -> Result<()> {
        let languages = self.read(Languages::of)?;
        let missing = self.missing_models(&self.models.wanted_model()?)?;
        self.fetch_offered_model().await?;
        if missing.iter().any(|model| model.reranker) {
            self.models.fetch_reranker(languages).await?;
        }
        Ok(())
    }

    pub(crate) fn optional_models(&self) -> Result<Vec<OptionalModel>> {
        let mut wanted: Vec<(&'static Entry, &str)> = Vec::new();
        wanted.push((answer_model(), "It points at the words of a passage that answer a question in English."));
        // With no reranker at all, one is missing rather than optional.
        if self.has_any_reranker()? {
            let languages = self.models.languages_to_rerank()?;
            let reason = match languages {
                Languages::English => "It puts the right passage first more often than the reranker that is here.",
                Languages::Others => "It puts the right passage first more often in other languages than English.",
            };
            wanted.push((self.models.best_reranker(languages)?, reason));
        }
        let declined = self.read(declined)?;
        let describe = |(entry, reason): (&Entry, &str)| OptionalModel {
            name: entry.name.clone(),
            task: entry.task,
            reason: reason.to_owned(),
            licence: entry.licence.clone(),
            bytes: entry.bytes,
            declined: declined.contains(&entry.name),
        };
        Ok(wanted.into_iter().filter(|(entry, _)| !self.host.models.has(entry)).map(describe).collect())
    }

    /// Downloads the answer model, or the best reranker for the library and its searches, unless it is here.
    pub async fn fetch_optional_model(&self, task: ModelTask) -> Result<()> {
        match task {
            ModelTask::Answering => self.models.fetch_answer_model().await,
            ModelTask::Reranking => self.models.fetch_best_reranker(self.models.languages_to_rerank()?).await,
            ModelTask::Embedding => Err(Error::new(Code::Usage, "A library's own model is not optional.")),
        }
    }

    /// Whether no reranker is here for the library's languages, or for those of a search that this process has run.
    pub fn lacks_reranker(&self) -> Result<bool> {
        Ok(!self.models.has_reranker(self.models.languages_to_rerank()?)?)
    }

    /// Downloads a reranker if `lacks_reranker`. If that fails, one for English may do.
    pub async fn fetch_reranker(&self) -> Result<()> {
        match self.models.fetch_reranker(self.models.languages_to_rerank()?).await {
            Err(error) if self.has_any_reranker()? => {
                tracing::warn!("Only English is reranked. {error}");
                Ok(())
            }
            fetched => fetched,
        }
    }

    /// Every reranker reads English.
    fn has_any_reranker(&self) -> Result<bool> {
        self.models.has_reranker(Languages::English)
    }
}
