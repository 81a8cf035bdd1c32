//! What the tasks that read files send to the one that stores them.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use kindred_extract::Key;
use kindred_store::{Base, Branch, Cause, Details, Document, File, NewPassage, Picture, Provenance, Reading};
use kindred_types::DocumentId;

/// A stretch of one file's reading.
pub struct Parcel {
    pub file: File,
    pub steps: Vec<Step>,
    /// Set on the file's last parcel.
    pub outcome: Option<Outcome>,
    /// Tells the reader that its steps are no longer stored, since the file or its draft has gone.
    pub in_vain: Arc<AtomicBool>,
}

impl Parcel {
    pub fn new(file: File, steps: Vec<Step>, outcome: Option<Outcome>) -> Self {
        Self { file, steps, outcome, in_vain: Arc::default() }
    }
}

pub enum Step {
    /// The first step of a new content.
    Begin(Reading),
    /// The first step for a file that grew: its document goes on after this many passages.
    Resume {
        base: Base,
        document: DocumentId,
        passages: u32,
    },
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
    /// `base` has the branches that were kept, and `problem` is why it was read only in part.
    Read {
        reading: Reading,
        provenance: Provenance,
        base: Option<Base>,
        problem: Option<Cause>,
    },
    /// The library already has these bytes.
    Known(Reading),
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
    /// Its parcels were in vain. If it is still queued, it is read again.
    GivenUp,
    RetryAlone,
}
