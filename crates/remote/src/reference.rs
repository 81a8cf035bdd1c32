//! The local model, against which the vectors of servers are checked.

use std::sync::Arc;

use kindred_inference::{LibraryModels, Priority, Queue, Usable, spec_of};
use kindred_models::Model;
use kindred_store::dot;
use kindred_types::Result;
use kindred_types::engine::{Overflow, TokenCount};
use quick_cache::sync::Cache;

use crate::fault::Fault;

/// One model gives 0.9988 or more on other kernels, and in float32 for Q8_0. Another model gives far less, and so does
/// this one in four bits.
const LEAST_COSINE: f32 = 0.997;
/// More than there are probes.
const KEPT_PROBES: usize = 512;

/// It has a small worker of its own, so that no server waits for the local engine's long batches. Clones share that,
/// which starts when it is first needed and ends with the last of them. Texts come with their prefix.
#[derive(Clone)]
pub struct Reference {
    queue: Arc<Queue>,
    pub(crate) model: Model,
    pub(crate) name: String,
    pub(crate) dimensions: usize,
    probes: Arc<Cache<String, Vec<f32>>>,
}

impl Reference {
    pub fn new(models: &LibraryModels, Usable { stored, model }: Usable) -> Result<Self> {
        Ok(Self {
            queue: models.inference.checking_queue(&model, models.database.settings()?.device),
            model,
            name: spec_of(&stored.file.spec).name(),
            dimensions: stored.file.dimensions as usize,
            probes: Arc::new(Cache::new(KEPT_PROBES)),
        })
    }

    pub(crate) fn prefixed(&self, text: &str) -> String {
        [&self.model.profile.document_prefix, text].concat()
    }

    /// It goes before samples, since a request waits for it.
    pub(crate) async fn count(&self, texts: Vec<String>) -> Result<Vec<TokenCount>> {
        self.queue.count_tokens(Priority::Bulk, texts).await
    }

    pub(crate) async fn vector(&self, text: &str) -> Result<Vec<f32>> {
        let embeddings = self.queue.embed(Priority::Indexing, vec![text.to_owned()], Overflow::Windows).await?;
        Ok(embeddings.into_iter().flat_map(|embedding| embedding.vectors.concat()).collect())
    }

    /// Computed once for all servers.
    pub(crate) async fn probe_vector(&self, text: &str) -> Result<Vec<f32>> {
        self.probes.get_or_insert_async(text, self.vector(text)).await
    }

    pub(crate) fn foreign(&self) -> Fault {
        Fault::Foreign(self.name.clone())
    }
}

pub fn agree(local: &[f32], given: &[f32]) -> bool {
    local.len() == given.len() && dot(local, given) >= LEAST_COSINE
}
