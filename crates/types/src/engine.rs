//! What the engine is asked for, and what it gives. They are here so that its callers need not link llama.cpp.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Device, Pooling};

/// The least cosine of a GPU's output with the CPU's. Rounding on the two sides costs up to 0.001.
pub const LEAST_COSINE: f32 = 0.99;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub model: PathBuf,
    pub pooling: Pooling,
    /// The most tokens of one text, its special tokens included.
    pub token_limit: u32,
    /// What to add to the ids of a pair's second text, in a cross-encoder with a doubled vocabulary.
    pub second_text_offset: u32,
    pub device: Device,
    pub workload: Workload,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Workload {
    /// Many texts: the most tokens a second.
    Bulk,
    /// A search's best passages: the soonest answer, from all cores or a small part of a GPU's memory.
    Reranking,
    /// A few texts at a time: the soonest answer, in little memory.
    Queries,
}

/// What becomes of a text past the token limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Overflow {
    /// It keeps its start and the closing special token.
    Truncate,
    /// It is embedded in windows of equal length, whose vectors are averaged.
    Windows,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Embedding {
    /// Each of length 1: one for the text, or with no pooling one for each token.
    pub vectors: Vec<Vec<f32>>,
    pub tokens: u32,
    pub truncated: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Job {
    /// One embedding for each text, in order. No text's result depends on the others, or on what ran before.
    Embed {
        texts: Vec<String>,
        overflow: Overflow,
    },
    /// How well each document answers the query, as a logit.
    Rerank {
        query: String,
        documents: Vec<String>,
    },
    /// Where in each text the answer may start and end.
    Answer {
        question: String,
        texts: Vec<String>,
    },
    CountTokens(Vec<String>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Output {
    /// With the time that the device took.
    Embeddings(Vec<Embedding>, Duration),
    Logits(Vec<f32>),
    /// The windows of each text. They overlap, and a text of white space has none.
    Answers(Vec<Vec<AnswerWindow>>),
    TokenCounts(Vec<TokenCount>),
}

/// What an answer model gives for as much of a text as it reads at once.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AnswerWindow {
    /// The sum of the first token's two logits, which stands for "the answer is not here".
    pub no_answer: f32,
    /// The text's tokens, without the question's.
    pub tokens: Vec<TokenLogits>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TokenLogits {
    /// Its place in the text. It is empty for a token that is only a space.
    pub bytes: Range<usize>,
    /// For the answer starting at this token.
    pub start: f32,
    pub end: f32,
}

/// What the caller knows or wants beyond the settings.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// The quickest plans that a benchmark has found for this model, by the name of the GPU.
    pub tuned: HashMap<String, Timing>,
    /// A GPU gets the smallest plan, as after it has run out of memory.
    pub frugal: bool,
    /// The GPU to take in place of the best.
    pub gpu: Option<Gpu>,
    /// Times the device: the CPU with its one plan, and a GPU with every plan.
    pub benchmark: bool,
}

/// Where and how a model was loaded.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunInfo {
    /// The GPU that holds all layers. `None` on the CPU.
    pub gpu: Option<String>,
    /// Whether that GPU is an integrated one, beside which the CPU is worth a share of the work.
    pub integrated: bool,
    /// Why a GPU that is there is not used.
    pub fallback: Option<String>,
    pub dimensions: u32,
    /// The tokens that all contexts take at once. A request should hold several times as many.
    pub parallel_tokens: u32,
    /// The CPU's threads that compute.
    pub threads: u32,
}

/// A text's length, and where other programs' tokens for it may differ from Kindred's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TokenCount {
    pub tokens: u32,
    /// It spells a special token such as `[SEP]`, which to Kindred stays text.
    pub special: bool,
    /// llama.cpp's tokenizer gives other tokens than the model's own.
    pub disputed: bool,
}

/// How one device did with one model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    pub best: Timing,
    /// Every plan that was timed.
    pub timings: Vec<Timing>,
    /// Against the CPU's vectors, over all that was timed.
    pub least_cosine: f32,
    /// The GPU's memory that the model takes with the best plan, where the driver tells.
    pub gpu_bytes: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timing {
    pub contexts: u32,
    pub batch_tokens: u32,
    pub tokens_per_second: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gpu {
    pub name: String,
    pub free_bytes: u64,
    pub software: bool,
    /// It shares the CPU's memory, and is about as quick as the CPU.
    pub integrated: bool,
    /// Its place in ggml's list of devices.
    pub index: usize,
}

/// What this build of llama.cpp has.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build {
    pub gpu_backends: Vec<String>,
    pub cpu_variants: bool,
    pub edited: bool,
    /// The instruction set of Kindred's CPU kernels. `None` where llama.cpp's own run.
    pub kernels: Option<String>,
}

/// What can go wrong in running a model. The caller adds the name of the model's file.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum Error {
    #[error("{0}")]
    NoDevice(String),
    #[error("llama.cpp cannot load it; it is damaged, too large for memory, or of an unknown architecture")]
    Load,
    #[error("there is not enough memory for its context")]
    Context,
    #[error("its tokenizer failed: {0}")]
    Tokenizer(String),
    #[error("llama.cpp failed to compute a batch")]
    Compute,
    #[error("it gives NaN or zeros in place of numbers")]
    NotNumbers,
    #[error("it gives other numbers than on the CPU")]
    Disagrees,
}
