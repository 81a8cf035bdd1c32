//! Gives space back, and completes forgetting, in slices that are short in time and small in the log.
//!
//! What is left to do stands in the library, so any process can go on with it, and several can at once.

use std::time::{Duration, Instant};

use kindred_types::{ModelId, SourceId};

use crate::connection::{BUSY_TIMEOUT, pages_written};
use crate::{Change, Error, Result, Snapshot, Store};

/// The setting that holds the [`Stage`].
const FORGETTING: &str = "forgetting";
/// How long a slice should keep other writers waiting, and how long they then have to take their turn.
const SLICE_TIME: Duration = Duration::from_millis(150);
const PAUSE: Duration = Duration::from_millis(5);
/// How many pages a slice should write. The disk may be nearly full at first, so the limit grows with the space freed.
const FIRST_SLICE_PAGES: u64 = 256;
const MOST_SLICE_PAGES: u64 = 4096;
/// A merge cannot stop inside one term's list, which may have many MB. So it waits until deleting has made this room.
const PAGES_BEFORE_MERGING: u64 = 16_384;
const FIRST_ROWS: u32 = 32;
/// So many passages or pages are some 30 ms of work. A slice of fewer that takes long has waited for a core or for the
/// disk, and making it smaller would only multiply those waits.
const QUICK_ROWS: u32 = 1024;
/// Free pages soon fill again, so they are kept until they are this many, and this part of the file.
const SPARE_PAGES: u64 = 64;
const SPARE_PART: u64 = 64;

/// How far forgetting has come. Format 1 stored only `yes` and `no`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::AsRefStr, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
enum Stage {
    /// Every content that no file holds is discarded.
    #[strum(serialize = "yes")]
    Discarding,
    Deleting,
    /// FTS5 only marks a deleted row until its segment is merged. Deleting waits meanwhile, or this might never end.
    Merging,
    /// Free pages and the log may still hold text.
    Shrinking,
    #[strum(serialize = "no")]
    Done,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Task {
    DeleteFiles(SourceId),
    Discard,
    DeleteContents,
    MergeTerms,
    PurgeTerms,
    CompactVectors,
    Quantise(ModelId),
    Vacuum,
    Advance(Stage),
    /// The two ends of clearing traces. Unlike forgetting, it spares unfinished contents and waits for no reader.
    PurgeTraces,
    FinishClearing,
}

/// How far a run has come with clearing the traces of deleted text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Clearing {
    #[default]
    NotWanted,
    Merging,
    Shrinking,
}

/// One run of reclaiming. It learns how much of each task makes a slice.
#[derive(Default)]
pub struct Reclaimer {
    rows: std::collections::HashMap<std::mem::Discriminant<Task>, u32>,
    returned_pages: u64,
    /// How often the disk has been too full for a slice since the last that fitted.
    refusals: u32,
    terms_untidy: bool,
    vectors_untidy: bool,
    vacuuming: bool,
    clearing: Clearing,
    waiting_since: Option<Instant>,
}

impl Store {
    /// Runs a [`Reclaimer`] to its end.
    pub fn reclaim(&self) -> Result<()> {
        let mut reclaimer = Reclaimer::default();
        while reclaimer.step(self)? {}
        Ok(())
    }
}

impl Reclaimer {
    /// One that also clears the words that deleted and edited files have left in the library's files.
    pub fn clearing_traces() -> Self {
        Self { clearing: Clearing::Merging, ..Self::default() }
    }

    pub fn has_work(&self, snapshot: &Snapshot) -> Result<bool> {
        Ok(self.next_task(snapshot)?.is_some())
    }

    /// Does one slice, and returns whether there was any to do.
    pub fn step(&mut self, store: &Store) -> Result<bool> {
        let (task, stage) = store.read(|snapshot| Ok::<_, Error>((self.next_task(snapshot)?, snapshot.stage()?)))?;
        let Some(task) = task else { return Ok(false) };
        // A reader of an old state keeps the log from starting over, and the old pages in the file.
        if (task == Task::Advance(Stage::Done) || store.log_is_long()) && !store.empty_log()? {
            return self.wait_for_readers(stage);
        }
        // The traces then stay noted, for the next run.
        if task == Task::FinishClearing && !store.empty_log()? {
            return Ok(false);
        }
        self.waiting_since = None;
        match self.slice(store, task, stage) {
            Err(Error::Disk(_)) if self.refusals < 4 => {
                self.refusals += 1;
                self.rows.insert(std::mem::discriminant(&task), (self.rows_of(task) / 4).max(1));
                store.empty_log()?;
            }
            other => other?,
        }
        std::thread::sleep(PAUSE);
        Ok(true)
    }

    fn next_task(&self, snapshot: &Snapshot) -> Result<Option<Task>> {
        if let Some(source) = snapshot.removed_source()? {
            return Ok(Some(Task::DeleteFiles(source)));
        }
        let stage = snapshot.stage()?;
        let free = snapshot.count("PRAGMA freelist_count", [])?;
        let spare = match stage {
            _ if self.vacuuming => 0,
            Stage::Shrinking => 0,
            Stage::Done if self.clearing == Clearing::Shrinking => 0,
            Stage::Done => SPARE_PAGES.max(snapshot.count("PRAGMA page_count", [])? / SPARE_PART),
            _ => self.slice_pages(),
        };
        Ok(Some(match stage {
            Stage::Discarding => Task::Discard,
            _ if free > spare => Task::Vacuum,
            Stage::Merging => Task::PurgeTerms,
            Stage::Shrinking => Task::Advance(Stage::Done),
            _ if self.terms_untidy && self.returned_pages >= PAGES_BEFORE_MERGING => Task::MergeTerms,
            _ if snapshot.discarded_content()?.is_some() => Task::DeleteContents,
            _ if self.terms_untidy => Task::MergeTerms,
            _ if self.vectors_untidy => Task::CompactVectors,
            Stage::Deleting => Task::Advance(Stage::Merging),
            Stage::Done if self.clearing == Clearing::Merging && snapshot.has_traces()? => Task::PurgeTraces,
            Stage::Done if self.clearing == Clearing::Shrinking => Task::FinishClearing,
            Stage::Done => return Ok(snapshot.model_to_quantise()?.map(Task::Quantise)),
        }))
    }

    fn slice(&mut self, store: &Store, task: Task, stage: Stage) -> Result<()> {
        let rows = self.rows_of(task);
        let mut started = Instant::now();
        let more = store.write(|change| {
            started = Instant::now();
            pages_written(change.connection);
            // Another process may have gone on, or begun to forget something else.
            if change.stage()? == stage { change.work_on(task, rows) } else { Ok(true) }
        })?;
        let time = started.elapsed();
        let pages = store.with_writer(|connection| {
            let pages = pages_written(connection);
            // So the next slice writes over this one in the log.
            connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE)")?;
            Ok(pages)
        })?;

        self.refusals = 0;
        match task {
            Task::DeleteContents => {
                self.terms_untidy = true;
                self.vectors_untidy = true;
            }
            Task::MergeTerms => self.terms_untidy = more,
            Task::PurgeTraces if !more => self.clearing = Clearing::Shrinking,
            Task::FinishClearing => self.clearing = Clearing::NotWanted,
            Task::CompactVectors => self.vectors_untidy = more,
            Task::Vacuum => {
                self.vacuuming = more;
                self.returned_pages += u64::from(rows);
            }
            _ => {}
        }
        if more {
            self.rows.insert(std::mem::discriminant(&task), self.next_rows(task, rows, pages, time));
        }
        Ok(())
    }

    /// The size of a task's next slice, after one of `rows` has written `pages` in this `time`.
    fn next_rows(&self, task: Task, rows: u32, pages: u64, time: Duration) -> u32 {
        let least = match task {
            Task::DeleteContents | Task::MergeTerms | Task::PurgeTerms | Task::PurgeTraces | Task::Vacuum => QUICK_ROWS,
            _ => 0,
        };
        let by_time = SLICE_TIME.div_duration_f64(time).max(f64::from(least) / f64::from(rows));
        let by_pages = self.slice_pages() as f64 / pages.max(1) as f64;
        let next = f64::from(rows) * by_time.min(by_pages).clamp(0.5, 2.0);
        next.clamp(FIRST_ROWS.min(rows * 2).into(), MOST_SLICE_PAGES as f64) as u32
    }

    /// Waits for readers only while text is being forgotten, not merely to free space.
    fn wait_for_readers(&mut self, stage: Stage) -> Result<bool> {
        if stage == Stage::Done {
            return Ok(false);
        }
        if self.waiting_since.get_or_insert_with(Instant::now).elapsed() > BUSY_TIMEOUT {
            return Err(Error::HeldByReader);
        }
        std::thread::sleep(SLICE_TIME);
        Ok(true)
    }

    fn rows_of(&self, task: Task) -> u32 {
        self.rows.get(&std::mem::discriminant(&task)).copied().unwrap_or(FIRST_ROWS)
    }

    fn slice_pages(&self) -> u64 {
        (FIRST_SLICE_PAGES + self.returned_pages / 4).min(MOST_SLICE_PAGES)
    }
}

impl Snapshot<'_> {
    /// Whether a content that no file holds may be a removed source's, and not yet be marked as discarded.
    pub(crate) fn is_discarding(&self) -> Result<bool> {
        Ok(self.stage()? == Stage::Discarding)
    }

    fn stage(&self) -> Result<Stage> {
        let name = self.setting(FORGETTING)?;
        Ok(name.and_then(|name| name.parse().ok()).unwrap_or(Stage::Done))
    }
}

impl Change<'_> {
    /// Has reclaiming leave no trace, in the library's files, of any text that no file holds.
    pub fn begin_forgetting(&self) -> Result<()> {
        self.advance(Stage::Discarding)
    }

    fn advance(&self, stage: Stage) -> Result<()> {
        self.set_setting(FORGETTING, stage.as_ref())
    }

    /// Returns whether the task may have more to do.
    fn work_on(&self, task: Task, rows: u32) -> Result<bool> {
        let advance_unless = |more: bool, next: Stage| if more { Ok(true) } else { self.advance(next).map(|()| false) };
        match task {
            Task::DeleteFiles(source) => self.without_automerge(|| self.delete_source_slice(source, rows)),
            Task::Discard => advance_unless(self.discard_unheld_slice(rows)?, Stage::Deleting),
            Task::DeleteContents => self.without_automerge(|| self.delete_discarded_slice(rows)),
            Task::MergeTerms => self.merge_terms_slice(rows),
            Task::PurgeTerms => advance_unless(self.purge_terms_slice(rows)?, Stage::Shrinking),
            Task::CompactVectors => self.compact_vectors_slice(rows),
            Task::Quantise(model) => self.quantise_slice(model, rows),
            Task::Vacuum => {
                self.connection
                    .prepare(&format!("PRAGMA incremental_vacuum({rows})"))?
                    .query_map([], |_| Ok(()))?
                    .collect::<rusqlite::Result<()>>()?;
                Ok(self.count("PRAGMA freelist_count", [])? > 0)
            }
            Task::PurgeTraces => self.purge_terms_slice(rows),
            Task::FinishClearing => self.note_traces_cleared().map(|()| false),
            Task::Advance(Stage::Done) => {
                self.note_traces_cleared()?;
                advance_unless(false, Stage::Done)
            }
            Task::Advance(next) => advance_unless(false, next),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settled_rows(pages_a_row: u64, time: Duration) -> u32 {
        let reclaimer = Reclaimer { returned_pages: 1 << 20, ..Reclaimer::default() };
        let next = |rows: u32| reclaimer.next_rows(Task::DeleteContents, rows, u64::from(rows) * pages_a_row, time);
        (0..20).fold(FIRST_ROWS, |rows, _| next(rows))
    }

    #[test]
    fn a_slow_commit_does_not_shrink_slices_to_nothing_and_a_long_log_still_does() {
        assert_eq!(settled_rows(1, SLICE_TIME / 10), MOST_SLICE_PAGES as u32);
        assert_eq!(settled_rows(1, SLICE_TIME * 10), QUICK_ROWS);
        assert_eq!(settled_rows(64, SLICE_TIME * 10), 64);
    }
}
