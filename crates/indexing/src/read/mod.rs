//! The second stage: workers read the queued files, and their text is committed as it comes.
//!
//! Files go in lanes, each with workers of its own and a bounded share of every transaction. So a note that was just
//! saved waits neither for a large file nor for many small ones, and a log that grew not for a new one.

pub mod batch;
mod checkpoint;
pub mod commit;
mod draft;
mod earlier_ocr;
pub mod file;
pub mod ingest;
mod unlock;
pub mod zotero_notes;

use std::collections::HashMap;
use std::future::poll_fn;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use kindred_store::{File, Lane, NOTE_BYTES, Queue, Snapshot};
use kindred_types::paths::name_of;
use kindred_types::{self as types, Limits};
use kindred_types::{Error, FileId, Result};
use kindred_worker::{Priority, ReaderWorker};
use tokio::sync::{Mutex, mpsc};
use tokio::task::JoinSet;

use crate::Indexer;
use crate::lock::Work;
use crate::read::batch::Batch;
use crate::read::commit::Drafts;
use crate::read::file::Attempt;

/// The files that wait for a lane's workers, and its batches that wait to be stored. That is all it holds in memory.
pub const CHANNEL: usize = 128;
/// Small files are handed out ahead so that no worker idles during a commit, but no more than take a moment to read.
const AHEAD_BYTES: i64 = 2 << 20;
/// A lane's share of one transaction, which takes about a tenth of a second.
pub const TRANSACTION_STEPS: usize = 2048;
/// How long batches gather for one transaction.
const GATHER: Duration = Duration::from_millis(15);
/// While large files keep the workers busy, the queue is looked at this often for new ones.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// A lane's workers, which start when they get their first file.
struct Readers {
    lane: Lane,
    workers: usize,
    jobs: mpsc::Sender<File>,
    inbox: mpsc::Receiver<Batch>,
    /// The sizes of the files that were handed out, and are not stored yet.
    busy: HashMap<FileId, i64>,
}

impl Indexer {
    /// Reads every queued file, and then discards the text that no file holds any more.
    pub(crate) async fn read_queued(&self) -> Result<()> {
        if !self.database.read(|snapshot| Ok(snapshot.queued_count()? > 0 || snapshot.has_garbage()?))? {
            return Ok(());
        }
        let _shown = self.reporter.finally(|activity| activity.reading = None);
        let _lock = self.lock(Work::Reading, || self.show_reading(0, "")).await?;
        loop {
            self.read_lanes().await?;
            // A queued file may be the new place of a content that has just lost its old one.
            let collected = self
                .database
                .write(|change| Ok(change.queued_count()? == 0 && change.collect_garbage().map(|()| true)?))?;
            if collected {
                return Ok(());
            }
        }
    }

    async fn read_lanes(&self) -> Result<()> {
        let workers = std::thread::available_parallelism().map_or(2, usize::from).clamp(2, 6);
        let limits = self.database.settings()?.limits;
        let mut tasks = JoinSet::new();
        let mut drafts = Drafts::default();
        // A file takes the first lane that admits it and has room.
        let mut lanes = [
            (Lane::Note, 1),
            (Lane::Fresh, 1),
            (Lane::Small, workers),
            (Lane::Changed, 1),
            (Lane::Large, workers),
            (Lane::Alone, 1),
        ]
        .map(|(lane, workers)| self.start_readers(lane, workers, limits, &mut tasks));
        loop {
            self.database
                .read(|snapshot| (0..lanes.len()).try_for_each(|index| hand_out(snapshot, &mut lanes, index)))?;
            if lanes.iter().all(|readers| readers.busy.is_empty()) {
                return Ok(());
            }

            let next = poll_fn(|context| {
                let mut polled = lanes.iter_mut().map(|readers| readers.inbox.poll_recv(context));
                polled.find(Poll::is_ready).unwrap_or(Poll::Pending)
            });
            let mut gathered: Vec<Batch> = tokio::select! {
                first = next => first.into_iter().collect(),
                Some(ended) = tasks.join_next() => return ended?,
                () = tokio::time::sleep(POLL_INTERVAL) => continue,
            };
            if lanes.iter().all(|readers| readers.inbox.len() < CHANNEL / 2) {
                tokio::time::sleep(GATHER).await;
            }
            lanes.iter_mut().for_each(|readers| readers.gather(&mut gathered));

            let mut finished = 0;
            for batch in gathered.iter().filter(|batch| batch.outcome.is_some()) {
                finished += lanes.iter_mut().filter_map(|readers| readers.busy.remove(&batch.file.id)).count();
            }
            let name = gathered.last().map(|batch| name_of(&batch.file.path)).unwrap_or_default();
            self.store_batches(&mut drafts, gathered)?;
            self.show_reading(finished as u64, &name)?;
        }
    }

    fn start_readers(&self, lane: Lane, workers: usize, limits: Limits, tasks: &mut JoinSet<Result<()>>) -> Readers {
        let (jobs, waiting) = mpsc::channel::<File>(CHANNEL);
        let (batches, inbox) = mpsc::channel(CHANNEL);
        let waiting = Arc::new(Mutex::new(waiting));
        let attempt = Attempt::Queued(if lane == Lane::Alone { Queue::Alone } else { Queue::First });
        for _ in 0..workers {
            let indexer = self.clone();
            let waiting = waiting.clone();
            let batches = batches.clone();
            tasks.spawn(async move {
                let mut reader = ReaderWorker::new(&indexer.launcher, Priority::Reading, limits);
                while let Some(file) = async { waiting.lock().await.recv().await }.await {
                    indexer.read_file(&mut reader, file, attempt, &batches).await?;
                }
                Ok::<(), Error>(())
            });
        }
        Readers { lane, workers, jobs, inbox, busy: HashMap::new() }
    }

    pub(crate) fn store_batches(&self, drafts: &mut Drafts, batches: Vec<Batch>) -> Result<()> {
        let mut counted = types::Report::default();
        self.database.write(|change| {
            batches.into_iter().try_for_each(|batch| drafts.store(change, batch, &mut counted))?;
            Ok(change.follow_tracked_documents()?)
        })?;
        let report = &mut self.signals.shared().report;
        report.indexed += counted.indexed;
        report.unchanged += counted.unchanged;
        self.signals.embed.notify_one();
        Ok(())
    }

    fn show_reading(&self, finished: u64, file: &str) -> Result<()> {
        let left = self.database.read(|snapshot| Ok(snapshot.queued_count()?))?;
        self.reporter.report(|activity| {
            let done = activity.reading.as_ref().map_or(0, |reading| reading.done) + finished;
            activity.reading = Some(types::Reading { done, total: done + left, file: file.to_owned() });
        });
        Ok(())
    }
}

/// Hands out as many of one lane's queued files as it has room for.
fn hand_out(snapshot: &Snapshot, lanes: &mut [Readers], index: usize) -> Result<()> {
    let busy: usize = lanes.iter().map(|readers| readers.busy.len()).sum();
    let (lane, room) = (lanes[index].lane, lanes[index].room());
    if room == 0 || lane == Lane::Alone && busy > 0 {
        return Ok(());
    }
    // A note needs no process of its own while those for small files have next to nothing to read.
    let can_lend = |readers: &Readers| readers.lane == Lane::Small && readers.room() > 0 && readers.is_nearly_idle();
    let taker = lanes.iter().position(can_lend).filter(|_| lane == Lane::Note).unwrap_or(index);
    let mut queued = snapshot.queued_files(lane, (busy + room) as u32)?;
    queued.retain(|file| !lanes.iter().any(|readers| readers.busy.contains_key(&file.id)));
    for file in queued.into_iter().take(room) {
        let (id, size) = (file.id, file.stamp.size);
        if lanes[taker].room() > 0 && lanes[taker].jobs.try_send(file).is_ok() {
            lanes[taker].busy.insert(id, size);
        }
    }
    Ok(())
}

impl Readers {
    fn busy_bytes(&self) -> i64 {
        self.busy.values().sum()
    }

    fn is_nearly_idle(&self) -> bool {
        self.busy_bytes() <= NOTE_BYTES
    }

    /// How many more files it takes now.
    fn room(&self) -> usize {
        let most = match self.lane {
            Lane::Note | Lane::Fresh | Lane::Changed | Lane::Alone => self.workers,
            Lane::Small if self.busy_bytes() < AHEAD_BYTES => CHANNEL,
            Lane::Small | Lane::Large => 2 * self.workers,
        };
        most.saturating_sub(self.busy.len())
    }

    fn gather(&mut self, batches: &mut Vec<Batch>) {
        let mut steps = 0;
        while steps < TRANSACTION_STEPS
            && let Ok(batch) = self.inbox.try_recv()
        {
            steps += batch.steps.len().max(1);
            batches.push(batch);
        }
    }
}
