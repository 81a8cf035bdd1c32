//! The fourth stage: OCR reads the documents that need it. Each replaces its old self as soon as it is read, so a kill
//! or a change to its mailbox loses nothing, and the other members are not read at all.

use std::collections::{HashMap, VecDeque};

use kindred_extract::{Event, Key, Mark, Ocr, Recognition, key_of};
use kindred_store::{Cause, File, Queue, Reading, Scan};
use kindred_types as types;
use kindred_types::paths::name_of;
use kindred_types::{Code, DocumentId, FileId, Result};
use kindred_worker::{Priority, ReadFault, ReaderWorker};
use tokio::task::block_in_place;

use crate::Indexer;
use crate::commit::{Drafts, cause};
use crate::ingest::Ingest;
use crate::lock::Work;
use crate::parcel::{Outcome, Parcel, Step};
use crate::read::TRANSACTION_STEPS;
use crate::read_file::{identify, reading_of, stamp_of};

/// The new text of one scan, while it is read.
struct Replacement {
    scan: DocumentId,
    ingest: Ingest,
    steps: Vec<Step>,
}

/// Sorts the events of one file by the scans that they replace, and drops the others.
struct Replacements<'a> {
    file: &'a File,
    bytes: Key,
    reading: Reading,
    /// By name: a ZIP may have one twice.
    waiting: HashMap<Option<String>, VecDeque<Scan>>,
    /// It is finished last, because the end of the reading may bring its problem.
    own: Option<Replacement>,
    member: Option<Replacement>,
    /// That of the next document, or `None` before the first member.
    mark: Option<Mark>,
}

impl Indexer {
    /// Reads the scans and pictures that OCR has not read in its present languages.
    pub(crate) async fn read_scans(&self) -> Result<()> {
        self.discard_abandoned(Work::Ocr)?;
        self.discard_abandoned(Work::Unlocking)?;
        let waiting = |languages: &str| self.database.read(|library| Ok(library.files_with_scans(languages)?));
        if waiting("")?.is_empty() {
            return Ok(());
        }
        let Some(installed) = block_in_place(kindred_extract::ocr_languages) else { return Ok(()) };
        let settings = self.database.settings()?;
        let mut reader = ReaderWorker::new(&self.launcher, Priority::Ocr, settings.limits);
        let _lock = self.lock(Work::Ocr, || Ok(())).await?;
        let _shown = self.reporter.finally(|activity| activity.recognising = None);
        let languages = format!("{} of {}", settings.ocr_languages.join("+"), installed.join("+"));
        reader.options.ocr = Ocr::Now { languages: settings.ocr_languages };
        let database = self.database.clone();
        // A library that cannot be read only costs the time of OCR, and fails when the text is stored.
        reader.recall = Box::new(move |hash| {
            Recognition::from_stored(&database.read(|library| Ok(library.picture_words(hash)?)).ok()??)
        });
        let files = waiting(&languages)?;
        for (file, done) in files.iter().zip(0..) {
            let progress = types::Reading { done, total: files.len() as u64, file: name_of(&file.path) };
            self.reporter.report(|activity| activity.recognising = Some(progress));
            self.recognise(&mut reader, file.id, &languages).await?;
        }
        if files.is_empty() { Ok(()) } else { self.read_queued().await }
    }

    /// Discards the drafts of a run that was cut short. With the lock free, no run is under way.
    fn discard_abandoned(&self, work: Work) -> Result<()> {
        let unlocked = matches!(work, Work::Unlocking);
        if self.database.read(|library| Ok(library.has_drafts(unlocked)?))?
            && let Some(_lock) = self.try_lock(work)?
        {
            self.database.write(|library| Ok(library.discard_drafts(unlocked)?))?;
        }
        Ok(())
    }

    async fn recognise(&self, reader: &mut ReaderWorker, file: FileId, languages: &str) -> Result<()> {
        // The files before it may have taken hours.
        let file = self.database.read(|library| Ok(library.file(file)?))?;
        let Some(file) = file.filter(|file| !file.queued) else { return Ok(()) };
        match self.replace_scans(reader, &file, languages).await {
            Ok(()) => Ok(()),
            Err(ReadFault::Broken(error)) => Err(error),
            Err(ReadFault::Died(problem) | ReadFault::Refused(problem)) => {
                let outcome = Some(Outcome::Failed { cause: cause(problem), keeps: true });
                self.store_parcels(&mut Drafts::default(), vec![Parcel::new(file, Vec::new(), outcome)])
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
        let (before, identity) = (stamp_of(&file.path), identify(reader, file).await?);
        let (scans, others) = self
            .database
            .read(|library| {
                Ok((library.scans_in(content, identity.hash)?, library.branch_keys(content, &[Code::NeedsOcr])?))
            })
            .map_err(ReadFault::Broken)?;
        if scans.is_empty() {
            // Its bytes are not those that were read.
            return self
                .database
                .write(|library| Ok(library.queue_file(file.id, Queue::First)?))
                .map_err(ReadFault::Broken);
        }

        let reading = Reading { ocr: Some(languages.to_owned()), ..reading_of(&identity) };
        let mut replacements = Replacements::new(file, reading, scans);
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
            .write(|library| Ok(library.finish_scans(content, identity.hash, languages)?))
            .map_err(ReadFault::Broken)
    }

    fn store_replacement(&self, file: &File, new: Replacement, problem: Option<Cause>) -> Result<()> {
        let mut steps = new.steps.into_iter().chain(new.ingest.finish()).peekable();
        let (mut drafts, mut outcome) = (Drafts::default(), Some(Outcome::Recognised { scan: new.scan, problem }));
        while outcome.is_some() {
            let some = steps.by_ref().take(TRANSACTION_STEPS).collect();
            let outcome = outcome.take_if(|_| steps.peek().is_none());
            self.store_parcels(&mut drafts, vec![Parcel::new(file.clone(), some, outcome)])?;
        }
        Ok(())
    }
}

impl<'a> Replacements<'a> {
    fn new(file: &'a File, reading: Reading, scans: Vec<Scan>) -> Self {
        let mut waiting: HashMap<Option<String>, VecDeque<Scan>> = HashMap::new();
        scans.into_iter().for_each(|scan| waiting.entry(scan.member.clone()).or_default().push_back(scan));
        let mut all =
            Self { file, bytes: key_of(&reading.hash), reading, waiting, own: None, member: None, mark: None };
        all.own = all.start(&None, None);
        all
    }

    /// Returns the member that this event completes.
    fn push(&mut self, event: Event) -> Option<Replacement> {
        if let Event::Mark(mark) = event {
            self.mark = Some(mark);
            return self.member.take();
        }
        if let (Event::Document(document), Some(mark @ Mark::Member { branch, .. })) = (&event, &self.mark.clone()) {
            self.member = self.start(&document.member, branch.key);
            self.member.iter_mut().for_each(|new| new.steps.extend(new.ingest.push(Event::Mark(mark.clone()))));
        }
        if let Some(new) = if self.mark.is_some() { &mut self.member } else { &mut self.own } {
            new.steps.extend(new.ingest.push(event));
        }
        None
    }

    /// The key tells whether the file has changed during the reading. Documents of format 1 have none.
    fn start(&mut self, member: &Option<String>, key: Option<Key>) -> Option<Replacement> {
        let scan =
            self.waiting.get_mut(member)?.pop_front_if(|scan| scan.branch_key.is_none() || scan.branch_key == key)?;
        let steps = vec![Step::Begin(self.reading.clone())];
        Some(Replacement { scan: scan.document, ingest: Ingest::new(self.file, self.bytes), steps })
    }
}
