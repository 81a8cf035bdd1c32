//! The operations that hosts call. It wires the crates below together, holds no algorithm, and knows no host.
//!
//! The operations need tokio's multi-threaded runtime. Dropping one's future cancels it.

mod apps;
mod benchmark;
mod browsing;
mod citation;
mod collection;
mod connections;
mod conversation;
mod details;
mod doctor;
mod docx;
mod eval;
mod eval_passages;
mod excerpt;
mod export;
mod file_text;
mod finding;
mod found_sources;
mod headings;
mod host;
mod indexing;
mod library;
mod links;
mod model_choices;
mod note_links;
mod notes;
mod offer;
mod overview;
mod paths;
mod problems;
mod quote_export;
mod quoting;
mod reader;
mod recent;
mod redline;
mod searcher;
mod searches;
mod settings;
mod sources;
mod standalone;
mod upkeep;
mod vault;
mod whole_sentences;

pub use benchmark::Benchmark;
pub use doctor::Finding;
pub use eval::{Evaluation, Scores};
pub use eval_passages::{PassageEvaluation, PassageScores};
pub use excerpt::{Excerpt, Stretch};
pub use host::Host;
pub use kindred_error::{Code, Error, Result};
pub use kindred_inference::{DeviceSpeed, Purpose, to_unit_length};
pub use kindred_types as types;
pub use kindred_worker::{WORKER_COMMAND, serve as serve_worker};
pub use library::Library;
pub use standalone::{Embedder, Reranker, TextVectors};
