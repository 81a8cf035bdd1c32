//! The long logs, tables and programs of which only the start is embedded, unless the user asks for all.

use std::path::PathBuf;

use kindred_types::{ContentId, DocumentId, FileId};

use crate::{Change, Queue, Result, Snapshot, paths};

/// A file with passages that are found only by their words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WordsOnly {
    pub file: FileId,
    pub path: PathBuf,
    pub passages: u32,
    /// All passages of the documents that have such.
    pub total: u32,
}

impl Snapshot<'_> {
    /// Those with the most such passages come first.
    pub fn words_only(&self) -> Result<Vec<WordsOnly>> {
        let sql =
            "SELECT f.id, f.path, sum(words_only), sum(passages) FROM documents d CROSS JOIN files f USING (content_id)
                   WHERE words_only > 0 AND f.source_id NOT IN (SELECT id FROM sources WHERE removed)
                   GROUP BY f.id ORDER BY 3 DESC, f.path";
        self.rows(sql, [], |row| {
            Ok(WordsOnly { file: row.get(0)?, path: paths::column(row, 1)?, passages: row.get(2)?, total: row.get(3)? })
        })
    }

    /// The documents that have such passages.
    pub fn words_only_documents(&self) -> Result<Vec<DocumentId>> {
        self.values("SELECT id FROM documents WHERE words_only > 0", [])
    }

    pub fn words_only_in(&self, content: ContentId) -> Result<u64> {
        self.count("SELECT sum(words_only) FROM documents WHERE content_id = ? AND words_only > 0", [content])
    }
}

impl Change<'_> {
    pub fn set_words_only(&self, document: DocumentId, passages: u32) -> Result<()> {
        self.execute("UPDATE documents SET words_only = ? WHERE id = ?", (passages, document)).map(drop)
    }

    /// Has all of a file embedded, now and whenever it changes.
    pub fn embed_all(&self, file: FileId) -> Result<()> {
        self.execute("UPDATE files SET embeds_all = 1 WHERE id = ?", [file])?;
        self.queue_file(file, Queue::First)
    }
}
