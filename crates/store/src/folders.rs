//! The documents of the library as a tree of folders.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use rusqlite::Row;

use crate::dates::MODIFIED;
use crate::scope::{COPIES, TYPE};
use crate::{Dates, Result, Snapshot, paths};
use kindred_types::{DocumentId, FileId};

/// The files at or below the path `?1`, with `?2` and `?3` from `paths::below`. It is one range of the index of paths.
const BELOW: &str = "path >= ?1 AND path < ?3 AND (+path = ?1 OR +path > ?2)";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FolderEntry {
    pub file: FileId,
    pub document: DocumentId,
    pub path: PathBuf,
    pub file_type: String,
    pub dates: Dates,
}

/// An entry with what a list is sorted by.
pub struct ListedEntry {
    pub entry: FolderEntry,
    /// The title of a member, or else its name.
    pub member: Option<String>,
    branch: i64,
    position: i64,
}

impl ListedEntry {
    /// Sorts by the path, and within a file in the order of its members.
    pub fn place(&self) -> impl Ord {
        (paths::bytes(&self.entry.path), self.branch, self.position, self.entry.document)
    }
}

impl Snapshot<'_> {
    /// Each folder in this one: its name, the number of documents at any depth in it, and whether it has folders
    /// itself. The empty name has the documents that lie in none.
    pub fn subfolders(&self, folder: &Path) -> Result<Vec<(PathBuf, u32, bool)>> {
        let (low, high) = paths::below(folder);
        let sql = format!("SELECT substr(f.path, length(?2) + 1) FROM {COPIES} WHERE {BELOW} AND d.passages > 0");
        let mut folders: BTreeMap<Vec<u8>, (u32, bool)> = BTreeMap::new();
        for rest in self.values::<Option<Vec<u8>>>(&sql, (paths::bytes(folder), low, high))? {
            let mut above = rest.as_deref().unwrap_or_default().split(|&byte| byte == MAIN_SEPARATOR as u8);
            // The last is the file's own name.
            above.next_back();
            let (documents, has_folders) = folders.entry(above.next().unwrap_or_default().to_vec()).or_default();
            *documents += 1;
            *has_folders |= above.next().is_some();
        }
        let named = |(name, (documents, has_folders))| (paths::from_bytes(name), documents, has_folders);
        Ok(folders.into_iter().map(named).collect())
    }

    /// The documents at any depth in a folder, in no order.
    /// Looking up their own dates takes as long as the rest, so that is done only `with_own_dates`.
    pub fn entries_below(&self, folder: &Path, with_own_dates: bool) -> Result<Vec<ListedEntry>> {
        let (low, high) = paths::below(folder);
        let sql = format!(
            "SELECT f.id, d.id, f.path, {TYPE}, {}, iif(d.member IS NULL, NULL, coalesce(d.title, d.member)),
                    d.branch, d.position
             FROM {COPIES} WHERE {BELOW} AND d.passages > 0",
            if with_own_dates { Dates::columns() } else { format!("NULL, d.sent, {MODIFIED}") },
        );
        self.rows(&sql, (paths::bytes(folder), low, high), |row| {
            Ok(ListedEntry { entry: entry(row)?, member: row.get(7)?, branch: row.get(8)?, position: row.get(9)? })
        })
    }

    /// `None` where the file no longer holds the document.
    pub fn folder_entry(&self, file: FileId, document: DocumentId) -> Result<Option<FolderEntry>> {
        let sql = format!(
            "SELECT f.id, d.id, f.path, {TYPE}, {} FROM files f JOIN documents d USING (content_id)
             WHERE f.id = ? AND d.id = ?",
            Dates::columns()
        );
        self.row(&sql, (file, document), entry)
    }
}

fn entry(row: &Row) -> rusqlite::Result<FolderEntry> {
    let path = paths::column(row, 2)?;
    Ok(FolderEntry {
        file: row.get(0)?,
        document: row.get(1)?,
        path,
        file_type: row.get(3)?,
        dates: Dates::from_row(row, 4)?,
    })
}
