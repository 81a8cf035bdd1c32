//! Remembers which files and folders were marked as private, so that a mark outlives a move and a removal.
//!
//! A place hides nothing by itself. One that turns up in a source is made a marked source before any of it is read.

use std::path::{Path, PathBuf};

use kindred_types::SourceId;

use crate::files::{COLUMNS, file};
use crate::transaction::json_list;
use crate::{Change, File, Result, Snapshot, paths};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PrivatePlace {
    pub path: PathBuf,
    /// What the file system knew it by, whatever its name. Empty where that is not known.
    pub identity: String,
}

impl Snapshot<'_> {
    /// A path comes once for each file or folder that it has had.
    pub fn private_places(&self) -> Result<Vec<PrivatePlace>> {
        self.rows("SELECT path, identity FROM private_places", [], |row| {
            Ok(PrivatePlace { path: paths::column(row, 0)?, identity: row.get(1)? })
        })
    }

    /// The paths of the sources that have a mark of their own.
    pub fn marked_paths(&self) -> Result<Vec<PathBuf>> {
        self.rows("SELECT path FROM sources WHERE local_only AND NOT removed", [], |row| paths::column(row, 0))
    }

    pub fn is_marked(&self, path: &Path) -> Result<bool> {
        Ok(self.value("SELECT local_only FROM sources WHERE path = ?", [paths::bytes(path)])?.unwrap_or(false))
    }

    /// The files of a source that have one of these sizes.
    pub fn files_of_sizes(&self, source: SourceId, sizes: &[i64]) -> Result<Vec<File>> {
        let sql =
            format!("SELECT {COLUMNS} FROM files f WHERE source_id = ? AND size IN (SELECT value FROM json_each(?))");
        self.rows(&sql, (source, json_list(sizes.iter().copied())), file)
    }

    /// Whether `path` is at or below a private place that is no longer a source.
    pub(crate) fn was_private(&self, path: &Path) -> Result<bool> {
        let marked = self.marked_paths()?;
        Ok(self.private_places()?.iter().any(|place| path.starts_with(&place.path) && !marked.contains(&place.path)))
    }
}

impl Change<'_> {
    pub fn note_private_place(&self, path: &Path, identity: &str) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO private_places VALUES (?, ?)", (paths::bytes(path), identity)).map(drop)
    }

    /// For when the user opens `path`. Its earlier paths stay private, but no longer lead to it.
    pub fn forget_private_place(&self, path: &Path) -> Result<()> {
        self.execute(
            "UPDATE OR REPLACE private_places SET identity = ''
             WHERE identity IN (SELECT identity FROM private_places WHERE path = ?)
               AND path NOT IN (SELECT path FROM sources WHERE local_only)",
            [paths::bytes(path)],
        )?;
        self.execute("DELETE FROM private_places WHERE path = ?", [paths::bytes(path)]).map(drop)
    }
}
