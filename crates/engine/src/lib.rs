//! Embeds and reranks texts with llama.cpp. The only crate that links it.
//!
//! llama.cpp aborts the process on some bad models and lost devices, so the library runs this crate in a worker.

mod backend;
mod batch;
mod contexts;
mod counting;
mod engine;
mod error;
#[cfg_attr(not(feature = "faults"), path = "no_faults.rs")]
mod faults;
mod kernels;
mod placement;
mod plan;
mod settings;
mod tokens;
mod trial;
mod tuning;
mod words;

pub use backend::{Build, Gpu, build, gpus};
pub use counting::TokenCount;
pub use engine::{Engine, Facts};
pub use error::Error;
pub use placement::Placement;
pub use settings::{Embedding, Job, Output, Overflow, Settings, Workload};
pub use trial::LEAST_COSINE;
pub use tuning::{Measurement, Timing};
