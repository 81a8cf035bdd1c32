//! Goes on with a file that has only grown from where its last reading ended.
//!
//! A checkpoint names a place by the parts before it and their hash, not by a byte. So it holds for any format and
//! encoding, and an edit anywhere before it is noticed. Parsing up to it costs a small share of what storing did.

use std::path::Path;

use kindred_extract::{Event, Known};
use kindred_worker::{ReadFault, ReaderWorker};
use serde::{Deserialize, Serialize};

use crate::read::batch::Step;
use crate::read::ingest::{Ingest, SplitterState};

/// The least text between two checkpoints. About twice this is cut and analysed again when a line is added.
const CHECKPOINT_BYTES: usize = 8 << 10;

#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    events: u64,
    hash: [u8; 32],
    #[serde(rename = "bookmark")]
    pub splitter_state: SplitterState,
}

/// The count and hash of the events of the file's own document so far.
#[derive(Default)]
pub struct Prefix {
    events: u64,
    hasher: blake3::Hasher,
    bytes_since_checkpoint: usize,
    /// A member has come, and only a file of one document is resumed.
    ended: bool,
}

impl Prefix {
    /// Notes an event before `ingest` gets it. A checkpoint falls before a part, because the last part may yet grow.
    pub fn note(&mut self, event: &Event, ingest: &Ingest) -> Option<Step> {
        if self.ended || matches!(event, Event::Mark(_)) {
            return (!std::mem::replace(&mut self.ended, true)).then_some(Step::Checkpoint(None));
        }
        let is_due = matches!(event, Event::Part(_)) && self.bytes_since_checkpoint >= CHECKPOINT_BYTES;
        let step = is_due.then(|| ingest.splitter_state()).flatten().map(|splitter_state| {
            self.bytes_since_checkpoint = 0;
            let checkpoint = Checkpoint { events: self.events, hash: self.hasher.finalize().into(), splitter_state };
            Step::Checkpoint(serde_json::to_string(&checkpoint).ok())
        });
        self.add(event);
        step
    }

    /// Reads up to a checkpoint. If all is as it was, returns the prefix and the last problem on the way.
    pub async fn verify(
        reader: &mut ReaderWorker,
        path: &Path,
        checkpoint: &Checkpoint,
    ) -> Result<Option<(Self, Option<Event>)>, ReadFault> {
        reader.read_changes(Known::default());
        let mut prefix = Self::default();
        let mut problem = None;
        while prefix.events < checkpoint.events {
            match reader.next_event(path).await {
                Ok(Some(event)) => {
                    prefix.add(&event);
                    problem = matches!(event, Event::Problem(_)).then_some(event).or(problem);
                }
                Ok(None) | Err(ReadFault::Refused(_)) => return Ok(None),
                Err(fault) => return Err(fault),
            }
        }
        prefix.bytes_since_checkpoint = 0;
        Ok((prefix.hasher.finalize() == checkpoint.hash).then_some((prefix, problem)))
    }

    fn add(&mut self, event: &Event) {
        match event {
            Event::Progress => return,
            Event::Part(part) => {
                self.hasher.update(format!("{:?}", (part.kind, &part.place, part.text.len())).as_bytes());
                self.hasher.update(part.text.as_bytes());
                self.bytes_since_checkpoint += part.text.len();
            }
            other => _ = self.hasher.update(format!("{other:?}").as_bytes()),
        }
        self.events += 1;
    }
}
