//! What the links between notes are resolved with: the files of a folder, and the names and links that those hold.

use std::path::{Path, PathBuf};

use kindred_types::{DocumentId, Field, FileId};

use crate::{Result, Snapshot, paths};

const BELOW: &str = "files f CROSS JOIN documents d USING (content_id)";
const WHOLE_FILES: &str = "f.path > ? AND f.path < ? AND d.member IS NULL";

impl Snapshot<'_> {
    /// The files below a folder that were read, each with its own document.
    pub fn documents_below(&self, folder: &Path) -> Result<Vec<(FileId, DocumentId, PathBuf)>> {
        let sql = format!("SELECT f.id, d.id, f.path FROM {BELOW} WHERE {WHOLE_FILES}");
        self.rows(&sql, paths::below(folder), |row| Ok((row.get(0)?, row.get(1)?, paths::column(row, 2)?)))
    }

    /// The values that those files' own bytes give a field.
    pub fn values_below(&self, folder: &Path, field: Field) -> Result<Vec<(FileId, String)>> {
        let (low, high) = paths::below(folder);
        let sql = format!(
            "SELECT f.id, value FROM {BELOW} CROSS JOIN details ON document_id = d.id WHERE {WHOLE_FILES} AND field = ?"
        );
        self.rows(&sql, (low, high, field.as_str()), |row| row.try_into())
    }
}
