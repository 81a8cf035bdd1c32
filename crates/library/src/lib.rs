//! The operations that hosts call. It wires the crates below together, holds no algorithm, and knows no host.
//!
//! The operations need tokio's multi-threaded runtime. Dropping one's future cancels it.

mod allocator;
mod benchmark;
mod browsing;
mod connections;
mod details;
mod doctor;
mod exports;
mod file_text;
mod finding;
mod found_sources;
mod host;
mod indexing;
mod interruption;
mod library;
mod model_choices;
mod offer;
mod optional_models;
mod overview;
mod paths;
mod problems;
mod reader;
mod recent;
mod remotes;
mod searches;
mod settings;
mod sources;
mod standalone;
mod tags;
mod upkeep;
mod view;

pub use allocator::{release_large_blocks_when_freed, share_heaps_between_threads};
pub use benchmark::Benchmark;
pub use doctor::Finding;
pub use exports::ExportCounts;
pub use host::Host;
pub use interruption::{CtrlC, clean_up_when_interrupted};
pub use kindred_eval::{JudgedDocuments, JudgedPassages, write_features};
pub use kindred_extract::page_unit;
pub use kindred_inference::{DeviceSpeed, Embedder, Purpose, REQUESTS_IN_FLIGHT};
pub use kindred_models::Spec;
pub use kindred_quotes::export_name;
pub use kindred_reader::Excerpt;
pub use kindred_remote::plain_http_warning;
pub use kindred_search::Stages;
pub use kindred_store::Bounds;
pub use kindred_types as types;
pub use kindred_types::{Code, Error, Result, to_unit_length};
pub use library::Library;
pub use sources::{Removal, Sharing, WorkChoice};
pub use upkeep::DamagedFile;
