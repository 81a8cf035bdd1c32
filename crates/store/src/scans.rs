//! The documents that await OCR, and those that it has read. Each is replaced on its own, so that no work is lost.

use kindred_types::{ContentId, DocumentId, Passage, PassageId, Terms};

use crate::{Change, Document, File, Result, Snapshot, files};

/// A document with the problem `needs-ocr`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Scan {
    pub document: DocumentId,
    pub member: Option<String>,
    pub branch_key: Option<[u8; 16]>,
}

/// A document that OCR has read, and how its content was read and cut.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Recognised {
    pub document: DocumentId,
    pub reader: String,
    pub version: u32,
    pub splitter: u32,
    /// It still has the problem `needs-ocr`.
    pub provisional: bool,
}

/// A member's name and date, which tell it from the others of its file.
pub type MemberName = (Option<String>, Option<i64>);

impl Snapshot<'_> {
    /// One reachable file for each content with scans that were not read in these languages, small ones first.
    pub fn files_with_scans(&self, languages: &str) -> Result<Vec<File>> {
        let sql = format!(
            "SELECT {} FROM documents d CROSS JOIN contents c ON c.id = d.content_id
             CROSS JOIN files f ON f.content_id = c.id JOIN sources s ON s.id = f.source_id
             WHERE d.problem_code = 'needs-ocr' AND c.ocr IS NOT ? AND NOT c.unlocked
               AND f.queue IS NULL AND f.problem_code IS NULL AND NOT {}
             GROUP BY c.id ORDER BY f.size",
            files::COLUMNS,
            files::offline()
        );
        self.rows(&sql, [languages], files::file)
    }

    /// The scans in a content, unless it was read from other bytes than these.
    pub fn scans_in(&self, content: ContentId, hash: [u8; 32]) -> Result<Vec<Scan>> {
        let sql = "SELECT d.id, member, branch_key FROM contents c CROSS JOIN documents d ON d.content_id = c.id
                   WHERE c.id = ? AND c.hash = ? AND problem_code = 'needs-ocr' ORDER BY d.id";
        self.rows(sql, (content, hash), |row| {
            Ok(Scan { document: row.get(0)?, member: row.get(1)?, branch_key: row.get(2)? })
        })
    }

    /// The best document that OCR has read from these bytes.
    pub fn recognised_from(&self, bytes: [u8; 16]) -> Result<Option<Recognised>> {
        let sql = "SELECT d.id, reader, version, splitter, problem_code IS 'needs-ocr'
                   FROM documents d CROSS JOIN contents c ON c.id = d.content_id
                   WHERE recognised = ? AND complete AND NOT discarded ORDER BY 5, d.id DESC";
        self.row(sql, [bytes], |row| {
            let (document, reader, version, splitter, provisional) = row.try_into()?;
            Ok(Recognised { document, reader, version, splitter, provisional })
        })
    }

    /// The documents of a content whose text may come from OCR. Format 1 noted that only for the whole content.
    pub fn recognised_in(&self, content: ContentId) -> Result<Vec<(MemberName, DocumentId)>> {
        let sql = "SELECT member, sent, d.id FROM contents c CROSS JOIN documents d ON d.content_id = c.id
                   WHERE c.id = ? AND passages > 0 AND NOT unlocked AND (recognised IS NOT NULL OR ocr IS NOT NULL
                   AND size = 0)";
        self.rows(sql, [content], |row| Ok(((row.get(0)?, row.get(1)?), row.get(2)?)))
    }

    /// Whether OCR, or with `unlocked` the reading of a locked file, has a content under way or has left one so.
    pub fn has_drafts(&self, unlocked: bool) -> Result<bool> {
        Ok(self.value::<i64>(&format!("SELECT 1 FROM contents WHERE {DRAFT}"), [unlocked])?.is_some())
    }
}

const DRAFT: &str = "files = 0 AND NOT complete AND NOT discarded AND ocr IS NOT NULL AND unlocked = ?";

impl Change<'_> {
    pub fn discard_drafts(&self, unlocked: bool) -> Result<()> {
        self.execute(&format!("UPDATE contents SET discarded = 1 WHERE {DRAFT}"), [unlocked]).map(drop)
    }

    /// Puts `new`, the only document of `draft`, wherever `old` stands by now, and discards that with the draft.
    /// `bytes` is the hash of what was read.
    pub fn replace_scan(
        &self,
        old: DocumentId,
        new: DocumentId,
        draft: ContentId,
        bytes: Option<[u8; 16]>,
    ) -> Result<()> {
        self.execute(
            "UPDATE documents AS n SET content_id = o.content_id, member = o.member, branch = o.branch,
                 branch_key = o.branch_key, branch_chars = o.branch_chars, position = o.position,
                 recognised = iif(n.problem_code IS 'needs-ocr', NULL, ?)
             FROM documents o WHERE o.id = ? AND n.id = ?",
            (bytes, old, new),
        )?;
        self.execute("UPDATE documents SET content_id = ? WHERE id = ?", (draft, old))?;
        self.execute("UPDATE contents SET discarded = 1 WHERE id = ?", [draft]).map(drop)
    }

    /// Notes that OCR has been through a content, unless that has changed meanwhile.
    pub fn finish_scans(&self, content: ContentId, hash: [u8; 32], languages: &str) -> Result<()> {
        self.execute("UPDATE contents SET ocr = ? WHERE id = ? AND hash = ?", (languages, content, hash))?;
        self.follow_tracked_documents()
    }

    /// Gives a document of a draft the text, the details and the problem of another. `terms` are those of a passage at an index.
    pub fn copy_text(
        &self,
        from: DocumentId,
        to: DocumentId,
        terms: impl Fn(&Document, &Passage, u32) -> Terms,
    ) -> Result<()> {
        self.truncate_document(to, 0)?;
        let (first, last) = from.passages();
        self.execute(
            "INSERT INTO passages
             SELECT id + ?, text_id, kind, length, heading_bytes, continues, page, page_label, section, heading, line
             FROM passages WHERE id BETWEEN ? AND ?",
            (PassageId::new(to, 0).0 - first.0, first, last),
        )?;
        // An attachment may have its date from its mail.
        self.execute(
            "INSERT INTO details SELECT ?1, field, position, value FROM details WHERE document_id = ?2
             AND field NOT IN (SELECT field FROM details WHERE document_id = ?1)
             AND (field <> 'date' OR (SELECT sent FROM documents WHERE id = ?2) IS NULL)",
            (to, from),
        )?;
        self.execute("DELETE FROM pictures WHERE document_id = ?", [to])?;
        self.execute(
            "INSERT INTO pictures SELECT ?, page, hash, words FROM pictures WHERE document_id = ?",
            (to, from),
        )?;
        self.execute(
            "UPDATE documents AS n SET title = o.title, language = o.language, passages = o.passages, length = o.length,
                 words_only = o.words_only, recognised = coalesce(o.recognised, zeroblob(16)),
                 problem_code = o.problem_code, problem_facts = o.problem_facts
             FROM documents o WHERE o.id = ? AND n.id = ?",
            (from, to),
        )?;
        let document = self.document(to)?.unwrap_or_default();
        for (passage, index) in self.passages(PassageId::new(to, 0), document.passages)?.iter().zip(0..) {
            self.index_passage(PassageId::new(to, index), terms(&document, passage, index));
        }
        Ok(())
    }
}
