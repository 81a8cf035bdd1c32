//! What can go wrong in running a model. The caller adds the name of the model's file.

use serde::{Deserialize, Serialize};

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
