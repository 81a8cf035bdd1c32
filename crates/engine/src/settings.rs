//! What the engine is asked for, and what it gives.

use std::path::PathBuf;

use kindred_models::{Device, Pooling};
use serde::{Deserialize, Serialize};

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
