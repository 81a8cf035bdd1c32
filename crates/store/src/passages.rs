//! Passages, and the texts that they share.

use kindred_types::{DocumentId, Passage, PassageId, PassageKind, Terms, TextId};

use crate::{Change, Result, Snapshot, compression};

pub struct NewPassage {
    pub passage: Passage,
    /// What is put before its text when it is embedded.
    pub context: String,
    /// Of the context, the text and whether it is embedded.
    pub hash: [u8; 16],
    /// Lower is embedded sooner. `None` is never embedded.
    pub priority: Option<i64>,
    pub terms: Terms,
}

/// What ranking needs of a passage.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PassageStats {
    pub id: PassageId,
    pub text: TextId,
    pub kind: PassageKind,
    /// The number of its words.
    pub length: u32,
}

fn stats(row: &rusqlite::Row) -> rusqlite::Result<PassageStats> {
    let (id, text, kind, length) = row.try_into()?;
    Ok(PassageStats { id, text, kind, length })
}

impl Snapshot<'_> {
    /// Up to `count` passages of a document in reading order, starting with `first`.
    pub fn passages(&self, first: PassageId, count: u32) -> Result<Vec<Passage>> {
        let sql = "SELECT kind, heading_bytes, continues, page, page_label, section, heading, line, body, compressed
                   FROM passages p JOIN texts t ON t.id = p.text_id WHERE p.id BETWEEN ? AND ? ORDER BY p.id LIMIT ?";
        self.rows(sql, (first, first.document().passages().1, count), |row| {
            let (kind, heading_bytes, continues, page, page_label, section, heading, line) = row.try_into()?;
            let text = compression::body(row, 8)?;
            Ok(Passage { text, kind, heading_bytes, continues, page, page_label, section, heading, line })
        })
    }

    pub fn passage(&self, id: PassageId) -> Result<Option<Passage>> {
        Ok(self.passages(id, 1)?.pop())
    }

    pub fn page_of(&self, id: PassageId) -> Result<Option<u32>> {
        Ok(self.value("SELECT page FROM passages WHERE id = ?", [id])?.flatten())
    }

    /// The first and the last passage of each page that has any, in the order of the pages.
    pub fn passages_by_page(&self, document: DocumentId) -> Result<Vec<(u32, PassageId, PassageId)>> {
        let sql = "SELECT page, min(id), max(id) FROM passages WHERE id BETWEEN ? AND ? AND page IS NOT NULL
                   GROUP BY page ORDER BY page";
        self.rows(sql, document.passages(), |row| row.try_into())
    }

    /// The first `limit` passages that open with a heading, or start a sheet or chapter.
    pub fn opening_passages(&self, document: DocumentId, limit: u32) -> Result<Vec<PassageId>> {
        let (first, last) = document.passages();
        let sql = "SELECT id FROM passages WHERE id BETWEEN ?1 AND ?2 AND heading_bytes > 0 AND NOT continues
                   UNION SELECT min(id) FROM passages WHERE id BETWEEN ?1 AND ?2 AND section IS NOT NULL
                   GROUP BY section
                   ORDER BY 1 LIMIT ?3";
        self.values(sql, (first, last, limit))
    }

    pub fn passage_stats(&self, id: PassageId) -> Result<Option<PassageStats>> {
        self.row("SELECT id, text_id, kind, length FROM passages WHERE id = ?", [id], stats)
    }

    /// The passages that have this text.
    pub fn passages_with_text(&self, text: TextId) -> Result<Vec<PassageStats>> {
        self.rows("SELECT id, text_id, kind, length FROM passages WHERE text_id = ?", [text], stats)
    }

    pub fn texts_of(&self, document: DocumentId) -> Result<Vec<TextId>> {
        self.values("SELECT text_id FROM passages WHERE id BETWEEN ? AND ? ORDER BY id", document.passages())
    }
}

impl Change<'_> {
    /// Appends passages to a document. A text that is new to the library becomes pending for every model.
    pub fn add_passages(&self, document: DocumentId, passages: Vec<NewPassage>) -> Result<()> {
        let first = self.count("SELECT passages FROM documents WHERE id = ?", [document])? as u32;
        let length: i64 = passages.iter().map(|new| i64::from(new.terms.length)).sum();
        self.execute(
            "UPDATE documents SET passages = passages + ?, length = length + ? WHERE id = ?",
            (passages.len() as i64, length, document),
        )?;
        for (new, index) in passages.into_iter().zip(first..) {
            let id = PassageId::new(document, index);
            let text = self.text_for(&new)?;
            let Passage { kind, heading_bytes, continues, page, page_label, section, heading, line, .. } = new.passage;
            self.execute(
                "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    id,
                    text,
                    kind as i64,
                    new.terms.length,
                    heading_bytes,
                    continues,
                    page,
                    page_label,
                    section,
                    heading,
                    line,
                ),
            )?;
            self.index_passage(id, new.terms);
        }
        Ok(())
    }

    fn text_for(&self, new: &NewPassage) -> Result<TextId> {
        if let Some(known) = self.value("SELECT id FROM texts WHERE hash = ?", [new.hash])? {
            return Ok(known);
        }
        let sql = "INSERT INTO texts (hash, priority, context, body, compressed) VALUES (?, ?, ?, ?, ?)";
        let (body, compressed) = compression::columns(&new.passage.text);
        let text = TextId(self.insert(sql, (new.hash, new.priority, &new.context, body, compressed))?);
        if let Some(priority) = new.priority {
            self.execute("INSERT INTO pending SELECT ?, id, ?, NULL FROM models", (text, priority))?;
        }
        Ok(text)
    }

    pub(crate) fn delete_text_if_unused(&self, text: TextId) -> Result<()> {
        if self.value::<i64>("SELECT 1 FROM passages WHERE text_id = ?", [text])?.is_none() {
            self.delete_vectors(text)?;
            self.execute("DELETE FROM texts WHERE id = ?", [text])?;
        }
        Ok(())
    }
}
