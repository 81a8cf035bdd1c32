//! What callers hold of a loaded model.

use std::sync::Arc;

use futures_util::{StreamExt, TryStreamExt, stream};
use kindred_models::Model;
use kindred_store::dot;
use kindred_types::Result;
use kindred_types::engine::{AnswerWindow, Embedding, Overflow, RunInfo};

use crate::queue::{Priority, Queue};

/// A bulk request queues in pieces, a few at a time, so that it holds up no other caller for long and one that leaves
/// has cost little more. This is a piece's bytes for each token that the backend takes at once.
const PIECE_BYTES_A_TOKEN: usize = 64;
/// The same for the reranker and the answer model, whose one worker also serves searches. It is about four batches.
const PAIRS_PIECE_BYTES_A_TOKEN: usize = 16;
/// A GPU has a request to compute, one that is being tokenised, and one that takes the place of the first at once.
pub const REQUESTS_IN_FLIGHT: usize = 3;

/// Queries, and passages that answer none of them.
const UNRELATED: [[&str; 2]; 2] = [
    ["who wrote the opera", "boiling an egg"],
    ["The glacier retreated during the warm summer.", "Please send the invoice to our accounts office."],
];

/// Which of the model's prefixes a text gets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Query,
    Document,
}

#[derive(Clone)]
pub(crate) struct Handle {
    pub queue: Arc<Queue>,
    pub priority: Priority,
    /// Other callers may be waiting in the same queue.
    pub shared: bool,
}

#[derive(Clone)]
pub struct Embedder {
    pub(crate) handle: Handle,
    pub(crate) model: Model,
}

#[derive(Clone)]
pub struct Reranker(pub(crate) Handle);

pub(crate) struct AnswerModel(pub Handle);

impl Handle {
    async fn pieces(&self, texts: Vec<String>, bytes_a_token: usize) -> Result<Vec<Vec<String>>> {
        if !self.shared || self.priority < Priority::Bulk {
            return Ok(vec![texts]);
        }
        let most = self.queue.load(self.priority).await?.parallel_tokens as usize * bytes_a_token;
        let mut texts = texts.into_iter();
        let piece = || {
            let mut piece = Vec::new();
            let mut bytes = 0;
            while bytes < most
                && let Some(text) = texts.next()
            {
                // Even an empty text costs its special tokens.
                bytes += text.len() + 16;
                piece.push(text);
            }
            (!piece.is_empty()).then_some(piece)
        };
        Ok(std::iter::from_fn(piece).collect())
    }
}

impl Embedder {
    /// Loads the model unless it is loaded, and tells how it runs.
    pub async fn load(&self) -> Result<RunInfo> {
        self.handle.queue.load(self.handle.priority).await
    }

    /// A text past the model's limit keeps its start. With no purpose it gets no prefix.
    pub async fn embed(&self, texts: Vec<String>, purpose: Option<Purpose>) -> Result<Vec<Embedding>> {
        self.run(texts, purpose, Overflow::Truncate).await
    }

    pub async fn query(&self, text: &str) -> Result<Vec<f32>> {
        Ok(pooled(self.embed(vec![text.to_owned()], Some(Purpose::Query)).await?).concat())
    }

    /// One vector for each passage, as a library keeps them. One past the model's limit is embedded in windows.
    pub async fn passages(&self, texts: Vec<String>) -> Result<Vec<Vec<f32>>> {
        self.run(texts, Some(Purpose::Document), Overflow::Windows).await.map(pooled)
    }

    /// The cosine that it gives a query and a passage with nothing in common: about 0 for some models, and 0.7 for
    /// others.
    pub async fn unrelated(&self) -> Result<f32> {
        let [queries, passages] = UNRELATED.map(|texts| texts.map(str::to_owned).to_vec());
        let (queries, passages) = tokio::try_join!(self.embed(queries, Some(Purpose::Query)), self.passages(passages))?;
        let cosines =
            Vec::from_iter(pooled(queries).iter().flat_map(|query| passages.iter().map(|passage| dot(query, passage))));
        Ok(cosines.iter().sum::<f32>() / cosines.len() as f32)
    }

    /// Proves that the model embeds a plain word, and returns its number of dimensions.
    pub async fn probe(&self) -> Result<u32> {
        Ok(pooled(self.embed(vec!["test".to_owned()], None).await?).concat().len() as u32)
    }

    async fn run(
        &self,
        mut texts: Vec<String>,
        purpose: Option<Purpose>,
        overflow: Overflow,
    ) -> Result<Vec<Embedding>> {
        let prefix = match purpose {
            None => "",
            Some(Purpose::Query) => &self.model.profile.query_prefix,
            Some(Purpose::Document) => &self.model.profile.document_prefix,
        };
        texts.iter_mut().for_each(|text| text.insert_str(0, prefix));
        let Handle { queue, priority, .. } = &self.handle;
        let pieces = self.handle.pieces(texts, PIECE_BYTES_A_TOKEN).await?;
        // The CPU gains nothing from working ahead, and other callers would wait longer.
        let is_on_gpu = pieces.len() > 1 && self.load().await?.gpu.is_some();
        let requests = Vec::from_iter(pieces.into_iter().map(|piece| queue.embed(*priority, piece, overflow)));
        stream::iter(requests).buffered(if is_on_gpu { REQUESTS_IN_FLIGHT } else { 1 }).try_concat().await
    }
}

impl Reranker {
    /// Loads the model unless it is loaded, and tells how it runs.
    pub async fn load(&self) -> Result<RunInfo> {
        self.0.queue.load(self.0.priority).await
    }

    /// How well each document answers the query, from 0 to 1.
    pub async fn scores(&self, query: &str, documents: Vec<String>) -> Result<Vec<f32>> {
        Ok(self.logits(query, documents).await?.into_iter().map(|logit| 1.0 / (1.0 + (-logit).exp())).collect())
    }

    /// On the model's own scale.
    pub(crate) async fn logits(&self, query: &str, documents: Vec<String>) -> Result<Vec<f32>> {
        let mut logits = Vec::with_capacity(documents.len());
        for piece in self.0.pieces(documents, PAIRS_PIECE_BYTES_A_TOKEN).await? {
            logits.extend(self.0.queue.rerank(self.0.priority, query.to_owned(), piece).await?);
        }
        Ok(logits)
    }
}

impl AnswerModel {
    pub async fn load(&self) -> Result<RunInfo> {
        self.0.queue.load(self.0.priority).await
    }

    /// The windows of each text.
    pub async fn read(&self, question: &str, texts: Vec<String>) -> Result<Vec<Vec<AnswerWindow>>> {
        let mut windows = Vec::with_capacity(texts.len());
        for piece in self.0.pieces(texts, PAIRS_PIECE_BYTES_A_TOKEN).await? {
            windows.extend(self.0.queue.answer(self.0.priority, question.to_owned(), piece).await?);
        }
        Ok(windows)
    }
}

/// One vector for each text, from a model that pools.
pub fn pooled(embeddings: Vec<Embedding>) -> Vec<Vec<f32>> {
    embeddings.into_iter().map(|embedding| embedding.vectors.concat()).collect()
}
