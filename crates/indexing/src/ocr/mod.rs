//! The fourth stage: OCR reads the documents that need it. Each replaces its old self as soon as it is read, so a kill
//! or a change to its mailbox loses nothing, and the other members are not read at all.

mod replacements;

use std::sync::{Mutex, PoisonError};

use futures_util::future::try_join_all;
use kindred_extract::{Ocr, Recognition};
use kindred_store::{Cause, Extraction, File, Queue};
use kindred_types as types;
use kindred_types::paths::name_of;
use kindred_types::{Code, FileId, Result, Settings};
use kindred_worker::{Priority, ReadFault, ReaderWorker};
use tokio::task::block_in_place;

use crate::Indexer;
use crate::lock::Work;
use crate::ocr::replacements::{Replacement, Replacements};
use crate::read::TRANSACTION_STEPS;
use crate::read::batch::{Batch, Outcome};
use crate::read::commit::Drafts;
use crate::read::file::{extraction_of, identify, stamp_of};
use crate::stored::cause;

/// A Tesseract takes about 200 MB for a page. More of them would crowd a laptop's memory.
const MAX_CORES: usize = 8;

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(MAX_CORES)
}

/// The files of one run, which its readers take in turn.
struct Backlog {
    waiting: std::vec::IntoIter<File>,
    progress: types::Reading,
}

impl Indexer {
    /// Reads the scans and pictures that OCR has not read in its present languages.
    pub(crate) async fn read_scans(&self) -> Result<()> {
        self.discard_abandoned(Work::Ocr)?;
        self.discard_abandoned(Work::Unlocking)?;
        let waiting = |languages: &str| self.database.read(|snapshot| Ok(snapshot.files_with_scans(languages)?));
        if waiting("")?.is_empty() {
            return Ok(());
        }
        let Some(installed) = block_in_place(kindred_extract::ocr_languages) else { return Ok(()) };
        let settings = self.database.settings()?;
        let _lock = self.lock(Work::Ocr, || Ok(())).await?;
        let _shown = self.reporter.finally(|activity| activity.recognising = None);
        let languages = format!("{} of {}", settings.ocr_languages.join("+"), installed.join("+"));
        let files = waiting(&languages)?;
        if files.is_empty() {
            return Ok(());
        }
        // They run at the lowest priority, so they take only cores that are idle.
        let count = cores().min(files.len());
        let progress = types::Reading { total: files.len() as u64, ..types::Reading::default() };
        let backlog = Mutex::new(Backlog { waiting: files.into_iter(), progress });
        try_join_all((0..count).map(|_| self.work_off(self.ocr_reader(&settings), &backlog, &languages))).await?;
        self.read_queued().await
    }

    fn ocr_reader(&self, settings: &Settings) -> ReaderWorker {
        let mut reader = ReaderWorker::new(&self.launcher, Priority::Ocr, settings.limits);
        reader.options.ocr = Ocr::Now { languages: settings.ocr_languages.clone() };
        let database = self.database.clone();
        // A library that cannot be read only costs the time of OCR, and fails when the text is stored.
        reader.recall = Box::new(move |hash| {
            Recognition::from_stored(&database.read(|snapshot| Ok(snapshot.picture_words(hash)?)).ok()??)
        });
        reader
    }

    async fn work_off(&self, mut reader: ReaderWorker, backlog: &Mutex<Backlog>, languages: &str) -> Result<()> {
        let mut has_read_one = false;
        loop {
            let file = {
                let mut backlog = backlog.lock().unwrap_or_else(PoisonError::into_inner);
                backlog.progress.done += u64::from(has_read_one);
                // The cores that no other file needs read further pages of this one.
                let unfinished = (backlog.progress.total - backlog.progress.done).max(1);
                reader.options.ocr_pages_at_once = (cores() / unfinished as usize).max(1);
                let next = backlog.waiting.next();
                if let Some(file) = &next {
                    backlog.progress.file = name_of(&file.path);
                }
                if backlog.progress.done < backlog.progress.total {
                    self.reporter.report(|activity| activity.recognising = Some(backlog.progress.clone()));
                }
                next
            };
            let Some(file) = file else { return Ok(()) };
            self.recognise(&mut reader, file.id, languages).await?;
            has_read_one = true;
        }
    }

    /// Discards the drafts of a run that was cut short. With the lock free, no run is under way.
    fn discard_abandoned(&self, work: Work) -> Result<()> {
        let unlocked = matches!(work, Work::Unlocking);
        if self.database.read(|snapshot| Ok(snapshot.has_drafts(unlocked)?))?
            && let Some(_lock) = self.try_lock(work)?
        {
            self.database.write(|change| Ok(change.discard_drafts(unlocked)?))?;
        }
        Ok(())
    }

    async fn recognise(&self, reader: &mut ReaderWorker, file: FileId, languages: &str) -> Result<()> {
        // The files before it may have taken hours.
        let file = self.database.read(|snapshot| Ok(snapshot.file(file)?))?;
        let Some(file) = file.filter(|file| !file.queued) else { return Ok(()) };
        match self.replace_scans(reader, &file, languages).await {
            Ok(()) => Ok(()),
            Err(ReadFault::Broken(error)) => Err(error),
            Err(ReadFault::Died(problem) | ReadFault::Refused(problem)) => {
                let outcome = Some(Outcome::Failed { cause: cause(problem), keeps: true });
                self.store_batches(&mut Drafts::default(), vec![Batch::new(file, Vec::new(), outcome)])
            }
        }
    }

    async fn replace_scans(
        &self,
        reader: &mut ReaderWorker,
        file: &File,
        languages: &str,
    ) -> std::result::Result<(), ReadFault> {
        let Some(content) = file.content else { return Ok(()) };
        let before = stamp_of(&file.path);
        let identity = identify(reader, file).await?;
        let (scans, others) = self
            .database
            .read(|snapshot| {
                Ok((snapshot.scans_in(content, identity.hash)?, snapshot.branch_keys(content, &[Code::NeedsOcr])?))
            })
            .map_err(ReadFault::Broken)?;
        if scans.is_empty() {
            // Its bytes are not those that were read.
            return self
                .database
                .write(|change| Ok(change.queue_file(file.id, Queue::First)?))
                .map_err(ReadFault::Broken);
        }

        let extraction = Extraction { ocr: Some(languages.to_owned()), ..extraction_of(&identity) };
        let mut replacements = Replacements::new(file, extraction, scans);
        let store = |new: Option<Replacement>, problem: Option<Cause>| {
            new.map_or(Ok(()), |new| self.store_replacement(file, new, problem)).map_err(ReadFault::Broken)
        };
        reader.read_changes(others.into_iter().collect());
        let problem = loop {
            match reader.next_event(&file.path).await {
                Ok(Some(event)) => store(replacements.push(event), None)?,
                Ok(None) => break None,
                Err(ReadFault::Refused(problem)) if problem.code != Code::Unreadable => break Some(cause(problem)),
                Err(fault) => return Err(fault),
            }
        };
        store(replacements.member, None)?;
        if stamp_of(&file.path) != before {
            return Ok(());
        }
        store(replacements.own, problem)?;
        self.database
            .write(|change| Ok(change.finish_scans(content, identity.hash, languages)?))
            .map_err(ReadFault::Broken)
    }

    fn store_replacement(&self, file: &File, new: Replacement, problem: Option<Cause>) -> Result<()> {
        let mut steps = new.steps.into_iter().chain(new.ingest.finish()).peekable();
        let mut drafts = Drafts::default();
        loop {
            let some = steps.by_ref().take(TRANSACTION_STEPS).collect();
            if steps.peek().is_none() {
                let outcome = Outcome::Recognised { scan: new.scan, problem };
                return self.store_batches(&mut drafts, vec![Batch::new(file.clone(), some, Some(outcome))]);
            }
            self.store_batches(&mut drafts, vec![Batch::new(file.clone(), some, None)])?;
        }
    }
}
