//! The choices about running a model that every layer, from the window to the engine, speaks of.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// How the vectors of a text's tokens become the text's vector.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(export)]
pub enum Pooling {
    /// A vector for each token. A library cannot use it.
    None = 0,
    Mean = 1,
    Cls = 2,
    Last = 3,
    /// A reranker's score.
    #[ts(skip)]
    Rank = 4,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[ts(export)]
pub enum Device {
    /// The best real GPU if it proves right, and else the CPU.
    #[default]
    Auto,
    Cpu,
    /// Any GPU, even one in software, or an error.
    Gpu,
}
