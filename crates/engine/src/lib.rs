//! Embeds and reranks texts with llama.cpp. The only crate that links it.
//!
//! llama.cpp aborts the process on some bad models and lost devices, so the library runs this crate in a worker.

mod backend;
mod batch;
mod contexts;
mod counting;
mod engine;
mod error;
mod faults;
mod kernels;
mod placement;
mod plan;
mod settings;
mod tokens;
mod trial;
mod tuning;

pub use backend::{Build, Gpu, build, gpus};
pub use counting::{TokenCount, TokenCounter};
pub use engine::{Engine, Facts};
pub use error::Error;
pub use kindred_models::{Device, Pooling};
pub use placement::Placement;
pub use settings::{Embedding, Overflow, Settings, Workload};
pub use tuning::{Measurement, Timing};
