//! Where a batch runs.

use kindred_types::engine::{AnswerWindow, Embedding, Overflow, RunInfo, TokenCount};
use kindred_types::{Code, Error, Result};

/// Runs one model. Its texts already have their prefixes, and its vectors have length 1.
pub trait Backend: Send + 'static {
    /// Loads the model unless it is loaded, and tells how it runs.
    fn load(&mut self) -> impl Future<Output = Result<RunInfo>> + Send;

    /// How it runs, if it can tell without waiting.
    fn loaded(&self) -> Option<RunInfo> {
        None
    }

    /// These texts will probably follow those of the next call to `embed`, so it may start on them meanwhile.
    fn announce(&mut self, _texts: &[String], _overflow: Overflow) {}

    fn embed(&mut self, texts: Vec<String>, overflow: Overflow) -> impl Future<Output = Result<Vec<Embedding>>> + Send;

    /// A logit for each document.
    fn rerank(&mut self, query: String, documents: Vec<String>) -> impl Future<Output = Result<Vec<f32>>> + Send;

    /// The windows of each text. Only a backend on this machine can.
    fn answer(
        &mut self,
        _question: String,
        _texts: Vec<String>,
    ) -> impl Future<Output = Result<Vec<Vec<AnswerWindow>>>> + Send {
        async { Err(Error::new(Code::Usage, "This backend finds no answers.")) }
    }

    /// Only a backend that has the model's tokenizer can.
    fn count_tokens(&mut self, _texts: Vec<String>) -> impl Future<Output = Result<Vec<TokenCount>>> + Send {
        async { Err(Error::new(Code::Usage, "This backend has no tokenizer.")) }
    }

    /// No request has come for a while, so it may give its memory back.
    fn idle(&mut self);
}
