//! Lists a source, and says what each entry is. It opens no file but `.gitignore`.

use std::collections::BTreeSet;
use std::fs::{self, DirEntry, Metadata};
use std::io::{self, ErrorKind};
use std::ops::Bound;
use std::path::{Path, PathBuf};

use kindred_error::Result;
use kindred_store::{Source, Stamp};
use kindred_types::paths::resolve;

use crate::platform;
use crate::rules::{Rule, Rules, lies_hidden_in};

#[derive(Debug)]
pub enum Entry {
    File(Stamp),
    /// With its stamp, where its placeholder has it.
    OnlineOnly(Option<Stamp>),
    /// A file or folder that cannot be looked at. Whatever the library knows of it, or below it, stays.
    Unreadable(io::Error),
    LeftOut(String),
    /// A folder on which a drive is mounted. Its entries follow.
    Mount,
}

pub struct Walk<'a> {
    pub source: &'a Source,
    pub all_sources: &'a [Source],
    /// Only what lies at or below these is reported.
    pub wanted: &'a BTreeSet<PathBuf>,
    pub rules: Rules,
    pub found: &'a mut dyn FnMut(PathBuf, Entry) -> Result<()>,
}

/// Whether a folder shows any entry. A file manager may leave hidden files in an empty mount point.
pub fn is_in_use(folder: &Path) -> io::Result<bool> {
    let shows = |entry: DirEntry| {
        !entry.file_name().as_encoded_bytes().starts_with(b".") || placeholder_for(&entry.path()).is_some()
    };
    Ok(fs::read_dir(folder)?.flatten().any(shows))
}

/// Whether a source seems to be on a drive that is not there, as against having had its files deleted.
pub fn looks_offline(source: &Source, had_files: bool) -> bool {
    match source.is_folder {
        true => is_in_use(&source.path)
            .map_or_else(|cause| cause.kind() != ErrorKind::PermissionDenied, |in_use| !in_use && had_files),
        false => {
            !source.path.exists() && !source.path.parent().is_some_and(|folder| is_in_use(folder).unwrap_or(false))
        }
    }
}

/// iCloud may keep `.Lease.pdf.icloud` in place of `Lease.pdf`.
pub fn placeholder_for(path: &Path) -> Option<PathBuf> {
    Some(path.with_file_name(path.file_name()?.to_str()?.strip_prefix('.')?.strip_suffix(".icloud")?))
}

impl Walk<'_> {
    pub fn run(mut self) -> Result<()> {
        let root = self.source.path.clone();
        let whole = root.ancestors().any(|path| self.wanted.contains(path));
        match fs::metadata(&root) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
            metadata => self.visit(root, metadata, whole, &mut Vec::new()),
        }
    }

    /// `links` are the real places of the links that were followed to get here.
    fn visit(
        &mut self,
        path: PathBuf,
        metadata: io::Result<Metadata>,
        whole: bool,
        links: &mut Vec<PathBuf>,
    ) -> Result<()> {
        let entry = match metadata {
            Ok(folder) if folder.is_dir() => {
                match fs::read_dir(&path).and_then(Iterator::collect::<io::Result<Vec<DirEntry>>>) {
                    Ok(entries) => {
                        if path != self.source.path && platform::is_mount_point(&path) {
                            (self.found)(path.clone(), Entry::Mount)?;
                        }
                        self.rules.enter(&path);
                        entries.into_iter().try_for_each(|entry| self.visit_entry(&entry, whole, links))?;
                        self.rules.leave();
                        return Ok(());
                    }
                    Err(cause) => Entry::Unreadable(cause),
                }
            }
            Ok(other) if !other.is_file() => Entry::LeftOut(Rule::Special.stored()),
            Ok(file) if platform::is_online_only(&file) => Entry::OnlineOnly(Some((&file).into())),
            Ok(file) => Entry::File((&file).into()),
            Err(cause) => Entry::Unreadable(cause),
        };
        (self.found)(path, entry)
    }

    fn visit_entry(&mut self, entry: &DirEntry, whole: bool, links: &mut Vec<PathBuf>) -> Result<()> {
        let evicted = placeholder_for(&entry.path()).filter(|real| !real.exists());
        let path = evicted.clone().unwrap_or_else(|| entry.path());
        let whole = whole || self.wanted.contains(&path);
        let leads_to_wanted = || {
            self.wanted
                .range::<Path, _>((Bound::Excluded(&*path), Bound::Unbounded))
                .next()
                .is_some_and(|next| next.starts_with(&path))
        };
        if !whole && !leads_to_wanted()
            || self.all_sources.iter().any(|inner| inner.path.as_os_str() == path.as_os_str())
        {
            return Ok(());
        }

        let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
        let metadata = if is_link { fs::metadata(&path) } else { entry.metadata() };
        // The placeholder of a file in iCloud is hidden, and the file is not.
        let is_hidden = evicted.is_none() && platform::is_flagged_hidden(|| entry.metadata());
        if let Some(rule) = self.rules.leaves_out(&path, metadata.as_ref().is_ok_and(Metadata::is_dir), is_hidden) {
            return (self.found)(path, Entry::LeftOut(rule));
        }
        match (evicted, is_link, &metadata) {
            (Some(_), ..) => (self.found)(path, Entry::OnlineOnly(None)),
            // It was deleted a moment ago.
            (_, false, Err(cause)) if cause.kind() == ErrorKind::NotFound => Ok(()),
            (_, true, Ok(_)) => {
                let target = resolve(&path);
                let mut searched = self.all_sources.iter().map(|source| &source.path).chain(links.iter());
                let loops = links.iter().chain([&self.source.path]).any(|place| place.starts_with(&target));
                // On a Mac, `~/Dropbox` and its like lead into `~/Library`, which is not walked.
                if loops || searched.any(|place| target.starts_with(place) && !lies_hidden_in(place, &target)) {
                    return (self.found)(path, Entry::LeftOut(Rule::LinkBack.stored()));
                }
                links.push(target);
                self.visit(path, metadata, whole, links)?;
                links.pop();
                Ok(())
            }
            _ => self.visit(path, metadata, whole, links),
        }
    }
}
