//! Reads what is new in one file through a worker, and decides what its end means for the file.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use kindred_bibliography::zotero;
use kindred_extract::{Event, Known, Mark, Problem, key_of};
use kindred_store::{Base, Document, Extraction, File, Provenance, Queue, Snapshot, Stamp};
use kindred_text::SPLITTER_VERSION;
use kindred_types::{Code, DocumentId, Result};
use kindred_worker::{Identity, ReadFault, ReaderWorker};
use tokio::sync::mpsc;

use crate::Indexer;
use crate::platform::is_online_only;
use crate::read::batch::{Batch, Outcome, Start, Step};
use crate::read::checkpoint::{Checkpoint, Prefix};
use crate::read::commit::known_content;
use crate::read::ingest::Ingest;
use crate::read::zotero_notes;
use crate::scan::catalogues;
use crate::stored::cause;

/// How many steps go into a batch.
const BATCH_STEPS: usize = 32;
/// A member with one of these is read again, since its file may have been half written, or the disk full.
const TRANSIENT_PROBLEMS: [Code; 2] = [Code::Unreadable, Code::Damaged];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Attempt {
    Queued(Queue),
    /// With a password, though the library may know its bytes.
    Unlocking,
}

/// What the library already has of a file's bytes.
enum Overlap {
    All,
    /// Its start, as far as the checkpoint of this document.
    Prefix(Base, Box<Checkpoint>, DocumentId, Document),
    /// Perhaps some of these members.
    Members(Base, Known),
    Nothing,
}

/// The last steps of a file, and how its reading ended.
type Ending = std::result::Result<(Vec<Step>, Outcome), ReadFault>;

pub fn stamp_of(path: &Path) -> Option<Stamp> {
    std::fs::metadata(path).map(|metadata| Stamp::from(&metadata)).ok()
}

fn is_evicted(path: &Path) -> bool {
    std::fs::metadata(path).is_ok_and(|metadata| is_online_only(&metadata))
}

/// Has the reader treat the file's secrets as the user wants, and hash it. What is read with its secrets must never
/// serve another file with the same bytes, nor one that starts like it, so that gets a hash of its own and no head.
pub async fn identify(reader: &mut ReaderWorker, file: &File) -> std::result::Result<Identity, ReadFault> {
    reader.options.reads_secrets = file.reads_secrets;
    let mut identity = reader.identify(&file.path).await?;
    if file.reads_secrets {
        identity.hash = blake3::keyed_hash(&identity.hash, b"with secrets").into();
        identity.head = None;
    }
    Ok(identity)
}

pub fn extraction_of(identity: &Identity) -> Extraction {
    Extraction {
        hash: identity.hash,
        reader: identity.reader.clone(),
        version: identity.version,
        ocr: None,
        unlocked: false,
    }
}

impl Indexer {
    /// Reads one file into batches, of which the last has its outcome.
    pub(crate) async fn read_file(
        &self,
        reader: &mut ReaderWorker,
        file: File,
        attempt: Attempt,
        batches: &mpsc::Sender<Batch>,
    ) -> Result<()> {
        let failed = |problem: Problem, keeps: bool| (Vec::new(), Outcome::Failed { cause: cause(problem), keeps });
        let (steps, outcome) = match self.send_batches(reader, &file, attempt, batches).await {
            Ok(last) => last,
            Err(ReadFault::Broken(error)) => return Err(error),
            Err(ReadFault::Died(problem)) if attempt == Attempt::Queued(Queue::First) => {
                tracing::warn!("{}: {problem} It will be tried once more, alone.", file.path.display());
                (Vec::new(), Outcome::RetryAlone)
            }
            Err(ReadFault::Died(problem)) => failed(problem, true),
            Err(ReadFault::Refused(problem)) => {
                let keeps = problem.code == Code::Unreadable || attempt == Attempt::Unlocking;
                failed(problem, keeps)
            }
        };
        // If nobody listens, the run has been stopped.
        batches.send(Batch::new(file, steps, Some(outcome))).await.ok();
        Ok(())
    }

    /// Sends all batches but the last, and returns what goes into that.
    async fn send_batches(
        &self,
        reader: &mut ReaderWorker,
        file: &File,
        attempt: Attempt,
        batches: &mpsc::Sender<Batch>,
    ) -> Ending {
        let path = &file.path;
        // An upgrade must not download it. One that the user has asked for has a problem, or is named.
        let is_asked_for = file.problem_code.is_some() || file.reads_secrets || attempt == Attempt::Unlocking;
        if file.content.is_some() && !is_asked_for && is_evicted(path) {
            return Ok((Vec::new(), Outcome::Evicted));
        }
        if path.ends_with(zotero::DATABASE)
            && let Some(zotero) = self.catalogues.get(path)
        {
            return self.read_zotero_notes(file, zotero);
        }
        let before = stamp_of(path);
        let identity = identify(reader, file).await?;
        let unlocked = attempt == Attempt::Unlocking;
        let mut extraction =
            Extraction { ocr: unlocked.then(|| "unlocked".to_owned()), unlocked, ..extraction_of(&identity) };
        let size = before.unwrap_or(file.stamp).size;
        let provenance =
            Provenance { size, head: identity.head, splitter: SPLITTER_VERSION, embeds_all: file.embeds_all };
        let overlap = self
            .database
            .read(|snapshot| overlap(snapshot, file, &extraction, &provenance))
            .map_err(ReadFault::Broken)?;

        let mut ingest = Ingest::new(file, key_of(&identity.hash));
        let mut prefix = (identity.head.is_some() && kindred_extract::may_grow(path)).then(Prefix::default);
        let mut has_text = false;
        let mut steps = match overlap {
            Overlap::All => return Ok((Vec::new(), Outcome::Known(extraction))),
            Overlap::Prefix(base, checkpoint, id, document)
                if let Some((verified, problem)) = Prefix::verify(reader, path, &checkpoint).await? =>
            {
                let passages = checkpoint.splitter_state.passages;
                let mut steps = vec![Step::Start(Start::Grown { base, document: id, passages })];
                ingest.resume(document, checkpoint.splitter_state);
                steps.extend(problem.into_iter().flat_map(|problem| ingest.push(problem)));
                prefix = Some(verified);
                has_text = true;
                steps
            }
            Overlap::Members(base, known) => {
                reader.read_changes(known);
                vec![Step::Start(Start::Members { extraction: extraction.clone(), base })]
            }
            Overlap::Prefix(..) | Overlap::Nothing => {
                reader.read_changes(Known::default());
                vec![Step::Start(Start::Whole(extraction.clone()))]
            }
        };

        let cancelled = Arc::new(AtomicBool::new(false));
        let problem = loop {
            match reader.next_event(path).await {
                Ok(Some(event)) => {
                    has_text |= matches!(event, Event::Part(_) | Event::Mark(Mark::Kept(_)));
                    steps.extend(prefix.as_mut().and_then(|prefix| prefix.note(&event, &ingest)));
                    steps.extend(ingest.push(event));
                }
                Ok(None) => break None,
                Err(ReadFault::Refused(problem))
                    if problem.code == Code::NeedsOcr || has_text && problem.code != Code::Unreadable =>
                {
                    break Some(cause(problem));
                }
                Err(fault) => return Err(fault),
            }
            if cancelled.load(Ordering::Relaxed) {
                return Ok((Vec::new(), Outcome::Cancelled));
            }
            if steps.len() >= BATCH_STEPS {
                let steps = std::mem::take(&mut steps);
                batches
                    .send(Batch { file: file.clone(), steps, outcome: None, cancelled: cancelled.clone() })
                    .await
                    .ok();
            }
        };
        steps.extend(ingest.finish());
        let problem = problem.or_else(|| self.catalogues.fault_of(path).map(cause));
        if stamp_of(path) != before {
            // The text may not be that of the bytes that were hashed, so no other file may share it.
            extraction.hash = blake3::keyed_hash(&extraction.hash, &file.id.0.to_le_bytes()).into();
        }
        Ok((steps, Outcome::Read { extraction, provenance, problem }))
    }

    fn read_zotero_notes(&self, file: &File, zotero: catalogues::Read) -> Ending {
        let zotero = match zotero {
            Ok(zotero) => zotero,
            Err(facts) => return Ok((Vec::new(), Outcome::Failed { cause: cause(facts), keeps: true })),
        };
        let extraction = zotero_notes::extraction(&zotero.notes);
        let known =
            self.database.read(|snapshot| known_content(snapshot, file, &extraction)).map_err(ReadFault::Broken)?;
        Ok(match known {
            Some(_) => (Vec::new(), Outcome::Known(extraction)),
            None => zotero_notes::steps(file, &zotero.notes, extraction),
        })
    }
}

fn overlap(snapshot: &Snapshot, file: &File, extraction: &Extraction, provenance: &Provenance) -> Result<Overlap> {
    if extraction.unlocked {
        return Ok(Overlap::Nothing);
    }
    if known_content(snapshot, file, extraction)?.is_some() {
        return Ok(Overlap::All);
    }
    let Some(base) = snapshot.base_for(file.id, extraction, provenance)? else { return Ok(Overlap::Nothing) };
    if let Some(checkpoint) = base.checkpoint.as_deref().and_then(|json| serde_json::from_str(json).ok())
        && let [id] = snapshot.documents_of(base.content)?[..]
        && let Some(document) = snapshot.document(id)?
    {
        return Ok(Overlap::Prefix(base, checkpoint, id, document));
    }
    let known = snapshot.branch_keys(base.content, &TRANSIENT_PROBLEMS)?;
    Ok(Overlap::Members(base, known.into_iter().collect()))
}
