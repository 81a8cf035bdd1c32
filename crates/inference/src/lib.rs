//! The one owner of loaded models. Only this crate knows their prefixes and windows, and where their batches run.
//!
//! Every request has a [`Priority`], and dropping its future cancels it.

mod answers;
mod backend;
mod benchmark;
mod download;
mod first_model;
mod handles;
mod languages;
mod last_run;
mod library_models;
mod local;
mod pair_cache;
mod process;
mod queue;
mod rerankers;
mod service;
mod speedometer;
mod speeds;
mod spot_check;

pub use answers::Extraction;
pub use backend::Backend;
pub use benchmark::DeviceSpeed;
pub use handles::{Embedder, Purpose, REQUESTS_IN_FLIGHT, Reranker, pooled};
pub use languages::{Downloads, Foreign, Languages};
pub use last_run::LastRun;
pub use library_models::{LibraryModels, Usable, cost, overrides_of, spec_of, spec_or_default};
pub use queue::{Priority, Queue};
pub use rerankers::SearchReranker;
pub use service::Inference;
pub use speeds::Speeds;
