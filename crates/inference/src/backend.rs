//! Where a batch runs.

use kindred_engine::{Embedding, Facts, Overflow};
use kindred_error::Result;

/// Runs one model. Its texts already have their prefixes, and its vectors have length 1.
pub trait Backend: Send + 'static {
    /// Loads the model unless it is loaded, and tells how it runs.
    fn facts(&mut self) -> impl Future<Output = Result<Facts>> + Send;

    fn embed(&mut self, texts: Vec<String>, overflow: Overflow) -> impl Future<Output = Result<Vec<Embedding>>> + Send;

    fn rerank(&mut self, query: String, documents: Vec<String>) -> impl Future<Output = Result<Vec<f32>>> + Send;

    /// No request has come for a while, so it may give its memory back.
    fn idle(&mut self);
}
