//! Keeps the library in step with its sources.
//!
//! There are four stages: scan, read, embed and OCR. The database is the queue between them, so each can stop at any
//! moment and go on in any process. `sync` runs them once, and `follow` for as long as it is left running.

mod backlog;
mod catalogues;
#[cfg(target_os = "linux")]
mod cloud_mounts;
mod commit;
mod details;
mod embed;
mod feed;
mod follow;
mod forget;
mod growth;
mod ingest;
mod local_engine;
mod lock;
mod mounts;
mod parcel;
mod platform;
mod quiet;
mod read;
mod read_file;
mod recognise;
mod rules;
mod scan;
mod shared_folders;
mod sharing;
mod stand_in;
mod supervise;
mod sync;
mod unlock;
mod upgrade;
mod walk;
mod watch;
mod window_requests;
mod zotero_items;
mod zotero_notes;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kindred_inference::LibraryModels;
use kindred_store::Database;
use kindred_types::{Report, Reporter, Result, SourceId};
use kindred_worker::Launcher;
pub use platform::is_online_only;
pub use rules::{Rule, parse_exclusions, pattern_root, rule_in_words};
pub use scan::Patience;
pub use shared_folders::{journal_for, library_warning};
use tokio::sync::Notify;
pub use walk::{link_target, looks_offline};

/// Runs the stages on one library. Clones share their signals.
#[derive(Clone)]
pub struct Indexer {
    database: Database,
    models: LibraryModels,
    launcher: Launcher,
    reporter: Reporter,
    catalogues: Arc<catalogues::Catalogues>,
    pub signals: Arc<Signals>,
}

impl Indexer {
    pub fn new(database: Database, models: LibraryModels, launcher: Launcher, reporter: Reporter) -> Self {
        Self { database, models, launcher, reporter, catalogues: Arc::default(), signals: Arc::default() }
    }

    pub fn source_paths(&self) -> Result<Vec<PathBuf>> {
        self.database.read(|library| Ok(library.sources()?.into_iter().map(|source| source.path).collect()))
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
    /// Another process asks for this one's window.
    pub window: Notify,
    /// The watcher has just started or has lost events, so it may not have heard of that.
    missed_events: Notify,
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
    unquiet: quiet::Unquiet,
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
