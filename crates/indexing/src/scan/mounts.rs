//! Tells a drive that was mounted inside a source and is gone from a folder whose files were deleted.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use kindred_extract::Facts;
use kindred_store::{Seen, Source};
use kindred_types::{Code, FileId, Result};

use crate::scan::rules::parse_exclusions;
use crate::scan::walk::is_in_use;
use crate::stored::cause;
use crate::{Indexer, platform};

/// A desktop removes the mount point too, but not the folder that holds it.
fn is_unmounted(mount: &Path) -> bool {
    match is_in_use(mount) {
        Ok(in_use) => !in_use && !platform::is_mount_point(mount),
        Err(cause) => cause.kind() == std::io::ErrorKind::NotFound && mount.parent().is_some_and(Path::is_dir),
    }
}

impl Indexer {
    /// Marks the drives that are gone from the `wanted` parts of a source as offline, and returns their files.
    pub(crate) fn keep_unmounted(&self, source: &Source, wanted: &BTreeSet<PathBuf>) -> Result<Vec<FileId>> {
        let exclusions = parse_exclusions(&source.path, &source.exclusions)?;
        let mut kept = Vec::new();
        for mount in self.database.read(|snapshot| Ok(snapshot.mounts()?))? {
            if mount.source != source.id
                || !mount.path.starts_with(&source.path)
                || !wanted.iter().any(|path| path.starts_with(&mount.path) || mount.path.starts_with(path))
                || exclusions.matched_path_or_any_parents(&mount.path, true).is_ignore()
                || !is_unmounted(&mount.path)
            {
                continue;
            }
            let files = self.database.read(|snapshot| Ok(snapshot.files_in(source.id, &mount.path)?))?;
            if files == [mount.id] {
                continue;
            }
            if mount.problem_code != Some(Code::Offline) {
                let offline = Seen::OutOfReach(cause(Facts::Unmounted));
                self.database
                    .write(|change| Ok(change.see_file(source.id, &mount.path, String::new(), &offline)?))?;
            }
            kept.extend(files);
        }
        Ok(kept)
    }

    /// The drives that are marked as offline, and for each whether it is back. No event tells of that.
    pub(crate) fn offline_mounts(&self) -> Result<Vec<(PathBuf, bool)>> {
        let mounts = self.database.read(|snapshot| Ok(snapshot.mounts()?))?.into_iter();
        let offline = mounts.filter(|mount| mount.problem_code == Some(Code::Offline));
        Ok(offline
            .map(|mount| (mount.path.clone(), is_in_use(&mount.path).is_ok() && !is_unmounted(&mount.path)))
            .collect())
    }
}
