//! The values that documents are filtered by, read for the whole library at once.

use std::path::PathBuf;

use kindred_types::{DocumentId, Field};

use crate::details::values_of;
use crate::scope::TYPE;
use crate::{Result, Snapshot, paths};

const SEARCHABLE: &str = "files f CROSS JOIN documents d USING (content_id)";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Facet {
    Type,
    Sender,
    Detail(Field),
}

impl Snapshot<'_> {
    /// Each document with text with each of its values, as a filter sees them. A pair may come more than once.
    pub fn facet_values(&self, facet: Facet) -> Result<Vec<(DocumentId, String)>> {
        let values = match facet {
            Facet::Type => format!("json_array({TYPE}, f.file_type)"),
            Facet::Sender => "json_array(d.sender)".to_owned(),
            Facet::Detail(field) => format!("(SELECT json_group_array(value) FROM ({}))", values_of(field)),
        };
        let sql = format!(
            "SELECT d.id, j.value FROM {SEARCHABLE}, json_each({values}) j WHERE d.passages > 0 AND j.value <> ''"
        );
        self.rows(&sql, [], |row| row.try_into())
    }

    /// Each document with text with each file that holds it, in the order of the paths.
    pub fn document_paths(&self) -> Result<Vec<(DocumentId, PathBuf)>> {
        let sql = format!("SELECT d.id, f.path FROM {SEARCHABLE} WHERE d.passages > 0 ORDER BY f.path");
        self.rows(&sql, [], |row| Ok((row.get(0)?, paths::column(row, 1)?)))
    }
}
