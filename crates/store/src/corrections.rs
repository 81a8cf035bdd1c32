//! What the user says of a document's title, authors, date and tags. `tracking` has it follow its document.

use kindred_types::{DocumentId, Field, FileId};

use crate::details::MEMBER;
use crate::transaction::json_list;
use crate::{Change, Result, Snapshot};

impl Snapshot<'_> {
    /// The names of the fields that the user has corrected.
    pub fn corrected_fields(&self, file: FileId, document: DocumentId) -> Result<Vec<String>> {
        let sql = format!(
            "SELECT field FROM files f, documents d CROSS JOIN corrections c ON c.path = f.path AND c.member = {MEMBER}
             WHERE f.id = ? AND d.id = ? ORDER BY field"
        );
        self.values(&sql, (file, document))
    }
}

impl Change<'_> {
    /// Sets a field for a document in every file that holds it. No values say that it has none.
    pub fn correct(&self, document: DocumentId, field: Field, values: &[String]) -> Result<()> {
        let values = json_list(values.iter().cloned());
        for tracked in self.track(document)? {
            self.execute(
                "INSERT OR REPLACE INTO corrected_fields VALUES (?, ?, ?)",
                (tracked, field.as_str(), &values),
            )?;
        }
        self.note_copies()?;
        self.next_generation()
    }

    pub fn undo_corrections(&self, document: DocumentId) -> Result<()> {
        for tracked in self.tracked(document)? {
            self.execute("DELETE FROM corrected_fields WHERE tracked_id = ?", [tracked])?;
        }
        self.untrack_unused()?;
        self.next_generation()
    }
}
