//! Reads a file into parts of text, each with its place. Knows nothing of models or SQLite.

mod event;

pub use event::*;
