//! Fills tables. The library is the queue: a cell that is missing or out of date is work to do.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use kindred_inference::Priority;
use kindred_store::{CellBasis, RowDocument};
use kindred_types::{DocumentId, Result};
use tokio::sync::watch;

use crate::Tables;
use crate::candidates::{findings, stored};
use crate::finder::{Installed, Task};
use crate::learning::Reach;
use crate::limits::{MOST_CELLS, check_size};
use crate::sheet::{Sheet, SheetColumn};

/// The shortest rest between two looks at tables that had nothing to do. For large tables it grows, so that looking
/// takes a tenth of the time while the library is being indexed.
const REST: Duration = Duration::from_millis(500);
/// The shortest time between two calls that say that tables may have changed.
const REFRESH: Duration = Duration::from_millis(250);

/// What the window wants first, and what it is told in return.
#[derive(Default)]
pub struct Requests {
    state: Mutex<RequestState>,
    interruptions: watch::Sender<()>,
}

#[derive(Default)]
struct RequestState {
    /// A table and its rows in view.
    shown: Option<(i64, Vec<DocumentId>)>,
    /// The columns with a decision whose effect the user waits to see.
    decided: HashSet<i64>,
    /// Why a table does not fill.
    failures: HashMap<i64, String>,
}

impl Requests {
    fn state(&self) -> MutexGuard<'_, RequestState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has the filling plan anew after its present cell.
    pub fn interrupt(&self) {
        self.interruptions.send_replace(());
    }

    pub fn show(&self, table: i64, rows: &[DocumentId]) {
        let shown = Some((table, rows.to_vec()));
        if std::mem::replace(&mut self.state().shown, shown.clone()) != shown {
            self.interrupt();
        }
    }

    pub fn learn_first(&self, column: i64) {
        self.state().decided.insert(column);
        self.interrupt();
    }

    pub fn failure(&self, table: i64) -> Option<String> {
        self.state().failures.get(&table).cloned()
    }

    /// Returns whether that is news.
    fn set_failure(&self, table: i64, failure: Option<String>) -> bool {
        let failures = &mut self.state().failures;
        let before = failures.remove(&table);
        failures.extend(failure.clone().map(|failure| (table, failure)));
        before != failure
    }
}

enum Job<'a> {
    /// Finds a cell's candidates, from these inputs.
    Find(&'a SheetColumn, &'a RowDocument, String),
    /// Reads the candidate that has become a cell's best.
    Read(&'a SheetColumn, &'a RowDocument),
    Learn(&'a SheetColumn, Reach),
}

impl Tables {
    /// Returns when the table is filled. `progress` is told how many of how many cells are.
    pub async fn fill(&self, table: i64, progress: &(dyn Fn(usize, usize) + Sync)) -> Result<()> {
        while self.work_on(table, progress).await? {}
        Ok(())
    }

    /// Keeps all tables filled, the shown one first, until the future is dropped.
    pub async fn follow(&self) {
        let mut changes = self.database.changes();
        let mut interruptions = self.requests.interruptions.subscribe();
        loop {
            changes.mark_unchanged();
            interruptions.mark_unchanged();
            let started = Instant::now();
            if self.work_on_any().await {
                continue;
            }
            let rest = REST.max(started.elapsed() * 10);
            let library_changed = async {
                changes.changed().await.ok();
                tokio::time::sleep(rest.saturating_sub(started.elapsed())).await;
            };
            tokio::select! {
                _ = interruptions.changed() => {}
                () = library_changed => {}
            }
        }
    }

    /// Calls `tell` whenever a table may have changed, until the future is dropped.
    pub async fn publish_changes(&self, mut tell: impl FnMut()) {
        let mut changes = self.database.changes();
        let mut had_tables = true;
        while changes.changed().await.is_ok() {
            // Waiting after the signal lets another process's commit become visible.
            tokio::time::sleep(REFRESH / 5).await;
            changes.mark_unchanged();
            let has_tables = !self.table_ids().is_empty();
            if has_tables || had_tables {
                tell();
            }
            had_tables = has_tables;
            tokio::time::sleep(REFRESH).await;
        }
    }

    /// A library that cannot be read says so in its overview.
    fn table_ids(&self) -> Vec<i64> {
        self.database.read(|snapshot| Ok(snapshot.table_ids()?)).unwrap_or_default()
    }

    /// Returns whether any table had work.
    async fn work_on_any(&self) -> bool {
        let shown = self.requests.state().shown.as_ref().map(|(table, _)| *table);
        let mut tables = self.table_ids();
        tables.sort_by_key(|&table| Some(table) != shown);
        for table in tables {
            let outcome = self.work_on(table, &|_, _| {}).await;
            if self.requests.set_failure(table, outcome.as_ref().err().map(ToString::to_string)) {
                self.database.announce_change();
            }
            if outcome == Ok(true) {
                return true;
            }
        }
        false
    }

    /// Does what a table needs just now, until it is interrupted. Returns whether it needed anything.
    async fn work_on(&self, table: i64, progress: &(dyn Fn(usize, usize) + Sync)) -> Result<bool> {
        let interruptions = self.requests.interruptions.subscribe();
        let is_interrupted = || interruptions.has_changed().unwrap_or(false);
        let sheet = self.sheet(table).await?;
        check_size(sheet.rows.len(), sheet.columns.len(), MOST_CELLS)?;
        let installed = self.finder.installed().await?;
        let jobs = self.plan(&sheet, &installed)?;
        let cells = sheet.rows.len() * sheet.columns.len();
        let mut done = cells - jobs.iter().filter(|job| matches!(job, Job::Find(..))).count();
        for job in &jobs {
            progress(done, cells);
            match *job {
                Job::Find(column, row, ref inputs) => {
                    self.find(column.id, task(column, row, &installed), inputs).await?;
                    done += 1;
                }
                Job::Read(column, row) => self.read(column.id, task(column, row, &installed)).await?,
                Job::Learn(column, reach) => {
                    self.requests.state().decided.remove(&column.id);
                    // Scrolling must not keep a long lesson from ending, but the next decision outdates it.
                    let is_outdated = || {
                        let decided = &self.requests.state().decided;
                        sheet.columns.iter().any(|column| decided.contains(&column.id))
                    };
                    self.learn(&sheet, column, installed.embedder, reach, &is_outdated)?;
                }
            }
            if is_interrupted() {
                break;
            }
        }
        Ok(!jobs.is_empty())
    }

    /// First what the user waits for: a decision's effect, and the rows in view. Then the rest, column by column, so that
    /// a column learns once and not after each cell.
    fn plan<'a>(&self, sheet: &'a Sheet, installed: &Installed) -> Result<Vec<Job<'a>>> {
        let (shown, decided) = {
            let state = self.requests.state();
            let shown = state.shown.clone().filter(|(table, _)| *table == sheet.table.id);
            (shown.map(|(_, rows)| rows).unwrap_or_default(), state.decided.clone())
        };
        let decided = sheet.columns.iter().filter(|column| decided.contains(&column.id));
        let mut jobs = Vec::from_iter(decided.map(|column| Job::Learn(column, Reach::Candidates)));
        if !jobs.is_empty() {
            return Ok(jobs);
        }

        let unembedded = self.unembedded(sheet, installed)?;
        let job = |column: &'a SheetColumn, row: &'a RowDocument| {
            let inputs = task(column, row, installed).inputs(!unembedded.contains(&row.document));
            if !column.filled.get(&row.document).is_some_and(|cell| is_found_from(&cell.basis, &inputs)) {
                return Some(Job::Find(column, row, inputs));
            }
            column.suggestion(row)?.sentence.is_none().then_some(Job::Read(column, row))
        };
        for row in sheet.rows_among(shown) {
            jobs.extend(sheet.columns.iter().filter_map(|column| job(column, row)));
        }
        if !jobs.is_empty() {
            return Ok(jobs);
        }
        for column in &sheet.columns {
            let own = Vec::from_iter(sheet.rows.iter().filter_map(|row| job(column, row)));
            if own.iter().any(|job| matches!(job, Job::Find(..))) {
                jobs.extend(own);
                break;
            }
            if column.learnt < column.revision {
                jobs.push(Job::Learn(column, Reach::Documents));
            } else {
                jobs.extend(own);
            }
        }
        Ok(jobs)
    }

    fn unembedded(&self, sheet: &Sheet, installed: &Installed) -> Result<HashSet<DocumentId>> {
        self.database.read(|snapshot| {
            let mut unembedded = HashSet::new();
            if let Some(model) = installed.embedder
                && !snapshot.pending_texts(model, 1)?.is_empty()
            {
                for row in &sheet.rows {
                    unembedded.extend(snapshot.awaits_vectors(model, row.document)?.then_some(row.document));
                }
            }
            Ok(unembedded)
        })
    }

    async fn find(&self, column: i64, task: Task<'_>, inputs: &str) -> Result<()> {
        // Another process may be filling the same table.
        let known = self.database.read(|snapshot| stored(snapshot, column, task.row))?;
        if known.is_some_and(|(basis, _)| is_found_from(&basis, inputs)) {
            return Ok(());
        }
        let found = findings(&self.finder.candidates(task).await?);
        let basis = CellBasis { revision: task.row.revision.clone(), inputs: inputs.to_owned() };
        self.database.write(|change| Ok(change.fill_cell(column, task.row.document, &basis, &found)?))
    }

    async fn read(&self, column: i64, task: Task<'_>) -> Result<()> {
        let Some((basis, mut candidates)) = self.database.read(|snapshot| stored(snapshot, column, task.row))? else {
            return Ok(());
        };
        self.finder.read_best(task, &mut candidates).await?;
        self.database
            .write(|change| Ok(change.refine_cell(column, task.row.document, &basis, &findings(&candidates))?))
    }
}

fn task<'a>(column: &'a SheetColumn, row: &'a RowDocument, installed: &'a Installed) -> Task<'a> {
    Task { question: &column.question, row, installed, priority: Priority::Bulk }
}

fn is_found_from(basis: &CellBasis, inputs: &str) -> bool {
    inputs.split(' ').all(|input| basis.inputs.split(' ').any(|known| known == input))
}
