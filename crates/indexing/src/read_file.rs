//! Reads what is new in one file through a worker, and decides what its end means for the file.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use kindred_bibliography::zotero;
use kindred_extract::{Event, Known, Problem, key_of};
use kindred_store::{Base, Document, File, Provenance, Queue, Reading, Snapshot, Stamp};
use kindred_text::SPLITTER_VERSION;
use kindred_types::{Code, DocumentId, Result};
use kindred_worker::{Identity, ReadFault, ReaderWorker};
use tokio::sync::mpsc;

use crate::commit::{cause, known_content};
use crate::growth::{Checkpoint, Trail};
use crate::ingest::Ingest;
use crate::parcel::{Outcome, Parcel, Step};
use crate::platform::is_online_only;
use crate::{Indexer, zotero_notes};

/// How many steps go into a parcel.
const PARCEL_STEPS: usize = 32;
/// A member with one of these is read again, since its file may have been half written, or the disk full.
const PASSING_PROBLEMS: [Code; 2] = [Code::Unreadable, Code::Damaged];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Attempt {
    Queued(Queue),
    /// With a password, though the library may know its bytes.
    Unlocking,
}

/// What the library has of a file's bytes.
enum Stock {
    All,
    /// Its start, as far as the checkpoint of this document.
    Start(Base, Box<Checkpoint>, DocumentId, Document),
    /// Perhaps some of these branches.
    Branches(Base, Known),
    Nothing,
}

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

pub fn reading_of(identity: &Identity) -> Reading {
    Reading {
        hash: identity.hash,
        reader: identity.reader.clone(),
        version: identity.version,
        ocr: None,
        unlocked: false,
    }
}

impl Indexer {
    /// Reads one file into parcels, of which the last has its outcome.
    pub(crate) async fn read_file(
        &self,
        reader: &mut ReaderWorker,
        file: File,
        attempt: Attempt,
        parcels: &mpsc::Sender<Parcel>,
    ) -> Result<()> {
        let failed = |problem: Problem, keeps: bool| (Vec::new(), Outcome::Failed { cause: cause(problem), keeps });
        let (steps, outcome) = match self.fill(reader, &file, attempt, parcels).await {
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
        parcels.send(Parcel::new(file, steps, Some(outcome))).await.ok();
        Ok(())
    }

    /// Sends all parcels but the last, and returns what goes into that.
    async fn fill(
        &self,
        reader: &mut ReaderWorker,
        file: &File,
        attempt: Attempt,
        parcels: &mpsc::Sender<Parcel>,
    ) -> std::result::Result<(Vec<Step>, Outcome), ReadFault> {
        let path = &file.path;
        // An upgrade must not download it. One that the user has asked for has a problem, or is named.
        let is_asked_for = file.problem_code.is_some() || file.reads_secrets || attempt == Attempt::Unlocking;
        if file.content.is_some() && !is_asked_for && is_evicted(path) {
            return Ok((Vec::new(), Outcome::Evicted));
        }
        if let Some(read) = path.ends_with(zotero::DATABASE).then(|| self.catalogues.get(path)).flatten() {
            let zotero = match read {
                Ok(zotero) => zotero,
                Err(facts) => return Ok((Vec::new(), Outcome::Failed { cause: cause(facts), keeps: true })),
            };
            let reading = zotero_notes::reading(&zotero.notes);
            let known =
                self.database.read(|library| known_content(library, file, &reading)).map_err(ReadFault::Broken)?;
            return Ok(match known {
                Some(_) => (Vec::new(), Outcome::Known(reading)),
                None => zotero_notes::steps(file, &zotero.notes, reading),
            });
        }
        let (before, identity) = (stamp_of(path), identify(reader, file).await?);
        let unlocked = attempt == Attempt::Unlocking;
        let mut reading = Reading { ocr: unlocked.then(|| "unlocked".to_owned()), unlocked, ..reading_of(&identity) };
        let size = before.unwrap_or(file.stamp).size;
        let provenance =
            Provenance { size, head: identity.head, splitter: SPLITTER_VERSION, embeds_all: file.embeds_all };
        let stock =
            self.database.read(|library| stock(library, file, &reading, &provenance)).map_err(ReadFault::Broken)?;

        let mut ingest = Ingest::new(file, key_of(&identity.hash));
        let mut trail = (identity.head.is_some() && kindred_extract::may_grow(path)).then(Trail::default);
        let (mut steps, mut keeps_from, mut has_text) = (vec![Step::Begin(reading.clone())], None, false);
        reader.read_changes(Known::default());
        match stock {
            Stock::All => return Ok((Vec::new(), Outcome::Known(reading))),
            Stock::Start(base, checkpoint, id, document) => match Trail::retrace(reader, path, &checkpoint).await? {
                Some((retraced, problem)) => {
                    steps = vec![Step::Resume { base, document: id, passages: checkpoint.bookmark.passages }];
                    ingest.resume(document, checkpoint.bookmark);
                    steps.extend(problem.into_iter().flat_map(|problem| ingest.push(problem)));
                    (trail, has_text) = (Some(retraced), true);
                }
                None => reader.read_changes(Known::default()),
            },
            Stock::Branches(base, known) => {
                reader.read_changes(known);
                keeps_from = Some(base);
            }
            Stock::Nothing => {}
        }

        let in_vain = Arc::new(AtomicBool::new(false));
        let problem = loop {
            match reader.next_event(path).await {
                Ok(Some(event)) => {
                    has_text |= matches!(event, Event::Part(_) | Event::Mark(kindred_extract::Mark::Kept(_)));
                    steps.extend(trail.as_mut().and_then(|trail| trail.note(&event, &ingest)));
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
            if in_vain.load(Ordering::Relaxed) {
                return Ok((Vec::new(), Outcome::GivenUp));
            }
            if steps.len() >= PARCEL_STEPS {
                let steps = std::mem::take(&mut steps);
                parcels.send(Parcel { file: file.clone(), steps, outcome: None, in_vain: in_vain.clone() }).await.ok();
            }
        };
        steps.extend(ingest.finish());
        let problem = problem.or_else(|| self.catalogues.fault_of(path).map(cause));
        if stamp_of(path) != before {
            // The text may not be that of the bytes that were hashed, so no other file may share it.
            reading.hash = blake3::keyed_hash(&reading.hash, &file.id.0.to_le_bytes()).into();
        }
        Ok((steps, Outcome::Read { reading, provenance, base: keeps_from, problem }))
    }
}

fn stock(library: &Snapshot, file: &File, reading: &Reading, provenance: &Provenance) -> Result<Stock> {
    if reading.unlocked {
        return Ok(Stock::Nothing);
    }
    if known_content(library, file, reading)?.is_some() {
        return Ok(Stock::All);
    }
    let Some(base) = library.base_for(file.id, reading, provenance)? else { return Ok(Stock::Nothing) };
    if let Some(checkpoint) = base.checkpoint.as_deref().and_then(|json| serde_json::from_str(json).ok())
        && let [id] = library.documents_of(base.content)?[..]
        && let Some(document) = library.document(id)?
    {
        return Ok(Stock::Start(base, checkpoint, id, document));
    }
    let known = library.branch_keys(base.content, &PASSING_PROBLEMS)?;
    Ok(Stock::Branches(base, known.into_iter().collect()))
}
