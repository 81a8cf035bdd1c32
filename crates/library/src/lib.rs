//! The application: sources, indexing, search and the worker processes. It knows no host.
//!
//! Each module adds its operations to [`Library`]. They need tokio's multi-threaded runtime.

mod collection;
mod connections;
mod doctor;
mod error;
mod eval;
mod export;
mod file_text;
mod indexing;
mod library;
mod likeness;
mod model_choices;
mod models;
mod overview;
mod paths;
mod platform;
mod problems;
mod reader;
mod recent;
mod search;
mod settings;
mod sources;
mod standalone;
mod stretch;
mod text;
pub mod types;
mod upkeep;
mod worker;

pub use doctor::Finding;
pub use error::{Error, Result};
pub use eval::{Evaluation, Scores};
pub use library::{Host, Library};
pub use standalone::{Embedder, Purpose, Reranker, TextVectors};
pub use stretch::Stretch;
pub use worker::{WORKER_COMMAND, serve as serve_worker};
