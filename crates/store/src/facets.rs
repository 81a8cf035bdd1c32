//! The values that documents are filtered by, read for the whole library at once.

use std::collections::HashSet;
use std::path::PathBuf;

use kindred_types::{DocumentId, Field};

use crate::details::values_of;
use crate::own_details::{all_own_values, contents_with_other_origin};
use crate::scope::{COPIES, shown_title};
use crate::{Result, Snapshot, paths};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Facet {
    Type,
    Sender,
    /// The title that a hit shows: the document's own, or else its name.
    ShownTitle,
    Detail(Field),
}

impl Snapshot<'_> {
    /// Gives `take` each document with each of its values, as a filter sees them. A pair may come more than once, and a
    /// document need not be searchable.
    pub fn facet_values(&self, facet: Facet, mut take: impl FnMut(DocumentId, &str)) -> Result<()> {
        let sql = match facet {
            Facet::Type => format!(
                "SELECT d.id, f.file_type FROM {COPIES}
                 UNION ALL SELECT id, file_type FROM documents WHERE file_type IS NOT NULL"
            ),
            Facet::Sender => "SELECT id, sender FROM documents WHERE sender IS NOT NULL".to_owned(),
            Facet::ShownTitle => format!("SELECT d.id, {} FROM {COPIES}", shown_title()),
            Facet::Detail(field) => return self.detail_values(field, take),
        };
        self.each_value(&sql, &mut take)
    }

    fn detail_values(&self, field: Field, mut take: impl FnMut(DocumentId, &str)) -> Result<()> {
        let contents = contents_with_other_origin(field);
        let sql = format!("SELECT id FROM documents WHERE content_id IN ({contents})");
        let with_other_origin = HashSet::<DocumentId>::from_iter(self.values(&sql, [])?);
        self.each_value(&all_own_values(field), |document, value| {
            if !with_other_origin.contains(&document) {
                take(document, value);
            }
        })?;
        let values = format!("(SELECT json_group_array(value) FROM ({}))", values_of(field));
        let sql =
            format!("SELECT d.id, j.value FROM {COPIES}, json_each({values}) j WHERE f.content_id IN ({contents})");
        self.each_value(&sql, take)
    }

    /// Runs a query for documents and texts, and skips the empty ones.
    fn each_value(&self, sql: &str, mut take: impl FnMut(DocumentId, &str)) -> Result<()> {
        let mut statement = self.connection.prepare_cached(sql)?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            if let Ok(bytes @ [_, ..]) = row.get_ref(1)?.as_bytes() {
                take(row.get(0)?, &String::from_utf8_lossy(bytes));
            }
        }
        Ok(())
    }

    /// Each document with each file that holds it, in the order of the paths.
    pub fn document_paths(&self) -> Result<Vec<(DocumentId, PathBuf)>> {
        let sql = format!("SELECT d.id, f.path FROM {COPIES} ORDER BY f.path");
        self.rows(&sql, [], |row| Ok((row.get(0)?, paths::column(row, 1)?)))
    }

    /// The documents that have text, and lie in a file.
    pub fn searchable_documents(&self) -> Result<Vec<DocumentId>> {
        let sql = "SELECT id FROM documents
                   WHERE passages > 0 AND content_id NOT IN (SELECT id FROM contents WHERE files = 0)";
        self.values(sql, [])
    }

    /// The documents that lie in several files.
    pub fn copied_documents(&self) -> Result<Vec<DocumentId>> {
        self.values("SELECT d.id FROM contents c CROSS JOIN documents d ON d.content_id = c.id WHERE c.files > 1", [])
    }
}
