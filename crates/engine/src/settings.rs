//! What the engine is asked for, and what it gives.

use std::path::PathBuf;
use std::time::Duration;

use kindred_types::{Device, Pooling};
use serde::{Deserialize, Serialize};

use crate::TokenCount;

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
    /// How well each document answers the query, from 0 to 1.
    Rerank {
        query: String,
        documents: Vec<String>,
    },
    CountTokens(Vec<String>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Output {
    /// With the time that the device took.
    Embeddings(Vec<Embedding>, Duration),
    Scores(Vec<f32>),
    TokenCounts(Vec<TokenCount>),
}
