//! Adding, moving, narrowing and forgetting sources. Nothing here touches the user's files.

use std::path::{Path, PathBuf};

use kindred_indexing::{RecentFiles, looks_offline, names_one_path, parse_exclusions, pattern_for, pattern_root};
use kindred_store::{Change, File, Snapshot, Source};
use kindred_types::SourceId;
use kindred_types::paths::{real_path, resolve};
use tokio::task::block_in_place;

use crate::types::UserWork;
use crate::{Code, Error, Library, Result};

/// Whether servers and other programs may get the text of a source that is added.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    /// They may, unless the source is already marked as local-only.
    Default,
    /// It is marked before any of its text is read.
    LocalOnly,
}

/// What becomes of the user's quotes, notes and corrections when their documents leave the library.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WorkChoice {
    /// It stays, and finds its documents again when they return.
    Keep,
    Delete,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Removal {
    pub files: u64,
    /// What stayed, or was deleted if that was chosen.
    pub work: UserWork,
}

pub(crate) fn source(snapshot: &Snapshot, id: i64) -> Result<Source> {
    snapshot.sources()?.into_iter().find(|source| source.id == SourceId(id)).ok_or_else(Error::gone)
}

fn existing(path: &Path) -> Result<(PathBuf, bool)> {
    let real = real_path(path).map_err(|cause| {
        Error::new(Code::NotFound, format!("{} cannot be added: {cause}. Check its name.", path.display()))
    })?;
    let is_folder = real.is_dir();
    Ok((real, is_folder))
}

impl Library {
    /// Adds all of these, or none if one does not exist, and returns their full paths. `follow` or `sync_paths` then
    /// indexes them.
    pub fn add_sources(&self, paths: &[PathBuf], sharing: Sharing) -> Result<Vec<PathBuf>> {
        let sources = paths.iter().map(|path| existing(path)).collect::<Result<Vec<(PathBuf, bool)>>>()?;
        // Among several, as when a shell expands `*`, a secret was not asked for.
        let is_secret_alone = matches!(&sources[..], [(path, false)] if kindred_extract::secret_of(path).is_some());
        self.write(|change| {
            for (path, is_folder) in &sources {
                let is_new = change.sources()?.iter().all(|known| known.path != *path);
                if is_new {
                    change.forget_private_place(path)?;
                }
                let source = change.add_source(path, *is_folder)?;
                if is_new {
                    inherit_exclusions(change, source, path)?;
                }
                if sharing == Sharing::LocalOnly {
                    change.set_local_only(source, true)?;
                }
                if is_secret_alone {
                    include_in_patterns(change, &self::source(change, source.0)?, path)?;
                }
            }
            Ok(())
        })?;
        let paths: Vec<PathBuf> = sources.into_iter().map(|(path, _)| path).collect();
        self.indexer.signals.request_scan(paths.clone());
        Ok(paths)
    }

    /// The id of the source at `path`.
    pub fn source_at(&self, path: &Path) -> Result<i64> {
        let path = resolve(path);
        self.read(|snapshot| {
            match (snapshot.sources()?.into_iter().find(|source| source.path == path), snapshot.source_around(&path)?) {
                (Some(source), _) => Ok(source.id.0),
                (None, Some(outer)) => Err(Error::new(
                    Code::NotFound,
                    format!(
                        "{} is not a source of its own, but part of {}. Leave it out with `kindred exclude`.",
                        path.display(),
                        outer.path.display()
                    ),
                )),
                (None, None) => Err(Error::new(
                    Code::NotFound,
                    format!("{} is not a source of this library. `kindred status` lists them.", path.display()),
                )),
            }
        })
    }

    /// Forgets sources, and leaves none of their text in the library's files. One that lies inside a remaining source
    /// is excluded from that, or the next scan would bring it back.
    pub fn remove_sources(&self, ids: &[i64], work: WorkChoice) -> Result<Removal> {
        let removal = self.write(|change| {
            let mut sources = ids.iter().map(|&id| source(change, id)).collect::<Result<Vec<Source>>>()?;
            sources.sort_by_key(|source| source.id);
            sources.dedup();
            let mut removal = Removal::default();
            // While all are still sources, so that the work in an inner one is counted once.
            for source in &sources {
                removal.work += count_or_delete_work(change, &source.path, work)?;
            }
            for source in &sources {
                removal.files += change.remove_source(source)?;
            }
            for source in &sources {
                if let Some(mut outer) = change.source_around(&source.path)? {
                    outer.exclusions.push(pattern_for(&outer.path, &source.path));
                    change.set_exclusions(outer.id, &outer.exclusions)?;
                }
            }
            Ok(removal)
        })?;
        self.indexer.finish_forgetting()?;
        self.indexer.signals.request_scan([]);
        Ok(removal)
    }

    /// The user's work on the documents that are, or last were, in a source.
    pub fn work_in_source(&self, id: i64) -> Result<UserWork> {
        self.read(|snapshot| Ok(snapshot.work_in(&source(snapshot, id)?.path)?))
    }

    /// Whether all that was at or below `path` has left the library, and work on it has stayed.
    pub fn has_kept_work(&self, path: &Path) -> Result<bool> {
        let path = resolve(path);
        self.read(|snapshot| {
            if let Some(holder) = snapshot.source_around(&path)? {
                for file in snapshot.files_in(holder.id, &path)? {
                    if snapshot.hash_of(file)?.is_some() {
                        return Ok(false);
                    }
                }
            }
            Ok(!snapshot.work_in(&path)?.is_empty())
        })
    }

    /// Deletes the user's work on what is, or last was, at or below `path`, and returns how much that was.
    pub fn delete_work_in(&self, path: &Path) -> Result<UserWork> {
        let deleted = self.write(|change| count_or_delete_work(change, &resolve(path), WorkChoice::Delete))?;
        self.indexer.finish_forgetting()?;
        Ok(deleted)
    }

    /// Points a source to the place that it has moved to, and returns that place's full path. Nothing is embedded
    /// again.
    pub fn relocate_source(&self, id: i64, to: &Path) -> Result<PathBuf> {
        let (to, is_folder) = existing(to)?;
        self.write(|change| {
            let moved = source(change, id)?;
            let all = change.sources()?;
            if moved.is_folder != is_folder {
                return Err(Error::new(Code::Usage, "A folder can only be pointed to a folder, and a file to a file."));
            }
            if all.iter().any(|other| other.path == to && other.id != moved.id) {
                let next =
                    "Remove the old one instead: your quotes and corrections stay, and find their documents there";
                return Err(Error::new(Code::Usage, format!("{} is already a source. {next}.", to.display())));
            }
            // The next scan would take the files that are not there for deleted.
            let files = change.files_in(moved.id, &moved.path)?.into_iter().filter_map(|id| change.file(id).ok()?);
            let mut indexed = files.filter(|file| file.content.is_some()).peekable();
            let is_there = |file: File| file.path.strip_prefix(&moved.path).map_or(true, |rest| to.join(rest).exists());
            if is_folder && indexed.peek().is_some() && !indexed.any(is_there) {
                let next = "Choose the folder that it has moved to, or add this one as a source of its own";
                let message = format!("{} holds none of the source's files. {next}.", to.display());
                return Err(Error::new(Code::NotFound, message));
            }
            Ok(change.move_sources(&moved.path, &to)?)
        })?;
        self.indexer.signals.request_scan([to.clone()]);
        Ok(to)
    }

    /// Replaces a source's exclusions, which are patterns as in `.gitignore`, and forgets what they leave out.
    pub fn set_exclusions(&self, id: i64, patterns: &[String]) -> Result<()> {
        let patterns: Vec<String> = patterns
            .iter()
            .flat_map(|pattern| pattern.lines())
            .filter(|line| !line.trim().is_empty())
            .map(str::to_owned)
            .collect();
        let (path, changed) = self.write(|change| {
            let source = source(change, id)?;
            parse_exclusions(&source.path, &patterns)?;
            if patterns.iter().any(|new| !source.exclusions.contains(new)) {
                refuse_if_offline(&source, change.has_files(source.id)?)?;
            }
            change.set_exclusions(source.id, &patterns)?;
            Ok((source.path, source.exclusions != patterns))
        })?;
        block_in_place(|| self.indexer.scan(&[path].into(), RecentFiles::Read))?;
        let forgets = self.write(|change| {
            // Another process may have been quicker to delete what the scan left out, but would leave traces of it.
            let forgets = change.has_garbage()? || changed && !patterns.is_empty();
            if forgets {
                change.begin_forgetting()?;
            }
            Ok(forgets)
        })?;
        self.indexer.signals.wake_work();
        if forgets {
            self.indexer.finish_forgetting()?;
        }
        Ok(())
    }

    /// Replaces a source's patterns, but not the paths that were removed or excluded one by one, which it returns.
    pub fn replace_patterns(&self, id: i64, patterns: &[String]) -> Result<Vec<String>> {
        let mut kept = self.read(|snapshot| source(snapshot, id))?.exclusions;
        kept.retain(|pattern| names_one_path(pattern) && !patterns.contains(pattern));
        // The last pattern that matches decides, so no `!pattern` brings these back.
        self.set_exclusions(id, &[patterns, &kept].concat())?;
        Ok(kept)
    }

    /// Leaves a file or folder out of the source that holds it, and returns the user's work on it. One that is a
    /// source itself is removed.
    pub fn exclude_path(&self, path: &Path, work: WorkChoice) -> Result<UserWork> {
        if let Some(own) = self.read(|snapshot| Ok(snapshot.sources()?))?.into_iter().find(|source| source.path == path)
        {
            return Ok(self.remove_sources(&[own.id.0], work)?.work);
        }
        if work == WorkChoice::Delete
            && self.has_kept_work(path)?
            && self.read(|snapshot| holder_of(snapshot, path)).is_err()
        {
            return self.delete_work_in(path);
        }
        if path.symlink_metadata().is_err() && self.read(|snapshot| Ok(snapshot.file_at(path)?))?.is_none() {
            return Err(Error::new(Code::NotFound, format!("{} does not exist. Check its name.", path.display())));
        }
        let mut holder = self.read(|snapshot| holder_of(snapshot, path))?;
        let pattern = pattern_for(&holder.path, path);
        holder.exclusions.retain(|other| *other != pattern);
        holder.exclusions.push(pattern);
        // Nothing is deleted for an exclusion that is refused.
        refuse_if_offline(&holder, self.read(|snapshot| Ok(snapshot.has_files(holder.id)?))?)?;
        let affected = self.write(|change| count_or_delete_work(change, path, work))?;
        self.set_exclusions(holder.id.0, &holder.exclusions)?;
        self.indexer.finish_forgetting()?;
        Ok(affected)
    }

    /// Takes back the removal or exclusion of one path inside a source. The next scan finds it.
    pub fn undo_exclusion(&self, path: &Path) -> Result<()> {
        let mut holder = self.read(|snapshot| holder_of(snapshot, path))?;
        let pattern = pattern_for(&holder.path, path);
        if !holder.exclusions.contains(&pattern) {
            let message = format!(
                "{0} was not excluded by its path. `kindred status {0}` says what leaves it out.",
                path.display()
            );
            return Err(Error::new(Code::NotFound, message));
        }
        holder.exclusions.retain(|other| *other != pattern);
        self.set_exclusions(holder.id.0, &holder.exclusions)
    }

    /// Has a file of a source read whatever the rules say, with its secrets, and returns the path to scan for that.
    pub fn include_path(&self, path: &Path) -> Result<PathBuf> {
        let path = self.full_path(path)?;
        if path.is_symlink() {
            return self.add_link_target(&path);
        }
        let (path, is_folder) = existing(&path)?;
        self.write(|change| {
            let holder = match change.file_at(&path)? {
                Some(file) => file.source,
                // No scan has come to it, as below a folder that is left out, so a pattern might not either.
                None => holder_of(change, &path).and_then(|_| Ok(change.add_source(&path, is_folder)?))?,
            };
            include_in_patterns(change, &source(change, holder.0)?, &path)
        })?;
        self.indexer.signals.request_scan([path.clone()]);
        Ok(path)
    }

    /// Adds what a link leads to, and returns its path. It never leaves this computer if the link's source does not.
    pub fn add_link_target(&self, link: &Path) -> Result<PathBuf> {
        let local_only =
            self.read(|snapshot| Ok(snapshot.local_only_sources()?.contains(&holder_of(snapshot, link)?.id)))?;
        let sharing = if local_only { Sharing::LocalOnly } else { Sharing::Default };
        self.add_sources(&[link.to_owned()], sharing)?.pop().ok_or_else(Error::gone)
    }
}

fn holder_of(snapshot: &Snapshot, path: &Path) -> Result<Source> {
    let outside = || Error::new(Code::NotFound, format!("{} is in no source of this library.", path.display()));
    snapshot.source_around(path)?.ok_or_else(outside)
}

fn refuse_if_offline(source: &Source, had_files: bool) -> Result<()> {
    if !looks_offline(source, had_files) {
        return Ok(());
    }
    let next = "Connect it and try again, or remove the whole source";
    Err(Error::new(
        Code::Offline,
        format!("{} is offline, so nothing of it can be left out now. {next}.", source.path.display()),
    ))
}

/// Counts the user's work at or below `path`, and deletes it if that was chosen.
fn count_or_delete_work(change: &Change, path: &Path, choice: WorkChoice) -> Result<UserWork> {
    let work = change.work_in(path)?;
    if choice == WorkChoice::Delete {
        change.delete_work_in(path)?;
        change.begin_forgetting()?;
    }
    Ok(work)
}

/// Has a new source leave out what was removed or excluded, path by path, below it from the source around it.
fn inherit_exclusions(change: &Change, id: SourceId, path: &Path) -> Result<()> {
    let Some(outer) = change.source_around(path)? else { return Ok(()) };
    let prefix = pattern_for(&outer.path, path);
    let below = outer.exclusions.iter().filter_map(|pattern| pattern.strip_prefix(&prefix));
    let inherited = Vec::from_iter(below.filter(|rest| names_one_path(rest)).map(str::to_owned));
    Ok(change.set_exclusions(id, &inherited)?)
}

/// Gives a source the `!pattern` that names one path, in place of any exclusion of it.
fn include_in_patterns(change: &Change, source: &Source, path: &Path) -> Result<()> {
    let exclusion = pattern_for(pattern_root(source), path);
    if exclusion.is_empty() {
        return Ok(());
    }
    let inclusion = format!("!{exclusion}");
    let mut patterns = source.exclusions.clone();
    patterns.retain(|other| *other != exclusion && *other != inclusion);
    patterns.push(inclusion);
    Ok(change.set_exclusions(source.id, &patterns)?)
}
