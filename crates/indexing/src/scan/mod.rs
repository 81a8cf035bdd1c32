//! The first stage: compares the disk with the library by size and time, and queues what has changed.

pub mod catalogues;
pub mod debounce;
mod marks;
mod mounts;
pub mod path_patterns;
pub mod rules;
mod upgrade;
pub mod walk;
pub mod watch;
mod zotero_items;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use kindred_extract::Facts;
use kindred_store::{File, Seen, Source, Stamp};
use kindred_text::name_words;
use kindred_types::{Code, FileId, Result};

use crate::Indexer;
use crate::scan::debounce::{Deferred, is_quiet, longest_wait};
use crate::scan::marks::Arrival;
use crate::scan::rules::{OwnFiles, Rule, Rules};
use crate::scan::walk::{Entry, Walk, link_target, looks_offline};
use crate::stored::cause;

const SYNCED: &str = "synced";
/// How many entries are compared with the library in one transaction.
const CHUNK: usize = 1000;
/// How often a long walk stops for the files that were saved meanwhile.
const SCAN_TOUCHED_EVERY: Duration = Duration::from_secs(1);

/// What a scan does with a file that was written a moment ago.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RecentFiles {
    Read,
    Debounce,
}

struct Scan<'a> {
    indexer: &'a Indexer,
    recent_files: RecentFiles,
    /// The files that the library knew before the walk, and that it has not come across yet.
    missing: HashSet<FileId>,
    paths: &'a BTreeSet<PathBuf>,
    /// The private places that it came across and made sources. It leaves their files to a scan of their own.
    marked: BTreeSet<PathBuf>,
    deferred: Deferred,
    walked: bool,
    touched_scanned: Instant,
}

impl Indexer {
    /// When a source was last scanned, in UTC.
    pub fn last_synced(&self) -> Result<Option<String>> {
        self.database.read(|snapshot| Ok(snapshot.setting(SYNCED)?))
    }

    /// Scans what lies at or below these paths, and returns the files that were left for later. It blocks.
    pub fn scan(&self, paths: &BTreeSet<PathBuf>, recent_files: RecentFiles) -> Result<Deferred> {
        let mut scan = Scan {
            indexer: self,
            recent_files,
            missing: HashSet::new(),
            paths,
            marked: BTreeSet::new(),
            deferred: Deferred::new(),
            walked: false,
            touched_scanned: Instant::now(),
        };
        let sources = self.database.read(|snapshot| Ok(snapshot.sources()?))?;
        let mut wanted = paths.clone();
        wanted.extend(self.links_into(&sources, paths)?);
        for source in &sources {
            // It may have turned up elsewhere during this scan.
            if scan.marked.is_empty() || self.source_paths()?.contains(&source.path) {
                scan.source(source, &sources, &wanted)?;
            }
        }
        if !scan.marked.is_empty() {
            scan.deferred.extend(self.scan(&scan.marked, recent_files)?);
            // A source that is one file was taken for deleted, if its turn came before it was found.
            for path in &scan.marked {
                if let Some(file) = self.database.read(|snapshot| Ok(snapshot.file_at(path)?))? {
                    scan.missing.remove(&file.id);
                }
            }
        }
        // Only now, when every moved file has been seen in its new place, can the old places go.
        if scan.walked {
            let removed = self.database.write(|change| {
                change.set_setting(SYNCED, &format!("{:.0}", jiff::Timestamp::now()))?;
                Ok(change.remove_files(&Vec::from_iter(scan.missing))?)
            })?;
            self.signals.shared().report.removed += removed;
            self.apply_catalogues()?;
        }
        self.queue_outdated()?;
        Ok(scan.deferred)
    }

    /// The links that led out of the sources, and lead into one of those at `paths` now that it has been added.
    fn links_into(&self, sources: &[Source], paths: &BTreeSet<PathBuf>) -> Result<Vec<PathBuf>> {
        let scanned = Vec::from_iter(sources.iter().filter(|source| paths.contains(&source.path)));
        if scanned.is_empty() || scanned.len() == sources.len() {
            return Ok(Vec::new());
        }
        let links = self.database.read(|snapshot| Ok(snapshot.left_out_by(&Rule::LinkOut.stored(), u32::MAX)?))?;
        let leads_in = |link: &PathBuf| {
            let target = link_target(link);
            scanned.iter().any(|source| target.starts_with(&source.path))
        };
        Ok(links.into_iter().map(|link| link.path).filter(leads_in).collect())
    }
}

impl Scan<'_> {
    fn source(&mut self, source: &Source, all_sources: &[Source], wanted: &BTreeSet<PathBuf>) -> Result<()> {
        let indexer = self.indexer;
        let whole = BTreeSet::from([source.path.clone()]);
        let inside: BTreeSet<PathBuf> = wanted.iter().filter(|path| path.starts_with(&source.path)).cloned().collect();
        let wanted = match wanted.iter().any(|path| source.path.starts_with(path)) {
            false if inside.is_empty() => return Ok(()),
            false if !source.offline => &inside,
            _ => &whole,
        };

        let had_files = indexer.database.read(|snapshot| Ok(snapshot.has_files(source.id)?))?;
        let offline = looks_offline(source, had_files);
        if offline != source.offline {
            indexer.database.write(|change| Ok(change.set_offline(source.id, offline)?))?;
        }
        let folder = if source.is_folder { Some(source.path.as_path()) } else { source.path.parent() };
        let emptied = offline && folder.is_some_and(Path::is_dir);
        if emptied != indexer.database.read(|snapshot| Ok(snapshot.is_emptied(source.id)?))? {
            indexer.database.write(|change| Ok(change.set_emptied(source.id, emptied)?))?;
        }
        if offline {
            return Ok(());
        }
        indexer.note_private_place(&source.path)?;

        let known = indexer.database.read(|snapshot| {
            Ok(wanted
                .iter()
                .map(|path| snapshot.files_in(source.id, path))
                .collect::<kindred_store::Result<Vec<_>>>()?)
        })?;
        self.missing.extend(known.iter().flatten());
        self.walked = true;
        let mut chunk = Vec::new();
        let mut found = |path: PathBuf, entry: Entry| {
            chunk.push((path, entry));
            if chunk.len() < CHUNK {
                Ok(())
            } else {
                self.compare(source, std::mem::take(&mut chunk)).and_then(|()| self.scan_touched())
            }
        };
        let rules = Rules::new(OwnFiles::of(indexer), indexer.catalogues.clone(), source)?;
        Walk { source, all_sources, wanted, rules, found: &mut found }.run()?;
        self.compare(source, chunk)?;
        self.keep(&indexer.keep_unmounted(source, wanted)?);

        // The drive may have been pulled during the walk.
        if looks_offline(source, had_files) {
            self.keep(known.iter().flatten());
            indexer.database.write(|change| Ok(change.set_offline(source.id, true)?))?;
        }
        Ok(())
    }

    /// Has the files that the watcher saw change read now. They stay touched, since this scan may yet take one for
    /// gone.
    fn scan_touched(&mut self) -> Result<()> {
        if self.touched_scanned.elapsed() < SCAN_TOUCHED_EVERY {
            return Ok(());
        }
        let mut touched = self.indexer.signals.shared().touched.clone();
        touched.retain(|path| path.is_file());
        if (1..CHUNK).contains(&touched.len()) {
            self.indexer.scan(&touched, RecentFiles::Debounce)?;
            self.indexer.signals.wake_work();
        }
        self.touched_scanned = Instant::now();
        Ok(())
    }

    /// Leaves a file for a later scan if it is being written, and has not waited too long for that to end.
    fn defers(&mut self, path: &Path, stamp: Stamp, known: Option<&File>) -> bool {
        if self.recent_files == RecentFiles::Read || is_quiet(stamp) {
            return false;
        }
        let since = self.indexer.signals.shared().deferred.get(path).copied().unwrap_or_else(Instant::now);
        let waits = since.elapsed() < longest_wait(path, stamp, known.map(|known| known.stamp), self.paths);
        self.deferred.extend(waits.then(|| (path.to_owned(), since)));
        waits
    }

    fn keep<'a>(&mut self, files: impl IntoIterator<Item = &'a FileId>) {
        for file in files {
            self.missing.remove(file);
        }
    }

    /// Takes out of `changes` what lies in a private place, which becomes a source of its own.
    fn set_private_places_aside(&mut self, source: &Source, changes: &mut Vec<(PathBuf, Seen)>) -> Result<()> {
        let arrivals = Vec::from_iter(changes.iter().filter_map(|(path, seen)| match *seen {
            Seen::ToRead(stamp) | Seen::InCloud(_, stamp) => Some(Arrival { path, stamp }),
            _ => None,
        }));
        if !arrivals.is_empty() {
            self.marked.extend(self.indexer.mark_private_places(source, &arrivals)?);
        }
        changes.retain(|(path, _)| !path.ancestors().any(|above| self.marked.contains(above)));
        Ok(())
    }

    fn compare(&mut self, source: &Source, chunk: Vec<(PathBuf, Entry)>) -> Result<()> {
        let mut changes = Vec::new();
        let mut unchanged = 0;
        let indexer = self.indexer;
        // The files whose secrets the user has come to want, or no longer wants.
        let mut choices = Vec::new();
        let paths = Vec::from_iter(chunk.iter().map(|(path, _)| path.clone()));
        indexer.database.read(|snapshot| {
            for (path, entry) in chunk {
                let known = snapshot.file_at(&path)?;
                self.keep(known.as_ref().map(|known| &known.id));
                if matches!(entry, Entry::Unreadable(_)) {
                    self.keep(&snapshot.files_in(source.id, &path)?);
                }
                if let Entry::File { reads_secrets, .. } = entry
                    && reads_secrets != known.as_ref().is_some_and(|known| known.reads_secrets)
                {
                    choices.push((path.clone(), reads_secrets));
                }
                match to_record(known.as_ref().filter(|known| known.source == source.id), entry) {
                    Some(Seen::ToRead(stamp)) if self.defers(&path, stamp, known.as_ref()) => {}
                    Some(seen) => changes.push((path, seen)),
                    None => unchanged += u64::from(known.is_some_and(|known| known.content.is_some() && !known.queued)),
                }
            }
            Ok(())
        })?;
        indexer.signals.shared().report.unchanged += unchanged;
        self.set_private_places_aside(source, &mut changes)?;
        if !changes.is_empty() {
            indexer.database.write(|change| {
                for (path, seen) in &changes {
                    change.see_file(source.id, path, name_words(path), seen)?;
                }
                Ok(choices.iter().try_for_each(|(path, wanted)| change.set_reads_secrets(path, *wanted))?)
            })?;
        }
        indexer.apply_names(&paths)
    }
}

/// What must be recorded of an entry, given what the library knows of its path.
fn to_record(known: Option<&File>, entry: Entry) -> Option<Seen> {
    let has = |code: Code| known.is_some_and(|known| known.problem_code == Some(code));
    let unless_known = |facts: Facts| (!has(facts.code())).then(|| Seen::OutOfReach(cause(facts)));
    // A secret was found by reading the file, so it holds for as long as the stamp does.
    let is_secret = |known: &File| known.rule.as_ref().is_some_and(|rule| rule.starts_with(Rule::SECRET_START));
    let is_current =
        |stamp: Stamp| known.is_some_and(|known| known.stamp == stamp && (known.rule.is_none() || is_secret(known)));
    match entry {
        Entry::File { stamp, reads_secrets } => {
            let is_same_choice = known.is_some_and(|known| known.reads_secrets == reads_secrets);
            // Mending a file's permissions does not change its stamp.
            let is_due = has(Code::Unreadable) || has(Code::OnlineOnly);
            (!is_current(stamp) || !is_same_choice || is_due).then_some(Seen::ToRead(stamp))
        }
        // A file that was evicted after it was read keeps its index.
        Entry::OnlineOnly(Some(stamp)) => {
            // One that the user has asked for is queued with its problem.
            let is_unasked = |known: &File| known.queued && known.problem_code.is_none() && known.content.is_none();
            (!is_current(stamp) || known.is_some_and(is_unasked))
                .then(|| Seen::InCloud(cause(Facts::OnlineOnly), stamp))
        }
        Entry::OnlineOnly(None) if known.is_some_and(|known| known.content.is_some()) => None,
        Entry::OnlineOnly(None) => unless_known(Facts::OnlineOnly),
        Entry::Unreadable(error) => unless_known(Facts::CannotOpen { detail: error.to_string() }),
        Entry::Mount => {
            known.is_none_or(|known| !known.is_mount || known.problem_code.is_some()).then_some(Seen::Mount)
        }
        Entry::LeftOut(rule) => {
            (known.and_then(|known| known.rule.as_ref()) != Some(&rule)).then_some(Seen::LeftOut { rule })
        }
    }
}

#[cfg(test)]
mod tests {
    use kindred_types::{ContentId, SourceId};

    use super::*;

    #[test]
    fn a_file_that_stays_in_the_cloud_after_its_download_is_asked_for_again_only_when_it_changes() {
        let stamp = Stamp { size: 10, modified: 1 };
        let seen = |known: Option<&File>, stamp: Stamp| to_record(known, Entry::OnlineOnly(Some(stamp)));
        assert!(matches!(seen(None, stamp), Some(Seen::InCloud(_, kept)) if kept == stamp));
        let read = File {
            id: FileId(1),
            source: SourceId(1),
            path: PathBuf::new(),
            stamp,
            queued: false,
            content: Some(ContentId(1)),
            rule: None,
            problem_code: None,
            embeds_all: false,
            is_mount: false,
            reads_secrets: false,
        };
        assert_eq!(seen(Some(&read), stamp), None);
        assert!(matches!(seen(Some(&read), Stamp { size: 11, ..stamp }), Some(Seen::InCloud(..))));
        let evicted_before_it_was_read = File { queued: true, content: None, ..read };
        assert!(matches!(seen(Some(&evicted_before_it_was_read), stamp), Some(Seen::InCloud(..))));
    }
}
