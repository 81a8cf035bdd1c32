//! Adding, moving, narrowing and forgetting sources. Nothing here touches the user's files.

use std::path::{Path, PathBuf};

use kindred_indexing::{Patience, looks_offline, parse_exclusions};
use kindred_store::{File, FileId, Snapshot, Source, SourceId};
use kindred_types::paths::{real_path, resolve};
use tokio::task::block_in_place;

use crate::{Code, Error, Library, Result};

pub(crate) fn source(library: &Snapshot, id: i64) -> Result<Source> {
    library.sources()?.into_iter().find(|source| source.id == SourceId(id)).ok_or_else(Error::gone)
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
    pub fn add_sources(&self, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
        self.add_sources_marked(paths, false)
    }

    /// A source that is there already keeps its mark.
    pub(crate) fn add_sources_marked(&self, paths: &[PathBuf], local_only: bool) -> Result<Vec<PathBuf>> {
        let sources = paths.iter().map(|path| existing(path)).collect::<Result<Vec<(PathBuf, bool)>>>()?;
        self.write(|library| {
            for (path, is_folder) in &sources {
                let source = library.add_source(path, *is_folder)?;
                local_only.then(|| library.set_local_only(source, true)).transpose()?;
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
        self.read(|library| {
            match (library.sources()?.into_iter().find(|source| source.path == path), library.source_around(&path)?) {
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
    pub fn remove_sources(&self, ids: &[i64]) -> Result<u64> {
        let removed = self.write(|library| {
            let sources = ids.iter().map(|&id| source(library, id)).collect::<Result<Vec<Source>>>()?;
            let files =
                sources.iter().map(|source| library.remove_source(source)).sum::<kindred_store::Result<u64>>()?;
            for source in &sources {
                if let Some(mut outer) = library.source_around(&source.path)? {
                    outer.exclusions.push(pattern_for(&outer.path, &source.path));
                    library.set_exclusions(outer.id, &outer.exclusions)?;
                }
            }
            Ok(files)
        })?;
        self.indexer.finish_forgetting()?;
        self.indexer.signals.request_scan([]);
        Ok(removed)
    }

    /// Points a source to the place that it has moved to, and returns that place's full path. Nothing is embedded again.
    pub fn relocate_source(&self, id: i64, to: &Path) -> Result<PathBuf> {
        let (to, is_folder) = existing(to)?;
        self.write(|library| {
            let (moved, all) = (source(library, id)?, library.sources()?);
            if moved.is_folder != is_folder {
                return Err(Error::new(Code::Usage, "A folder can only be pointed to a folder, and a file to a file."));
            }
            if all.iter().any(|other| other.path == to && other.id != moved.id) {
                return Err(Error::new(Code::Usage,
                    format!("{} is already a source. Remove the old one instead.", to.display()),
                ));
            }
            // The next scan would take the files that are not there for deleted.
            let mut known = library.files_in(moved.id, &moved.path)?.into_iter().filter_map(|id| library.file(id).ok()?).filter(|file| file.content.is_some()).peekable();
            let is_there = |file: File| file.path.strip_prefix(&moved.path).map_or(true, |rest| to.join(rest).exists());
            if is_folder && known.peek().is_some() && !known.any(is_there) {
                let message = format!("{} holds none of the source's files. Choose the folder that it has moved to, or add this one as a source of its own.", to.display());
                return Err(Error::new(Code::NotFound, message));
            }
            // Sources inside it have moved with it.
            for inner in &all {
                if let Ok(rest) = inner.path.strip_prefix(&moved.path) {
                    library.move_source(inner, &to.components().chain(rest.components()).collect::<PathBuf>())?;
                }
            }
            Ok(())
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
        let (path, changed) = self.write(|library| {
            let source = source(library, id)?;
            parse_exclusions(&source.path, &patterns)?;
            if patterns.iter().any(|new| !source.exclusions.contains(new))
                && looks_offline(&source, library.has_files(source.id)?)
            {
                let next = "Connect it and try again, or remove the whole source";
                return Err(Error::new(
                    Code::Offline,
                    format!("{} is offline, so nothing of it can be left out now. {next}.", source.path.display()),
                ));
            }
            library.set_exclusions(source.id, &patterns)?;
            Ok((source.path, source.exclusions != patterns))
        })?;
        block_in_place(|| self.indexer.scan(&[path].into(), Patience::ReadAll))?;
        let forgets = self.write(|library| {
            // Another process may have been quicker to delete what the scan left out, but would leave traces of it.
            let forgets = library.has_garbage()? || changed && !patterns.is_empty();
            Ok(forgets && library.begin_forgetting().map(|()| true)?)
        })?;
        self.indexer.signals.wake_work();
        if forgets {
            self.indexer.finish_forgetting()?;
        }
        Ok(())
    }

    /// Leaves a file or folder out of the source that holds it. One that is a source itself is removed.
    pub fn exclude_path(&self, path: &Path) -> Result<()> {
        if let Some(own) = self.read(|library| Ok(library.sources()?))?.into_iter().find(|source| source.path == path) {
            return self.remove_sources(&[own.id.0]).map(drop);
        }
        if path.symlink_metadata().is_err() && self.read(|library| Ok(library.file_at(path)?))?.is_none() {
            return Err(Error::new(Code::NotFound, format!("{} does not exist. Check its name.", path.display())));
        }
        let outside = || Error::new(Code::NotFound, format!("{} is in no source of this library.", path.display()));
        let mut holder = self.read(|library| library.source_around(path)?.ok_or_else(outside))?;
        holder.exclusions.push(pattern_for(&holder.path, path));
        self.set_exclusions(holder.id.0, &holder.exclusions)
    }

    /// The path of a file, exactly. The paths in results are only for showing.
    pub fn path_of(&self, file: i64) -> Result<PathBuf> {
        self.read(|library| Ok(library.file(FileId(file))?.ok_or_else(Error::gone)?.path))
    }
}

/// The pattern that matches `path` alone.
fn pattern_for(source: &Path, path: &Path) -> String {
    let literal = |letter: char| match letter {
        '*' | '?' | '[' | ']' | '{' | '}' | '\\' | ' ' => format!("\\{letter}"),
        // No pattern can spell a line end, or bytes that are not UTF-8.
        '\n' | '\r' | char::REPLACEMENT_CHARACTER => "*".to_owned(),
        _ => letter.to_string(),
    };
    let names = path.strip_prefix(source).unwrap_or(path).iter();
    names.map(|name| format!("/{}", name.to_string_lossy().chars().map(literal).collect::<String>())).collect()
}
