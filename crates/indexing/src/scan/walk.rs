//! Lists a source, and says what each entry is. It follows no link, and opens no file but `.gitignore` and those
//! that it names and that may be mailboxes.

use std::collections::BTreeSet;
use std::fs::{self, DirEntry, Metadata};
use std::io::{self, ErrorKind};
use std::ops::Bound;
use std::path::{Path, PathBuf};

use kindred_store::{Source, Stamp};
use kindred_types::Result;
use kindred_types::paths::resolve;

use crate::platform;
use crate::scan::rules::{Rule, Rules, lies_hidden_in};

#[derive(Debug)]
pub enum Entry {
    /// With whether the user has asked for its secrets too.
    File {
        stamp: Stamp,
        reads_secrets: bool,
    },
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
            metadata => self.visit(root, metadata, whole),
        }
    }

    fn visit(&mut self, path: PathBuf, metadata: io::Result<Metadata>, whole: bool) -> Result<()> {
        let entry = match metadata {
            Ok(folder) if folder.is_dir() => {
                match fs::read_dir(&path).and_then(Iterator::collect::<io::Result<Vec<DirEntry>>>) {
                    Ok(entries) => {
                        if path != self.source.path && platform::is_mount_point(&path) {
                            (self.found)(path.clone(), Entry::Mount)?;
                        }
                        self.rules.enter(&path);
                        entries.into_iter().try_for_each(|entry| self.visit_entry(&entry, whole))?;
                        self.rules.leave();
                        return Ok(());
                    }
                    Err(cause) => Entry::Unreadable(cause),
                }
            }
            Ok(other) if !other.is_file() => Entry::LeftOut(Rule::Special.stored()),
            Ok(file) if self.rules.is_named(&path) => Entry::File { stamp: (&file).into(), reads_secrets: true },
            Ok(file) if platform::is_online_only(&file) => Entry::OnlineOnly(Some((&file).into())),
            Ok(file) => Entry::File { stamp: (&file).into(), reads_secrets: false },
            Err(cause) => Entry::Unreadable(cause),
        };
        (self.found)(path, entry)
    }

    fn visit_entry(&mut self, entry: &DirEntry, whole: bool) -> Result<()> {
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
        let is_folder = if is_link { path.is_dir() } else { entry.file_type().is_ok_and(|kind| kind.is_dir()) };
        // The placeholder of a file in iCloud is hidden, and the file is not.
        let is_hidden = evicted.is_none() && platform::is_flagged_hidden(|| entry.metadata());
        if let Some(rule) = self.rules.leaves_out(&path, is_folder, is_hidden) {
            // A folder that git ignores stands for all that is left out below it, but its documents are looked for.
            if !self.rules.is_in_ignored_folder() {
                (self.found)(path.clone(), Entry::LeftOut(rule.stored()))?;
            }
            if !(is_folder && !is_link && matches!(rule, Rule::Gitignore { .. })) {
                return Ok(());
            }
        }
        if evicted.is_some() {
            return (self.found)(path, Entry::OnlineOnly(None));
        }
        if is_link {
            return self.visit_link(path, whole);
        }
        match platform::current_metadata(entry) {
            // It was deleted a moment ago.
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
            metadata => self.visit(path, metadata, whole),
        }
    }

    /// A link can lead anywhere, also into a hidden folder of its own source, so the user decides whether to add that.
    fn visit_link(&mut self, path: PathBuf, whole: bool) -> Result<()> {
        let target = link_target(&path);
        let is_searched = |source: &Source| target.starts_with(&source.path) && !lies_hidden_in(&source.path, &target);
        let leads_back = self.all_sources.iter().any(is_searched);
        let rule = match fs::metadata(&path) {
            Ok(file) if file.is_file() && is_annexed(&path, &target) => return self.visit(path, Ok(file), whole),
            Err(cause) if leads_back => return (self.found)(path, Entry::Unreadable(cause)),
            _ if leads_back => Rule::LinkBack,
            _ => Rule::LinkOut,
        };
        (self.found)(path, Entry::LeftOut(rule.stored()))
    }
}

/// Where a link leads, even if nothing is there now.
pub fn link_target(link: &Path) -> PathBuf {
    match fs::read_link(link) {
        Ok(target) if !link.exists() => resolve(&link.parent().unwrap_or(link).join(target)),
        _ => resolve(link),
    }
}

/// git-annex keeps each file of a repository as a link into that repository's own store.
fn is_annexed(link: &Path, target: &Path) -> bool {
    link.ancestors().skip(1).any(|folder| target.starts_with(folder.join(".git/annex/objects")))
}
