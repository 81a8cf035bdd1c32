//! Hears from the system when a source or the library's own file changes.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use kindred_bibliography::zotero;
use kindred_store::Source;
use notify::event::{AccessKind, AccessMode};
use notify::{Config, ErrorKind, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::scan::rules::OwnFiles;
use crate::scan::walk::placeholder_for;
use crate::{Indexer, platform};

/// Past this many changed paths, scanning the sources whole is quicker.
const MAX_TOUCHED: usize = 2000;

#[derive(Default)]
pub struct Watcher {
    folders: BTreeMap<PathBuf, RecursiveMode>,
    /// Watching ends when it is dropped.
    system: Option<RecommendedWatcher>,
}

/// The folder whose events tell of a source. Editors replace a file when they save it, so that is its folder.
fn folder_of(source: &Source) -> (&Path, RecursiveMode) {
    match source.path.parent() {
        Some(folder) if !source.is_folder => (folder, RecursiveMode::NonRecursive),
        _ => (&source.path, RecursiveMode::Recursive),
    }
}

impl Watcher {
    /// Watches the sources that are online, and returns whether those differ from the ones before. It blocks.
    pub fn update(&mut self, indexer: &Indexer, sources: &[Source]) -> bool {
        let online = || sources.iter().filter(|source| !source.offline);
        let own_folder = indexer.database.path().parent().map(|folder| (folder, RecursiveMode::NonRecursive));
        let wanted: Vec<(&Path, RecursiveMode)> = online().map(folder_of).chain(own_folder).collect();
        let covers = |outer: &(&Path, RecursiveMode), inner: &(&Path, RecursiveMode)| {
            outer != inner && outer.1 == RecursiveMode::Recursive && inner.0.starts_with(outer.0)
        };
        let outermost = wanted.iter().filter(|inner| !wanted.iter().any(|outer| covers(outer, inner)));
        let folders: BTreeMap<PathBuf, RecursiveMode> =
            outermost.map(|&(folder, mode)| (folder.to_owned(), mode)).collect();
        if folders == self.folders {
            return false;
        }

        // The old watches go first, because the system limits their number. The caller scans for what is missed.
        self.system = None;
        let heard_by = indexer.clone();
        let own = OwnFiles::of(indexer);
        let roots = Vec::from_iter(folders.keys().cloned());
        let hear = move |event: notify::Result<Event>| hear(&heard_by, &own, &roots, event);
        let mut system = RecommendedWatcher::new(
            hear,
            Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE),
        );
        let mut unwatched = HashMap::new();
        for (folder, mode) in &folders {
            let failure = match &mut system {
                Ok(system) => system.watch(folder, *mode).err().map(|error| explain(&error)),
                Err(error) => Some(explain(error)),
            };
            for source in online().filter(|source| folder_of(source).0.starts_with(folder)) {
                let network = platform::is_on_network(&source.path).then(|| "It is on a network drive".to_owned());
                unwatched.extend(
                    failure
                        .clone()
                        .or(network)
                        .map(|cause| (source.id, format!("{cause}, so it is rescanned every few minutes."))),
                );
            }
        }
        indexer.signals.shared().unwatched = unwatched;
        indexer.database.announce_change();
        self.folders = folders;
        self.system = system.ok();
        true
    }

    /// Makes the next `update` start afresh, after a watched folder has been replaced.
    pub fn forget(&mut self) {
        self.folders.clear();
    }
}

fn explain(error: &notify::Error) -> String {
    match error.kind {
        ErrorKind::MaxFilesWatch => {
            "It has more folders than the system lets a user watch (fs.inotify.max_user_watches)".to_owned()
        }
        _ => format!("It cannot be watched ({error})"),
    }
}

fn hear(indexer: &Indexer, own: &OwnFiles, roots: &[PathBuf], event: notify::Result<Event>) {
    let signals = &indexer.signals;
    let event = match event {
        Ok(event) if !event.need_rescan() && signals.shared().touched.len() < MAX_TOUCHED => event,
        // Events were lost, or there are too many to follow.
        other => {
            let mut shared = signals.shared();
            shared.touched.clear();
            shared.touched.extend(roots.iter().cloned());
            shared.lost_watches |= other.is_err();
            return signals.scan.notify_one();
        }
    };
    if matches!(event.kind, EventKind::Access(kind) if kind != AccessKind::Close(AccessMode::Write)) {
        return;
    }
    for path in event.paths {
        if own.holds(&path) {
            // Another process may have written.
            let name = path.as_os_str().as_encoded_bytes();
            if name.ends_with(b"-wal") || name.ends_with(b"-journal") {
                indexer.database.announce_change();
            }
            continue;
        }
        let repository_changed = path.ends_with(".git") && (event.kind.is_create() || event.kind.is_remove());
        let rules_changed = path.ends_with(".gitignore") || repository_changed || zotero::is_database(&path);
        let path = placeholder_for(&path)
            .or_else(|| path.parent().filter(|_| rules_changed).map(Path::to_owned))
            .unwrap_or(path);
        let mut shared = signals.shared();
        shared.lost_watches |= roots.contains(&path)
            && path.is_dir()
            && !rules_changed
            && !matches!(event.kind, EventKind::Modify(notify::event::ModifyKind::Metadata(_)));
        shared.touched.insert(path);
        signals.scan.notify_one();
    }
}
