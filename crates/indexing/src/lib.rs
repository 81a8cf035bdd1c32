//! Keeps the library in step with its sources.
//!
//! There are four stages: scan, read, embed and OCR. The database is the queue between them, so each can stop at any
//! moment and go on in any process. `sync` runs them once, and `follow` for as long as it is left running.

mod embed;
mod follow;
mod forget;
mod lock;
mod ocr;
mod platform;
mod read;
mod scan;
mod stored;
mod supervise;
mod sync;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kindred_inference::LibraryModels;
use kindred_store::Database;
use kindred_types::{Report, Reporter, Result, SourceId};
use kindred_worker::Launcher;
pub use platform::is_online_only;
pub use platform::shared_folders::{journal_for, library_warning};
pub use scan::RecentFiles;
pub use scan::path_patterns::{names_one_path, pattern_for};
pub use scan::rules::{Rule, parse_exclusions, pattern_root, rule_in_words};
pub use scan::walk::{link_target, looks_offline};
use tokio::sync::Notify;

/// Runs the stages on one library. Clones share their signals.
#[derive(Clone)]
pub struct Indexer {
    database: Database,
    models: LibraryModels,
    launcher: Launcher,
    reporter: Reporter,
    catalogues: Arc<scan::catalogues::Catalogues>,
    pub signals: Arc<Signals>,
}

impl Indexer {
    pub fn new(database: Database, models: LibraryModels, launcher: Launcher, reporter: Reporter) -> Self {
        Self { database, models, launcher, reporter, catalogues: Arc::default(), signals: Arc::default() }
    }

    pub fn source_paths(&self) -> Result<Vec<PathBuf>> {
        self.database.read(|snapshot| Ok(snapshot.sources()?.into_iter().map(|source| source.path).collect()))
    }
}

/// How the stages of one process wake each other, and what they share.
#[derive(Default)]
pub struct Signals {
    pub scan: Notify,
    pub read: Notify,
    pub embed: Notify,
    pub ocr: Notify,
    pub reclaim: Notify,
    shared: Mutex<Shared>,
}

#[derive(Default)]
pub struct Shared {
    pub report: Report,
    /// The paths that the user or a timer asked to have scanned.
    pub requested: BTreeSet<PathBuf>,
    /// The paths at which the watcher saw a change.
    pub touched: BTreeSet<PathBuf>,
    /// The files that were being written when a scan saw them.
    deferred: scan::debounce::Deferred,
    /// A watched folder was replaced, or a new one could not be watched.
    pub lost_watches: bool,
    /// The sources that cannot be watched, and why.
    pub unwatched: HashMap<SourceId, String>,
    /// The user has resumed a run that the battery paused.
    pub despite_battery: bool,
}

impl Signals {
    pub fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn request_scan(&self, paths: impl IntoIterator<Item = PathBuf>) {
        self.shared().requested.extend(paths);
        self.scan.notify_one();
    }

    pub fn wake_work(&self) {
        [&self.read, &self.embed, &self.ocr, &self.reclaim].into_iter().for_each(Notify::notify_one);
    }
}
