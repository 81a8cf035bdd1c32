//! Gets models: the catalogue, downloads from Hugging Face, import to GGUF, and what a GGUF says about itself.

mod catalogue;
mod error;
mod family;
mod folder;
mod gguf;
mod hub;
mod import;
mod model;
mod spec;

pub use catalogue::{
    Entry, Suits, answer_model, catalogue, default_embedder, default_reranker, english_rerankers, for_english,
    for_other_languages, multilingual_reranker, proof_text,
};
pub use error::Error;
pub use folder::Folder;
pub use hub::{Hub, Progress};
pub use model::{Model, Profile, content_hash};
pub use spec::Spec;
