//! What the tasks that read files send to the one that stores them.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use kindred_extract::Key;
use kindred_store::{Base, Branch, Cause, Details, Document, Extraction, File, NewPassage, Picture, Provenance};
use kindred_types::DocumentId;

/// Some steps of reading one file, which are stored in one transaction.
pub struct Batch {
    pub file: File,
    pub steps: Vec<Step>,
    /// Set on the file's last batch.
    pub outcome: Option<Outcome>,
    /// Tells the reader that its steps are no longer stored, since the file or its draft has gone.
    pub cancelled: Arc<AtomicBool>,
}

impl Batch {
    pub fn new(file: File, steps: Vec<Step>, outcome: Option<Outcome>) -> Self {
        Self { file, steps, outcome, cancelled: Arc::default() }
    }
}

/// The three ways in which a file is read.
pub enum Start {
    /// Into a new content.
    Whole(Extraction),
    /// A file that has only grown. Its one document goes on after this many passages.
    Grown { base: Base, document: DocumentId, passages: u32 },
    /// A mailbox or an archive that has changed. Only its new members are read, and then merged into the base.
    Members { extraction: Extraction, base: Base },
}

pub enum Step {
    Start(Start),
    Document(Box<NewDocument>),
    /// A branch of the base stands here.
    Kept(Branch),
    Passage(Box<NewPassage>),
    /// Where a later reading can go on from, if anywhere.
    Checkpoint(Option<String>),
    /// Of the last document.
    Problem(Cause),
    /// Of the last document.
    Picture(Picture),
    /// How many passages of the last document get no vector because there are too many.
    WordsOnly(u32),
}

#[derive(Clone, Default)]
pub struct NewDocument {
    pub document: Document,
    pub details: Details,
    pub branch: Branch,
    /// Its place in the branch.
    pub position: u32,
    /// The hash of its own bytes.
    pub bytes: Option<Key>,
}

/// A `NewDocument` once it has an id.
#[derive(Clone, Copy)]
pub struct Stored {
    pub id: DocumentId,
    pub bytes: Option<Key>,
}

/// How reading a file ended.
pub enum Outcome {
    /// `problem` is why it was read only in part.
    Read {
        extraction: Extraction,
        provenance: Provenance,
        problem: Option<Cause>,
    },
    /// The library already has these bytes.
    Known(Extraction),
    /// OCR has read one document, which takes the place of this one.
    Recognised {
        scan: DocumentId,
        problem: Option<Cause>,
    },
    /// It has no text now. With `keeps`, the text that it had stays searchable.
    Failed {
        cause: Cause,
        keeps: bool,
    },
    /// It is only in the cloud by now, and keeps its text.
    Evicted,
    /// Its batches were not stored. If it is still queued, it is read again.
    Cancelled,
    RetryAlone,
}
