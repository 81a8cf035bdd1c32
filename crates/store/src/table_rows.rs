//! The documents that are a table's rows, and what the user has made of their cells. `tracking` has that follow them.

use std::collections::HashMap;
use std::path::PathBuf;

use kindred_types::{CellWork, DocumentId, FileId, ModelId, TrackedId};
use rusqlite::params_from_iter;

use crate::details::MEMBER;
use crate::scope::TYPE;
use crate::tables::parsed;
use crate::tracking::LIVE_FILES;
use crate::transaction::json_list;
use crate::{Change, Condition, Result, Snapshot, paths};

/// Changes whenever the passages of the document `d` in the content `c` do. A message keeps it while its mailbox grows.
const REVISION: &str = "format('%s %d %d %s %d %d', hex(substr(coalesce(d.branch_key, c.hash), 1, 8)), c.version,
                               c.splitter, c.ocr, d.passages, d.length)";

/// A document with text, in one of its files.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RowDocument {
    pub file: FileId,
    pub document: DocumentId,
    pub path: PathBuf,
    pub member: Option<String>,
    pub file_type: String,
    pub language: String,
    /// Changes whenever its passages do.
    pub revision: String,
}

impl Snapshot<'_> {
    /// The documents that pass a filter. One in several files comes once for each.
    pub fn row_documents_in(&self, filter: &impl Condition) -> Result<Vec<RowDocument>> {
        let (condition, values) = filter.condition();
        self.row_documents_where(&condition, params_from_iter(values))
    }

    /// Those of these that are still in the library. One in several files comes once for each.
    pub fn row_documents(&self, documents: impl IntoIterator<Item = DocumentId>) -> Result<Vec<RowDocument>> {
        let ids = json_list(documents.into_iter().map(|document| document.0));
        self.row_documents_where("d.id IN (SELECT value FROM json_each(?))", [ids])
    }

    fn row_documents_where(&self, condition: &str, values: impl rusqlite::Params) -> Result<Vec<RowDocument>> {
        let sql = format!(
            "SELECT f.id, d.id, f.path, d.member, {TYPE}, d.language, {REVISION}
             FROM {LIVE_FILES} JOIN documents d ON d.content_id = c.id WHERE d.passages > 0 AND {condition}"
        );
        self.rows(&sql, values, |row| {
            Ok(RowDocument {
                file: row.get(0)?,
                document: row.get(1)?,
                path: paths::column(row, 2)?,
                member: row.get(3)?,
                file_type: row.get(4)?,
                language: row.get(5)?,
                revision: row.get(6)?,
            })
        })
    }

    /// Whether some of a document's passages have yet to be embedded.
    pub fn awaits_vectors(&self, model: ModelId, document: DocumentId) -> Result<bool> {
        let (first, last) = document.passages();
        let sql = "SELECT 1 FROM passages p CROSS JOIN pending q ON q.text_id = p.text_id AND q.model_id = ?
                   WHERE p.id BETWEEN ? AND ? AND q.failure IS NULL";
        Ok(self.value::<i64>(sql, (model, first, last))?.is_some())
    }

    /// The documents that the user has put into a table, or taken out of it.
    pub fn chosen_rows(&self, table: i64) -> Result<HashMap<DocumentId, bool>> {
        let chosen = "FROM chosen_rows WHERE table_id = ?";
        let documents = self.tracked_now(&format!("SELECT tracked_id {chosen}"), table)?;
        let sql = format!("SELECT tracked_id, included {chosen} ORDER BY tracked_id");
        let rows = self.rows(&sql, [table], |row| <(TrackedId, bool)>::try_from(row))?;
        Ok(rows.into_iter().filter_map(|(tracked, included)| Some((*documents.get(&tracked)?, included))).collect())
    }

    /// The user's work on a column's cells, for the documents that are in the library. Identical files may
    /// each have some, and then the later one holds.
    pub fn column_work(&self, column: i64) -> Result<Vec<(DocumentId, CellWork)>> {
        let documents = self.tracked_now("SELECT tracked_id FROM cell_work WHERE column_id = ?", column)?;
        let sql = "SELECT tracked_id, decision, note FROM cell_work WHERE column_id = ? ORDER BY rowid";
        let rows = self.rows(sql, [column], |row| <(TrackedId, Option<String>, Option<String>)>::try_from(row))?;
        let mut work = Vec::new();
        for (tracked, decision, note) in rows {
            let Some(&document) = documents.get(&tracked) else { continue };
            work.push((document, CellWork { decision: decision.as_deref().map(parsed).transpose()?, note }));
        }
        Ok(work)
    }

    /// The documents that some tracked ones are just now. `tracked` selects their ids, given `id`.
    fn tracked_now(&self, tracked: &str, id: i64) -> Result<HashMap<TrackedId, DocumentId>> {
        // It goes from the files to the tracked rows, so a mailbox's messages are passed once, however many are tracked.
        let sql = format!(
            "SELECT t.id, d.id FROM files f CROSS JOIN documents d USING (content_id)
             CROSS JOIN tracked_documents t ON t.path = f.path AND t.member = {MEMBER} AND t.attached
             WHERE f.path IN (SELECT path FROM tracked_documents WHERE id IN ({tracked}))"
        );
        Ok(self.rows(&sql, [id], |row| row.try_into())?.into_iter().collect())
    }
}

impl Change<'_> {
    pub fn choose_rows(&self, table: i64, documents: &[DocumentId], included: bool) -> Result<()> {
        for &document in documents {
            for tracked in self.track(document)? {
                self.execute("INSERT OR REPLACE INTO chosen_rows VALUES (?, ?, ?)", (table, tracked, included))?;
            }
        }
        self.note_copies()
    }

    /// Replaces the user's work on a cell, in every file that holds the document.
    pub fn set_cell_work(&self, column: i64, document: DocumentId, work: &CellWork) -> Result<()> {
        let decision = work.decision.as_ref().map(|decision| serde_json::json!(decision).to_string());
        for tracked in self.track(document)? {
            self.execute("DELETE FROM cell_work WHERE column_id = ? AND tracked_id = ?", (column, tracked))?;
            if *work != CellWork::default() {
                self.execute("INSERT INTO cell_work VALUES (?, ?, ?, ?)", (column, tracked, &decision, &work.note))?;
            }
        }
        self.untrack_unused()?;
        self.note_copies()?;
        self.revise_column(column)
    }
}
