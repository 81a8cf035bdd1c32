//! What reading a file gives, and what it may cost.

use kindred_types::part::Part;
use serde::{Deserialize, Serialize};

use crate::{Details, Mark, Picture, Problem};

/// One step of reading a file. A `Document` opens each document, the file's own first, and all that follows belongs to
/// it until the next one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Event {
    Document(Document),
    Part(Part),
    /// Why the open document, or some of it, has no text.
    Problem(Problem),
    /// The reader is alive, though it has no text to give: sent for each blank page or skipped entry.
    Progress,
    /// Sent only by `read_changes`.
    Mark(Mark),
    /// The words that OCR found in a picture of the open document, with their boxes.
    Picture(Picture),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// Its place inside the file, such as `reports/2024.zip/summary.pdf`. `None` for the file itself.
    pub member: Option<String>,
    /// The extension that a member has or would have, in lower case. Empty for the file itself.
    pub file_type: String,
    /// Taken from the content, never from the file's name.
    pub title: Option<String>,
    pub sender: Option<String>,
    /// When a mail, or the mail that carries this attachment, was sent, in seconds since 1970.
    pub sent: Option<i64>,
    #[serde(default)]
    pub details: Details,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub password: Option<String>,
    pub ocr: Ocr,
    /// How many scanned pages of a PDF may be read at once.
    pub ocr_pages_at_once: usize,
    pub max_file_bytes: u64,
    pub max_unpacked_bytes: u64,
    pub max_nesting: u32,
    /// Keys and passwords are read like any other text.
    pub reads_secrets: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ocr {
    /// Scans and pictures are reported as `needs-ocr`, to be read in a later pass.
    Later,
    /// OCR reads them, where there is an engine. No languages means all that it has.
    Now { languages: Vec<String> },
}

impl Default for Options {
    fn default() -> Self {
        Self {
            password: None,
            ocr: Ocr::Later,
            ocr_pages_at_once: 1,
            max_file_bytes: 4 << 30,
            max_unpacked_bytes: 2 << 30,
            max_nesting: 5,
            reads_secrets: false,
        }
    }
}
