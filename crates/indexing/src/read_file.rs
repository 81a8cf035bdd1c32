//! Reads one file through a worker, and decides what its end means for the file.

use kindred_error::Result;
use kindred_extract::{Code, Problem};
use kindred_store::{File, Queue, Reading, Stamp};
use kindred_worker::{ReadFault, ReaderWorker};
use tokio::sync::mpsc;

use crate::Indexer;
use crate::commit::{Outcome, Parcel, cause};
use crate::ingest::Ingest;

/// How many steps go into a parcel.
const PARCEL_STEPS: usize = 32;

impl Indexer {
    /// Reads one file into parcels, of which the last has its outcome.
    pub(crate) async fn read_file(
        &self,
        reader: &mut ReaderWorker,
        file: File,
        attempt: Attempt,
        parcels: &mpsc::Sender<Parcel>,
    ) -> Result<()> {
        let mut parcel = Parcel { file, reading: None, steps: Vec::new(), outcome: None };
        let failed =
            |problem: Problem, keeps: bool| Outcome::Failed { cause: cause(problem.code, &problem.message), keeps };
        parcel.outcome = Some(match self.fill(reader, &mut parcel, &attempt, parcels).await {
            Ok(outcome) => outcome,
            Err(ReadFault::Broken(error)) => return Err(error),
            Err(ReadFault::Died(problem)) if attempt == Attempt::Queued(Queue::First) => {
                tracing::warn!("{}: {problem} It will be tried once more, alone.", parcel.file.path.display());
                Outcome::RetryAlone
            }
            Err(ReadFault::Died(problem)) => failed(problem, true),
            Err(ReadFault::Refused(problem)) => {
                let keeps = problem.code == Code::Unreadable || !matches!(attempt, Attempt::Queued(_));
                failed(problem, keeps)
            }
        });
        // If nobody listens, the run has been stopped.
        parcels.send(parcel).await.ok();
        Ok(())
    }

    async fn fill(
        &self,
        reader: &mut ReaderWorker,
        parcel: &mut Parcel,
        attempt: &Attempt,
        parcels: &mpsc::Sender<Parcel>,
    ) -> std::result::Result<Outcome, ReadFault> {
        let path = parcel.file.path.clone();
        let stamp = || std::fs::metadata(&path).map(|metadata| Stamp::from(&metadata)).ok();
        let (before, identity) = (stamp(), reader.identify(&path).await?);
        let mut reading = Reading {
            hash: identity.hash,
            reader: identity.reader,
            version: identity.version,
            ocr: None,
            unlocked: reader.options.password.is_some(),
        };
        if let Attempt::Again { ocr } = attempt {
            reading.ocr = Some(ocr.clone());
        } else if let Some(known) =
            self.database.read(|library| Ok(library.known_content(&reading)?)).map_err(ReadFault::Broken)?
        {
            return Ok(Outcome::Known(known));
        }

        let (mut ingest, mut has_text) = (Ingest::new(parcel.file.stamp), false);
        let problem = loop {
            match reader.next_event(&path).await {
                Ok(Some(event)) => {
                    has_text |= matches!(event, kindred_extract::Event::Part(_));
                    parcel.steps.extend(ingest.push(event));
                }
                Ok(None) => break None,
                Err(ReadFault::Refused(problem))
                    if problem.code == Code::NeedsOcr || has_text && problem.code != Code::Unreadable =>
                {
                    break Some(problem);
                }
                Err(fault) => return Err(fault),
            }
            if parcel.steps.len() >= PARCEL_STEPS {
                let steps = std::mem::take(&mut parcel.steps);
                parcels
                    .send(Parcel { file: parcel.file.clone(), reading: Some(reading.clone()), steps, outcome: None })
                    .await
                    .ok();
            }
        };
        parcel.steps.extend(ingest.finish());
        if stamp() != before {
            // The text may not be that of the bytes that were hashed, so no other file may share it.
            reading.hash = blake3::keyed_hash(&reading.hash, &parcel.file.id.0.to_le_bytes()).into();
        }
        parcel.reading = Some(reading);
        Ok(Outcome::Read { problem: problem.map(|problem| cause(problem.code, &problem.message)) })
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Attempt {
    Queued(Queue),
    /// With OCR or a password, though the library may know its bytes.
    Again {
        ocr: String,
    },
}
