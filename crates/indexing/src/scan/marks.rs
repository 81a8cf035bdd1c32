//! Has a private file or folder keep its mark when it turns up in a source, moved or after its removal.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use kindred_store::{File, PrivatePlace, Snapshot, Source, Stamp};
use kindred_types::Result;
use kindred_types::paths::resolve;

use crate::Indexer;
use crate::scan::walk::looks_offline;

/// How many of a missing source's files are looked for in a folder that may be a copy of it.
const SAMPLED_FILES: usize = 32;
const MODIFIED: char = '@';

/// A file that a scan is about to queue.
pub(super) struct Arrival<'a> {
    pub path: &'a Path,
    pub stamp: Stamp,
}

/// A file or folder that must be marked.
struct Found {
    path: PathBuf,
    /// Where it was, if it is the very same and nothing has taken its place.
    moved_from: Option<PathBuf>,
}

/// What the file system knows a file or folder by. It stays the same through a rename, and a copy has another.
///
/// The number of a deleted file is soon given to another, and the time of its birth tells the two apart. Where that is
/// not kept, a file's identity ends in [`MODIFIED`] and the time of its last change.
fn identity(path: &Path) -> Option<String> {
    let metadata = path.symlink_metadata().ok()?;
    let born = metadata.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    #[cfg(unix)]
    let (number, drive) =
        (std::os::unix::fs::MetadataExt::ino(&metadata), std::os::unix::fs::MetadataExt::dev(&metadata));
    #[cfg(not(unix))]
    let (number, drive) = (u64::from(metadata.is_dir()), born.filter(|born| !born.is_zero()).map(|_| 0)?);
    Some(match born.filter(|born| !born.is_zero()) {
        // A drive's own number may change when it is plugged in again.
        Some(born) => format!("{number} {}", born.as_nanos()),
        None if metadata.is_dir() => format!("{number} {drive}"),
        None => format!("{number} {drive}{MODIFIED}{}", Stamp::from(&metadata).modified),
    })
}

/// The part of an identity that no edit changes.
fn lasting(identity: &str) -> &str {
    identity.split(MODIFIED).next().unwrap_or(identity)
}

/// Whether `path` names something by itself: not through a link, and not in another letter case.
fn is_taken(path: &Path) -> bool {
    path.exists() && resolve(path) == path
}

impl Indexer {
    /// Remembers what is at `path` now, if that is a marked source.
    pub fn note_private_place(&self, path: &Path) -> Result<()> {
        if !self.database.read(|snapshot| Ok(snapshot.is_marked(path)?))? {
            return Ok(());
        }
        let identity = identity(path).unwrap_or_default();
        let places = self.database.read(|snapshot| Ok(snapshot.private_places()?))?;
        if places.iter().any(|place| place.path == path && place.identity == identity) {
            return Ok(());
        }
        self.database.write(|change| Ok(change.note_private_place(path, &identity)?))
    }

    /// Makes marked sources of the private places that hold these files of `source`, and returns their paths.
    pub(super) fn mark_private_places(&self, source: &Source, arrivals: &[Arrival]) -> Result<Vec<PathBuf>> {
        let found = self.database.read(|snapshot| {
            let places = snapshot.private_places()?;
            if places.is_empty() {
                return Ok(Vec::new());
            }
            let mut found = known_places(snapshot, &places, source, arrivals)?;
            found.extend(copies_of_missing_sources(snapshot, source, arrivals)?);
            Ok(found)
        })?;
        let mut marked: Vec<PathBuf> = Vec::new();
        for Found { path, moved_from } in found {
            if marked.iter().any(|outer| path.starts_with(outer)) {
                continue;
            }
            let is_folder = path.is_dir();
            self.database.write(|change| {
                if let Some(old) = &moved_from {
                    change.move_sources(old, &path)?;
                }
                Ok(change.set_local_only(change.add_source(&path, is_folder)?, true)?)
            })?;
            self.note_private_place(&path)?;
            marked.push(path);
        }
        Ok(marked)
    }
}

/// The arrivals, and folders around them, that have the path or the identity of a private place. Outer ones come first.
fn known_places(
    snapshot: &Snapshot,
    places: &[PrivatePlace],
    source: &Source,
    arrivals: &[Arrival],
) -> Result<Vec<Found>> {
    let marked: HashSet<PathBuf> = snapshot.marked_paths()?.into_iter().collect();
    let paths: HashSet<&Path> = places.iter().map(|place| &*place.path).collect();
    let mut by_identity: HashMap<&str, Vec<&PrivatePlace>> = HashMap::new();
    for place in places {
        by_identity.entry(lasting(&place.identity)).or_default().push(place);
    }
    let is_missing_source = |place: &&PrivatePlace| marked.contains(&place.path) && !is_taken(&place.path);

    let around = arrivals.iter().flat_map(|arrival| arrival.path.ancestors());
    let candidates =
        BTreeSet::from_iter(around.filter(|path| path.starts_with(&source.path) && !marked.contains(*path)));
    let mut found = Vec::new();
    for path in candidates {
        let own = identity(path);
        let alike = own.as_deref().and_then(|own| by_identity.get(lasting(own))).map_or(&[][..], Vec::as_slice);
        let moved_from = alike.iter().copied().find(is_missing_source).map(|place| place.path.clone());
        let was_private = alike.iter().any(|place| Some(&place.identity) == own.as_ref());
        // One that is still in its place has a hard link here, which is a copy like any other.
        let is_linked = alike.iter().any(|place| is_taken(&place.path) && identity(&place.path) == own);
        if paths.contains(path) || moved_from.is_some() || was_private && !is_linked {
            found.push(Found { path: path.to_owned(), moved_from });
        }
    }
    Ok(found)
}

/// The new files that seem to be those of a private source that has gone missing. A move to another drive, or of each
/// file by itself, keeps no folder's identity.
fn copies_of_missing_sources(snapshot: &Snapshot, source: &Source, arrivals: &[Arrival]) -> Result<Vec<Found>> {
    let private = snapshot.local_only_sources()?;
    if private.is_empty() || private.contains(&source.id) {
        return Ok(Vec::new());
    }
    let mut by_size: HashMap<i64, Vec<&Arrival>> = HashMap::new();
    for arrival in arrivals.iter().filter(|arrival| arrival.stamp.size > 0) {
        if snapshot.file_at(arrival.path)?.is_none() {
            by_size.entry(arrival.stamp.size).or_default().push(arrival);
        }
    }
    let sizes = Vec::from_iter(by_size.keys().copied());
    let is_missing = |other: &Source| !other.path.exists() || looks_offline(other, true);

    let mut found: Vec<Found> = Vec::new();
    for missing in snapshot.sources()?.iter().filter(|other| private.contains(&other.id) && is_missing(other)) {
        for old in snapshot.files_of_sizes(missing.id, &sizes)? {
            for new in &by_size[&old.stamp.size] {
                let is_same = new.stamp == old.stamp || new.path.file_name() == old.path.file_name();
                if is_same && !found.iter().any(|found| new.path.starts_with(&found.path)) {
                    let folder = copied_folder(snapshot, source, missing, &old, new.path)?;
                    found.push(Found { path: folder.unwrap_or(new.path).to_owned(), moved_from: None });
                }
            }
        }
    }
    Ok(found)
}

/// The folder that holds `new` as `missing` held `old`, if it has most of that source's files and held no text before.
fn copied_folder<'a>(
    snapshot: &Snapshot,
    source: &Source,
    missing: &Source,
    old: &File,
    new: &'a Path,
) -> Result<Option<&'a Path>> {
    let rest = old.path.strip_prefix(&missing.path).ok().filter(|rest| missing.is_folder && new.ends_with(rest));
    let folder = rest.and_then(|rest| new.ancestors().nth(rest.components().count()));
    let Some(folder) = folder.filter(|folder| folder.starts_with(&source.path)) else { return Ok(None) };
    for file in snapshot.files_in(source.id, folder)? {
        if snapshot.hash_of(file)?.is_some() {
            return Ok(None);
        }
    }
    let mut sample = snapshot.files_in(missing.id, &missing.path)?;
    sample.truncate(SAMPLED_FILES);
    let is_there = |file: File| file.path.strip_prefix(&missing.path).is_ok_and(|rest| folder.join(rest).exists());
    let mut there = 0;
    for &file in &sample {
        there += usize::from(snapshot.file(file)?.is_some_and(is_there));
    }
    Ok((2 * there > sample.len()).then_some(folder))
}
