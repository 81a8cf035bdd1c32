//! Embeds texts, reranks them and finds answers in them, with llama.cpp. The only crate that links it.
//!
//! llama.cpp aborts the process on some bad models and lost devices, so the library runs this crate in a worker.

mod answers;
mod backend;
mod batch;
mod contexts;
mod counting;
mod engine;
#[cfg_attr(not(feature = "faults"), path = "no_faults.rs")]
mod faults;
mod kernels;
mod placement;
mod plan;
mod tokens;
mod trial;
mod tuning;
mod words;

pub use backend::{build, gpus};
pub use engine::Engine;
pub use placement::with_engine;
