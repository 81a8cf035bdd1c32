//! The second stage, and the fourth: workers read the queued files, and their text is committed as it comes.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use kindred_error::{Code as ErrorCode, Error, Result};
use kindred_extract::{Code, Ocr};
use kindred_store::{File, FileId, Queue};
use kindred_types as types;
use kindred_types::paths::name_of;
use kindred_worker::{Priority, ReaderWorker};
use tokio::sync::{Mutex, mpsc};
use tokio::task::{JoinSet, block_in_place};

use crate::Indexer;
use crate::commit::{Drafts, Parcel};
use crate::lock::Work;
use crate::read_file::Attempt;

/// The files that wait for a worker, and the parcels that wait to be stored. This is all that reading holds in memory.
const CHANNEL: usize = 128;
/// How long parcels gather for one transaction.
const GATHER: Duration = Duration::from_millis(15);
/// While large files keep the workers busy, the queue is looked at this often for new ones.
const LOOK_AGAIN: Duration = Duration::from_millis(250);

impl Indexer {
    /// Reads every queued file, and then deletes the text that no file holds any more.
    pub(crate) async fn read_queued(&self) -> Result<()> {
        if !self.database.read(|library| Ok(library.queued_count()? > 0 || library.has_garbage()?))? {
            return Ok(());
        }
        let _shown = self.reporter.finally(|activity| activity.reading = None);
        let _lock = self.lock(Work::Reading, || self.show_reading(0, "")).await?;
        // With at least two, one large file does not hold up the small ones.
        let workers = std::thread::available_parallelism().map_or(2, usize::from).clamp(2, 6);
        loop {
            self.read_queue(Queue::First, workers).await?;
            self.read_queue(Queue::Alone, 1).await?;
            // A queued file may be the new place of a content that has just lost its old one.
            let collected = self
                .database
                .write(|library| Ok(library.queued_count()? == 0 && library.collect_garbage().map(|()| true)?))?;
            if collected {
                return Ok(());
            }
        }
    }

    /// Reads the scans and pictures that Tesseract has not read in its present languages.
    pub(crate) async fn read_scans(&self) -> Result<()> {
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
        let files = waiting(&languages)?;
        for (file, done) in files.iter().zip(0..) {
            let progress = types::Reading { done, total: files.len() as u64, file: name_of(&file.path) };
            self.reporter.report(|activity| activity.recognising = Some(progress));
            self.read_one(&mut reader, file.clone(), languages.clone()).await?;
        }
        if !files.is_empty() {
            self.database.write(|library| Ok(library.collect_unfinished_scans()?))?;
            self.read_queued().await?;
        }
        Ok(())
    }

    /// Reads a locked file with its password. The text is stored, and the password is not.
    pub async fn unlock(&self, file: i64, password: &str) -> Result<()> {
        let file = self.database.read(|library| library.file(FileId(file))?.ok_or_else(Error::gone))?;
        if !self.is_locked(file.id)? {
            return Err(Error::new(ErrorCode::NotLocked, format!("{} needs no password.", name_of(&file.path))));
        }
        let settings = self.database.settings()?;
        let mut reader = ReaderWorker::new(&self.launcher, Priority::Waited, settings.limits);
        reader.options.password = Some(password.to_owned());
        // Without the password there can be no later pass for its scans.
        reader.options.ocr = Ocr::Now { languages: settings.ocr_languages };
        let lock = self.lock(Work::Ocr, || Ok(())).await?;
        self.read_one(&mut reader, file.clone(), "unlocked".to_owned()).await?;
        drop(lock);
        self.signals.wake_work();
        match self.is_locked(file.id)? {
            true => {
                Err(Error::new(ErrorCode::Password, format!("That password does not open {}.", name_of(&file.path))))
            }
            false => Ok(()),
        }
    }

    fn is_locked(&self, file: FileId) -> Result<bool> {
        Ok(self
            .database
            .read(|library| Ok(library.problems_of(file)?))?
            .iter()
            .any(|problem| problem.cause.code == Code::Password.as_str()))
    }

    async fn read_one(&self, reader: &mut ReaderWorker, file: File, ocr: String) -> Result<()> {
        let (parcels, mut inbox) = mpsc::channel(CHANNEL);
        let reading = async move { self.read_file(reader, file, Attempt::Again { ocr }, &parcels).await };
        let storing = async {
            let (mut drafts, mut gathered) = (Drafts::default(), Vec::new());
            while inbox.recv_many(&mut gathered, CHANNEL).await > 0 {
                self.store_parcels(&mut drafts, std::mem::take(&mut gathered))?;
            }
            Ok(())
        };
        tokio::try_join!(reading, storing).map(drop)
    }

    async fn read_queue(&self, queue: Queue, workers: usize) -> Result<()> {
        let (jobs, waiting) = mpsc::channel::<File>(CHANNEL);
        let (parcels, mut inbox) = mpsc::channel(CHANNEL);
        let (waiting, limits, mut readers) =
            (Arc::new(Mutex::new(waiting)), self.database.settings()?.limits, JoinSet::new());
        for _ in 0..workers {
            let (indexer, waiting, parcels) = (self.clone(), waiting.clone(), parcels.clone());
            readers.spawn(async move {
                let mut reader = ReaderWorker::new(&indexer.launcher, Priority::Reading, limits);
                while let Some(file) = async { waiting.lock().await.recv().await }.await {
                    indexer.read_file(&mut reader, file, Attempt::Queued(queue), &parcels).await?;
                }
                Ok::<(), Error>(())
            });
        }

        let (mut busy, mut drafts) = (HashSet::new(), Drafts::default());
        loop {
            let next = self
                .database
                .read(|library| Ok(library.queued_files(queue, (busy.len() + jobs.capacity()) as u32)?))?;
            for file in next {
                if let Ok(place) = jobs.try_reserve()
                    && busy.insert(file.id)
                {
                    place.send(file);
                }
            }
            if busy.is_empty() {
                return Ok(());
            }

            let mut gathered = Vec::new();
            tokio::select! {
                _ = inbox.recv_many(&mut gathered, CHANNEL) => {}
                Some(ended) = readers.join_next() => ended??,
                () = tokio::time::sleep(LOOK_AGAIN) => continue,
            }
            if gathered.len() < CHANNEL / 2 {
                tokio::time::sleep(GATHER).await;
                gathered.extend(std::iter::from_fn(|| inbox.try_recv().ok()).take(CHANNEL));
            }
            let finished =
                gathered.iter().filter(|parcel| parcel.outcome.is_some() && busy.remove(&parcel.file.id)).count();
            let name = gathered.last().map(|parcel| name_of(&parcel.file.path)).unwrap_or_default();
            self.store_parcels(&mut drafts, gathered)?;
            self.show_reading(finished as u64, &name)?;
        }
    }

    fn store_parcels(&self, drafts: &mut Drafts, parcels: Vec<Parcel>) -> Result<()> {
        let mut counted = types::Report::default();
        self.database
            .write(|library| parcels.into_iter().try_for_each(|parcel| drafts.store(library, parcel, &mut counted)))?;
        let report = &mut self.signals.shared().report;
        (report.indexed, report.unchanged) = (report.indexed + counted.indexed, report.unchanged + counted.unchanged);
        self.signals.embed.notify_one();
        Ok(())
    }

    fn show_reading(&self, finished: u64, file: &str) -> Result<()> {
        let left = self.database.read(|library| Ok(library.queued_count()?))?;
        self.reporter.report(|activity| {
            let done = activity.reading.as_ref().map_or(0, |reading| reading.done) + finished;
            activity.reading = Some(types::Reading { done, total: done + left, file: file.to_owned() });
        });
        Ok(())
    }
}
