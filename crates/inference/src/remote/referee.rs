//! The local model, as the measure of what servers give.

use std::sync::Arc;

use kindred_engine::{Overflow, TokenCount};
use kindred_models::Model;
use kindred_store::dot;
use kindred_types::Result;
use quick_cache::sync::Cache;

use super::fault::Fault;
use crate::queue::Queue;
use crate::{LibraryModels, Priority, Usable, spec_of};

/// One model gives 0.9988 or more on other kernels, and in float32 for Q8_0. Another model gives far less, and so does
/// this one in four bits.
const LEAST_COSINE: f32 = 0.997;
/// More than there are probes.
const KEPT_PROBES: usize = 512;

/// It has a small worker of its own, so that no server waits for the local engine's long batches. Clones share that,
/// which starts when it is first needed and ends with the last of them. Texts come with their prefix.
#[derive(Clone)]
pub struct Referee {
    queue: Arc<Queue>,
    pub(super) model: Model,
    pub(super) name: String,
    pub(super) dimensions: usize,
    probes: Arc<Cache<String, Vec<f32>>>,
}

impl LibraryModels {
    pub fn referee(&self, Usable { stored, model }: Usable) -> Result<Referee> {
        Ok(Referee {
            queue: self.inference.checking_queue(&model, self.database.settings()?.device),
            model,
            name: spec_of(&stored.file.spec).name(),
            dimensions: stored.file.dimensions as usize,
            probes: Arc::new(Cache::new(KEPT_PROBES)),
        })
    }
}

impl Referee {
    pub(super) fn prefixed(&self, text: &str) -> String {
        [&self.model.profile.document_prefix, text].concat()
    }

    /// It goes before samples, since a request waits for it.
    pub(super) async fn count(&self, texts: Vec<String>) -> Result<Vec<TokenCount>> {
        self.queue.count_tokens(Priority::Bulk, texts).await
    }

    pub(super) async fn vector(&self, text: &str) -> Result<Vec<f32>> {
        let embeddings = self.queue.embed(Priority::Indexing, vec![text.to_owned()], Overflow::Windows).await?;
        Ok(embeddings.into_iter().flat_map(|embedding| embedding.vectors.concat()).collect())
    }

    /// Computed once for all servers.
    pub(super) async fn probe_vector(&self, text: &str) -> Result<Vec<f32>> {
        self.probes.get_or_insert_async(text, self.vector(text)).await
    }

    pub(super) fn foreign(&self) -> Fault {
        Fault::Foreign(self.name.clone())
    }
}

pub fn agree(local: &[f32], given: &[f32]) -> bool {
    local.len() == given.len() && dot(local, given) >= LEAST_COSINE
}
