//! The first stage: compares the disk with the library by size and time, and queues what has changed.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use kindred_error::Result;
use kindred_extract::Code;
use kindred_store::{Cause, File, FileId, Seen, Source, Stamp};
use kindred_text::name_words;

use crate::Indexer;
use crate::commit::cause;
use crate::rules::{OwnFiles, Rules};
use crate::walk::{Entry, Walk, looks_offline};

const SYNCED: &str = "synced";
/// How many entries are compared with the library in one transaction.
const CHUNK: usize = 1000;
/// A file that was written this recently may still be being copied.
pub const QUIET: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    ReadAll,
    WaitForQuiet,
}

struct Scan<'a> {
    indexer: &'a Indexer,
    patience: Patience,
    /// The files that the library knew before the walk, and that it has not come across yet.
    missing: HashSet<FileId>,
    unquiet: Vec<PathBuf>,
    walked: bool,
}

impl Indexer {
    /// When a source was last scanned, in UTC.
    pub fn last_synced(&self) -> Result<Option<String>> {
        self.database.read(|library| Ok(library.setting(SYNCED)?))
    }

    /// Scans what lies at or below these paths, and returns the files that were left for later. It blocks.
    pub fn scan(&self, paths: &BTreeSet<PathBuf>, patience: Patience) -> Result<Vec<PathBuf>> {
        self.queue_outdated()?;
        let mut scan = Scan { indexer: self, patience, missing: HashSet::new(), unquiet: Vec::new(), walked: false };
        let sources = self.database.read(|library| Ok(library.sources()?))?;
        for source in &sources {
            scan.source(source, &sources, paths)?;
        }
        // Only now, when every moved file has been seen in its new place, can the old places go.
        if scan.walked {
            let removed = self.database.write(|library| {
                library.set_setting(SYNCED, &format!("{:.0}", jiff::Timestamp::now()))?;
                Ok(library.remove_files(&Vec::from_iter(scan.missing))?)
            })?;
            self.signals.shared().report.removed += removed;
        }
        Ok(scan.unquiet)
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

        let had_files = indexer.database.read(|library| Ok(library.has_files(source.id)?))?;
        let offline = looks_offline(source, had_files);
        if offline != source.offline {
            indexer.database.write(|library| Ok(library.set_offline(source.id, offline)?))?;
        }
        if offline {
            return Ok(());
        }

        let known = indexer.database.read(|library| {
            Ok(wanted
                .iter()
                .map(|path| library.files_in(source.id, path))
                .collect::<kindred_store::Result<Vec<_>>>()?)
        })?;
        self.missing.extend(known.iter().flatten());
        self.walked = true;
        let mut chunk = Vec::new();
        let mut found = |path: PathBuf, entry: Entry| {
            chunk.push((path, entry));
            if chunk.len() < CHUNK { Ok(()) } else { self.compare(source, std::mem::take(&mut chunk)) }
        };
        let rules = Rules::new(OwnFiles::of(indexer), &source.path, &source.exclusions)?;
        Walk { source, all_sources, wanted, rules, found: &mut found }.run()?;
        self.compare(source, chunk)?;

        // The drive may have been pulled during the walk.
        if looks_offline(source, had_files) {
            self.keep(known.iter().flatten());
            indexer.database.write(|library| Ok(library.set_offline(source.id, true)?))?;
        }
        Ok(())
    }

    fn keep<'a>(&mut self, files: impl IntoIterator<Item = &'a FileId>) {
        for file in files {
            self.missing.remove(file);
        }
    }

    fn compare(&mut self, source: &Source, chunk: Vec<(PathBuf, Entry)>) -> Result<()> {
        let (mut changes, mut unchanged, indexer) = (Vec::new(), 0, self.indexer);
        indexer.database.read(|library| {
            for (path, entry) in chunk {
                let known = library.file_at(&path)?;
                self.keep(known.as_ref().map(|known| &known.id));
                if matches!(entry, Entry::Unreadable(_)) {
                    self.keep(&library.files_in(source.id, &path)?);
                }
                match change(known.as_ref().filter(|known| known.source == source.id), entry) {
                    Some(Seen::ToRead(stamp)) if self.patience == Patience::WaitForQuiet && is_fresh(stamp) => {
                        self.unquiet.push(path)
                    }
                    Some(seen) => changes.push((path, seen)),
                    None => unchanged += u64::from(known.is_some_and(|known| known.content.is_some() && !known.queued)),
                }
            }
            Ok(())
        })?;
        indexer.signals.shared().report.unchanged += unchanged;
        if changes.is_empty() {
            return Ok(());
        }
        indexer.database.write(|library| {
            Ok(changes.iter().try_for_each(|(path, seen)| library.see_file(source.id, path, name_words(path), seen))?)
        })
    }
}

/// What must be recorded of an entry, given what the library knows of its path.
fn change(known: Option<&File>, entry: Entry) -> Option<Seen> {
    let has = |code: Code| known.is_some_and(|known| known.problem_code.as_deref() == Some(code.as_str()));
    let unless_known = |cause: Cause, code: Code| (!has(code)).then_some(Seen::OutOfReach(cause));
    let is_current = |stamp: Stamp| known.is_some_and(|known| known.stamp == stamp && known.rule.is_none());
    match entry {
        // Mending a file's permissions does not change its stamp.
        Entry::File(stamp) => {
            (!is_current(stamp) || has(Code::Unreadable) || has(Code::OnlineOnly)).then_some(Seen::ToRead(stamp))
        }
        // A file that was evicted after it was read keeps its index.
        Entry::OnlineOnly(stamp)
            if known.is_some_and(|known| known.content.is_some()) && stamp.is_none_or(is_current) =>
        {
            None
        }
        Entry::OnlineOnly(_) => unless_known(
            cause(Code::OnlineOnly, "It is kept only in the cloud. Download it, and Kindred will read it."),
            Code::OnlineOnly,
        ),
        Entry::Unreadable(error) => unless_known(
            cause(
                Code::Unreadable,
                &format!("It cannot be opened: {error}. Check its permissions, or where it links to."),
            ),
            Code::Unreadable,
        ),
        Entry::LeftOut(rule) => {
            (known.and_then(|known| known.rule.as_ref()) != Some(&rule)).then_some(Seen::LeftOut { rule })
        }
    }
}

fn is_fresh(stamp: Stamp) -> bool {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    u128::from((now.as_nanos() as i64).abs_diff(stamp.modified)) < QUIET.as_nanos()
}
