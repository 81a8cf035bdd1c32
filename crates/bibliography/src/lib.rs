//! Reads what Zotero, a BibTeX file or a file's own name says of a document. It writes to none of them.

pub mod bibtex;
mod file_name;
pub mod installed;
pub mod zotero;

use std::collections::HashMap;
use std::path::PathBuf;

pub use file_name::of_file_name;
use kindred_extract::Details;

/// What is said of one file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Record {
    pub title: Option<String>,
    /// The journal, conference or book that it is part of.
    pub venue: Option<String>,
    /// The user's notes and annotations.
    pub notes: Vec<String>,
    pub details: Details,
}

/// A Zotero note that stands alone, or the notes and annotations of an item that has no file here.
#[derive(Debug, Clone, PartialEq)]
pub struct Note {
    /// Zotero's, of the item.
    pub key: String,
    pub title: Option<String>,
    pub paragraphs: Vec<String>,
    pub details: Details,
}

#[derive(Debug, Default)]
pub struct Catalogue {
    pub notes: Vec<Note>,
    pub records: Vec<(PathBuf, Record)>,
    /// The folders of the attachments that are in Zotero's bin.
    pub binned: Vec<PathBuf>,
    /// Zotero's key of each file.
    pub keys: Vec<(PathBuf, String)>,
    /// By their keys, the group of each item that is not in the user's own library.
    pub groups: HashMap<String, i64>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("{0}")]
    Zotero(#[from] rusqlite::Error),
    #[error("{cause} on line {line}")]
    Bibtex { line: usize, cause: biblatex::ParseErrorKind },
    #[error("it has over {0} MiB")]
    TooLarge(u64),
}
