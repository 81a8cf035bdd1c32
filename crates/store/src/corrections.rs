//! What the user says of a document's title, authors, date and tags. It follows its file through edits and moves.

use crate::details::MEMBER;
use crate::transaction::json_list;
use crate::{Change, DocumentId, Field, FileId, Result, Snapshot};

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
        let sql = format!(
            "INSERT OR REPLACE INTO corrections SELECT f.path, {MEMBER}, ?, ?, c.hash, f.source_id
             FROM documents d CROSS JOIN contents c ON c.id = d.content_id CROSS JOIN files f USING (content_id) WHERE d.id = ?"
        );
        self.execute(&sql, (field.as_str(), json_list(values.iter().cloned()), document))?;
        self.next_generation()
    }

    pub fn undo_corrections(&self, document: DocumentId) -> Result<()> {
        let sql = format!(
            "DELETE FROM corrections WHERE (path, member) IN (
                 SELECT f.path, {MEMBER} FROM documents d CROSS JOIN files f USING (content_id) WHERE d.id = ?)"
        );
        self.execute(&sql, [document])?;
        self.next_generation()
    }

    /// After files have been read: a correction whose file is gone passes to one with its bytes, and one whose file has
    /// been edited notes the new bytes.
    pub fn follow_corrections(&self) -> Result<()> {
        self.execute(
            "UPDATE OR IGNORE corrections AS k SET (path, source_id) = (
                 SELECT f.path, f.source_id FROM contents c CROSS JOIN files f ON f.content_id = c.id
                 WHERE c.hash = k.hash ORDER BY f.id DESC)
             WHERE NOT EXISTS (SELECT 1 FROM files WHERE path = k.path)
               AND EXISTS (SELECT 1 FROM contents WHERE hash = k.hash AND files > 0)",
            [],
        )?;
        let hash = "(SELECT c.hash FROM files f CROSS JOIN contents c ON c.id = f.content_id WHERE f.path = k.path)";
        self.execute(&format!("UPDATE corrections AS k SET hash = {hash} WHERE hash <> {hash}"), []).map(drop)
    }
}
