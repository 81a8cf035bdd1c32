//! Deletes removed sources and discarded contents, a slice at a time. The library is sound between any two slices.

use kindred_types::{ContentId, DocumentId, FileId, PassageId, SourceId, TextId};

use crate::{Change, Result, Snapshot};

impl Snapshot<'_> {
    pub(crate) fn removed_source(&self) -> Result<Option<SourceId>> {
        self.value("SELECT id FROM sources WHERE removed", [])
    }

    /// The newest, whose pages lie nearest to the end of the file. Freeing those first leaves the fewest to be moved.
    pub(crate) fn discarded_content(&self) -> Result<Option<ContentId>> {
        self.value("SELECT id FROM contents WHERE discarded ORDER BY id DESC", [])
    }
}

impl Change<'_> {
    /// Deletes a document's passages from `index` on, with the texts and vectors that no other passage has. It notes no
    /// traces, since the last passages of a file that has grown are deleted only to be stored again.
    pub fn truncate_document(&self, document: DocumentId, index: u32) -> Result<()> {
        let mut gone: Vec<(PassageId, TextId, i64)> = self.rows(
            "DELETE FROM passages WHERE id BETWEEN ? AND ? RETURNING id, text_id, length",
            (PassageId::new(document, index), document.passages().1),
            |row| row.try_into(),
        )?;
        gone.sort_unstable();
        self.execute(
            "UPDATE documents SET passages = passages - ?, length = length - ? WHERE id = ?",
            (gone.len() as i64, gone.iter().map(|(.., length)| length).sum::<i64>(), document),
        )?;
        self.unindex_passages(gone.iter().map(|(passage, ..)| *passage))?;
        gone.into_iter().try_for_each(|(_, text, _)| self.delete_text_if_unused(text))
    }

    /// Deletes up to `rows` files of a removed source, and the source with the last of them. Returns whether any is
    /// left.
    pub(crate) fn delete_source_slice(&self, source: SourceId, rows: u32) -> Result<bool> {
        let files: Vec<FileId> = self.values(
            "SELECT id FROM files WHERE source_id = ?1 AND (SELECT removed FROM sources WHERE id = ?1) LIMIT ?2",
            (source, rows),
        )?;
        self.remove_files(&files)?;
        let more = files.len() == rows as usize;
        if !more {
            self.execute("DELETE FROM sources WHERE id = ? AND removed", [source])?;
            self.begin_forgetting()?;
        }
        Ok(more)
    }

    /// Discards up to `rows` contents that no file holds, unfinished ones too, and returns whether any may be left.
    pub(crate) fn discard_unheld_slice(&self, rows: u32) -> Result<bool> {
        let sql = "UPDATE contents SET discarded = 1
                   WHERE id IN (SELECT id FROM contents WHERE files = 0 AND NOT discarded LIMIT ?)";
        Ok(self.execute(sql, [rows])? == rows as usize)
    }

    /// Deletes about `rows` passages, documents and contents of those that were discarded, and returns whether any is
    /// left.
    pub(crate) fn delete_discarded_slice(&self, mut rows: u32) -> Result<bool> {
        while rows > 0
            && let Some(content) = self.discarded_content()?
        {
            let sql = "SELECT id, passages FROM documents WHERE content_id = ? ORDER BY id DESC";
            let Some((document, passages)) = self.row(sql, [content], |row| <(DocumentId, u32)>::try_from(row))? else {
                self.execute("DELETE FROM contents WHERE id = ?", [content])?;
                rows -= 1;
                continue;
            };
            if passages > 0 {
                self.note_traces()?;
            }
            self.truncate_document(document, passages.saturating_sub(rows))?;
            if passages <= rows {
                self.execute("DELETE FROM documents WHERE id = ?", [document])?;
            }
            rows = rows.saturating_sub(passages + 1);
        }
        Ok(rows == 0)
    }
}
