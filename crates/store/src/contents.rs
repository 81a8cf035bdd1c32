//! What was read from a file's bytes, and the documents in it. Identical files share a content.
//!
//! A content is written in several transactions, and no file points to it until it is complete. After that only
//! `revisions` and `scans` change it.

use kindred_types::{ContentId, DocumentId};
use rusqlite::Row;

use crate::{Cause, Change, Result, Snapshot};

/// Which bytes a content was extracted from, and how.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Extraction {
    pub hash: [u8; 32],
    pub reader: String,
    pub version: u32,
    /// The languages with which its scans were read. `None` where they were not.
    pub ocr: Option<String>,
    /// It was read with a password.
    pub unlocked: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Content {
    pub id: ContentId,
    pub reader: String,
    pub unlocked: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Document {
    pub member: Option<String>,
    /// A member's own type. A whole file has that of its name.
    pub file_type: Option<String>,
    pub title: Option<String>,
    pub sender: Option<String>,
    pub sent: Option<i64>,
    pub language: String,
    pub passages: u32,
    /// The number of its words.
    pub length: i64,
}

/// A member of the file itself, with all that lies inside it. The default stands for the file's own document.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Branch {
    pub number: u32,
    /// The names of its documents start so.
    pub name: String,
    pub key: Option<[u8; 16]>,
}

const GARBAGE: &str = "complete OR ocr IS NULL";
const COLUMNS: &str = "member, file_type, title, sender, sent, language, passages, length";

fn document(row: &Row) -> rusqlite::Result<Document> {
    let (member, file_type, title, sender, sent, language, passages, length) = row.try_into()?;
    Ok(Document { member, file_type, title, sender, sent, language, passages, length })
}

impl Snapshot<'_> {
    /// A stored content of these bytes that is up to date. An unlocked one always counts, since its password is not
    /// kept.
    pub fn known_content(&self, extraction: &Extraction, splitter: u32) -> Result<Option<ContentId>> {
        self.value(
            "SELECT id FROM contents WHERE hash = ? AND reader = ? AND (version >= ? AND splitter >= ? OR unlocked)
             AND complete AND NOT discarded
             ORDER BY id DESC",
            (extraction.hash, &extraction.reader, extraction.version, splitter),
        )
    }

    pub fn content(&self, id: ContentId) -> Result<Option<Content>> {
        self.row("SELECT reader, unlocked FROM contents WHERE id = ? AND NOT discarded", [id], |row| {
            Ok(Content { id, reader: row.get(0)?, unlocked: row.get(1)? })
        })
    }

    pub fn document(&self, id: DocumentId) -> Result<Option<Document>> {
        self.row(&format!("SELECT {COLUMNS} FROM documents WHERE id = ?"), [id], document)
    }

    /// The documents of a content that have text, in the file's order.
    pub fn documents_of(&self, content: ContentId) -> Result<Vec<DocumentId>> {
        self.values(
            "SELECT id FROM documents WHERE content_id = ? AND passages > 0 ORDER BY branch, position, id",
            [content],
        )
    }

    pub fn has_text(&self, content: ContentId) -> Result<bool> {
        Ok(self.value::<i64>("SELECT 1 FROM documents WHERE content_id = ? AND passages > 0", [content])?.is_some())
    }

    pub fn document_ids(&self) -> Result<Vec<DocumentId>> {
        self.values("SELECT id FROM documents ORDER BY id", [])
    }

    pub fn documents_in_language(&self, code: &str) -> Result<Vec<DocumentId>> {
        self.values("SELECT id FROM documents WHERE language = ?", [code])
    }

    /// The documents that no file holds just now. A search must not show them.
    pub fn hidden_documents(&self) -> Result<Vec<DocumentId>> {
        let sql = "SELECT d.id FROM contents c CROSS JOIN documents d ON d.content_id = c.id WHERE c.files = 0
                   UNION ALL
                   SELECT d.id FROM sources s CROSS JOIN files f ON f.source_id = s.id
                   CROSS JOIN documents d USING (content_id)
                   WHERE s.removed AND NOT EXISTS (
                       SELECT 1 FROM files o CROSS JOIN sources os ON os.id = o.source_id
                       WHERE o.content_id = f.content_id AND NOT os.removed)";
        self.values(sql, [])
    }

    /// The lowest id of a document that may still gain passages. Those below it can only be deleted, or revised.
    pub fn first_unsettled(&self) -> Result<DocumentId> {
        let sql = "SELECT min(id) FROM (
                       SELECT coalesce(max(id), 0) + 1 AS id FROM documents UNION ALL
                       SELECT d.id FROM contents c CROSS JOIN documents d ON d.content_id = c.id
                       WHERE c.files = 0 AND NOT c.complete AND NOT c.discarded)";
        Ok(self.value(sql, [])?.unwrap_or(DocumentId(0)))
    }

    /// Whether `collect_garbage` has anything to do.
    pub fn has_garbage(&self) -> Result<bool> {
        Ok(self
            .value::<i64>(&format!("SELECT 1 FROM contents WHERE files = 0 AND NOT discarded AND ({GARBAGE})"), [])?
            .is_some())
    }
}

impl Change<'_> {
    pub fn begin_content(&self, extraction: &Extraction) -> Result<ContentId> {
        let sql = "INSERT INTO contents (hash, reader, version, ocr, unlocked) VALUES (?, ?, ?, ?, ?)";
        self.insert(
            sql,
            (extraction.hash, &extraction.reader, extraction.version, &extraction.ocr, extraction.unlocked),
        )
        .map(ContentId)
    }

    /// Its passages and length follow from the passages that are added.
    pub fn add_document(&self, content: ContentId, document: &Document) -> Result<DocumentId> {
        self.add_member(content, document, &Branch::default(), 0)
    }

    /// Adds the document at `position` in a branch of the file.
    pub fn add_member(
        &self,
        content: ContentId,
        document: &Document,
        branch: &Branch,
        position: u32,
    ) -> Result<DocumentId> {
        let Document { member, file_type, title, sender, sent, language, .. } = document;
        let Branch { number, key, name } = branch;
        let sql = "INSERT INTO documents (content_id, member, file_type, title, sender, sent, language, branch,
                   branch_key, branch_chars, position)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, length(?), ?)";
        self.insert(sql, (content, member, file_type, title, sender, sent, language, number, key, name, position))
            .map(DocumentId)
    }

    pub fn set_document_problem(&self, document: DocumentId, cause: &Cause) -> Result<()> {
        let sql = "UPDATE documents SET problem_code = ?, problem_facts = ? WHERE id = ?";
        self.execute(sql, (&cause.code, &cause.facts, document)).map(drop)
    }

    pub fn clear_document_problem(&self, document: DocumentId) -> Result<()> {
        self.execute("UPDATE documents SET problem_code = NULL, problem_facts = NULL WHERE id = ?", [document])
            .map(drop)
    }

    /// Marks a content as whole, and moves all files with these bytes over to it from earlier readings.
    pub fn complete_content(&self, content: ContentId, extraction: &Extraction) -> Result<()> {
        self.execute(
            "UPDATE contents SET complete = 1, hash = ?, ocr = ? WHERE id = ?",
            (extraction.hash, &extraction.ocr, content),
        )?;
        self.execute(
            "UPDATE files SET content_id = ?1 WHERE content_id IN (SELECT id FROM contents
             WHERE hash = ?2 AND reader = ?3 AND id <> ?1)",
            (content, extraction.hash, &extraction.reader),
        )
        .map(drop)
    }

    /// Discards the contents that no file holds, except unfinished ones that OCR may still be writing.
    pub fn collect_garbage(&self) -> Result<()> {
        self.execute(
            &format!("UPDATE contents SET discarded = 1 WHERE files = 0 AND NOT discarded AND ({GARBAGE})"),
            [],
        )
        .map(drop)
    }
}
