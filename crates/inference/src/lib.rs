//! The one owner of loaded models. Only this crate knows their prefixes and windows, and where their batches run.
//!
//! Every request has a [`Priority`], and dropping its future cancels it.

mod backend;
mod download;
mod handles;
mod library_models;
mod local;
mod queue;
mod service;

pub use backend::Backend;
pub use handles::{Embedder, Purpose, Reranker};
pub use kindred_engine::{Embedding, Facts};
pub use kindred_models::{Model, centroid, to_unit_length};
pub use library_models::{LibraryModels, QueryVector, Usable, cost, overrides_of, spec_of, spec_or_default};
pub use queue::Priority;
pub use service::Inference;
