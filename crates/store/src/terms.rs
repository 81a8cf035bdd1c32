//! The word indexes, of passages and of file names. The library's analyser makes the terms.

use crate::{Change, DocumentId, FileId, PassageId, Result, Snapshot};

/// The terms of a passage, separated by spaces.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Terms {
    /// Its words in order, for phrases and prefixes.
    pub words: String,
    /// Its stems and identifiers, for ranking. No key is ever also a word.
    pub keys: String,
    /// Its length as ranking counts it.
    pub length: u32,
}

/// Terms wait for the end of their transaction. FTS5 writes a segment whenever another statement comes between two of
/// its own, or a rowid is lower than the one before.
#[derive(Default)]
pub(crate) struct WaitingTerms {
    passages: Vec<(PassageId, Terms)>,
    names: Vec<(FileId, String)>,
}

/// How a run of terms must stand in a passage.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Anchor {
    Anywhere,
    /// Anywhere, and the last word need only start so.
    Prefix,
    /// At the passage's start.
    Start,
}

/// An FTS5 phrase. Quoting makes any term plain text to FTS5.
fn phrase(terms: &[String], anchor: Anchor) -> String {
    let quoted = format!("\"{}\"", terms.join(" ").replace('"', "\"\""));
    match anchor {
        Anchor::Anywhere => quoted,
        Anchor::Prefix => format!("words: {quoted} *"),
        Anchor::Start => format!("^ {quoted}"),
    }
}

fn anchor_for(prefix: bool) -> Anchor {
    if prefix { Anchor::Prefix } else { Anchor::Anywhere }
}

impl Snapshot<'_> {
    /// Gives `take` the passages from `first` on that hold these terms in a row: in order, each with how often it does.
    pub fn postings_from(
        &self,
        first: PassageId,
        terms: &[String],
        anchor: Anchor,
        mut take: impl FnMut(PassageId, u32),
    ) -> Result<()> {
        // All at once, FTS5 cannot start at a row, and would gather a prefix's words twice.
        let all = first.0 == 0 && anchor != Anchor::Prefix;
        let mut statement = self.connection.prepare_cached(
            "SELECT postings(passage_terms, ?) FROM passage_terms WHERE passage_terms MATCH ? AND rowid >= ? ORDER BY rowid",
        )?;
        let mut rows = statement.query((all, phrase(terms, anchor), first))?;
        while let Some(row) = rows.next()? {
            for &bytes in row.get_ref(0)?.as_blob().map_err(rusqlite::Error::from)?.as_chunks().0 {
                take(PassageId(i64::from_le_bytes(bytes) >> 8), bytes[0].into());
            }
            if all {
                break;
            }
        }
        Ok(())
    }

    /// The same for one term in the whole library.
    pub fn postings(&self, term: &str, take: impl FnMut(PassageId, u32)) -> Result<()> {
        self.postings_from(PassageId(0), &[term.to_owned()], Anchor::Anywhere, take)
    }

    /// The passages, in order, that hold these words in a row. With `prefix`, the last word need only start so.
    pub fn passages_with(&self, words: &[String], prefix: bool) -> Result<Vec<PassageId>> {
        let mut passages = Vec::new();
        self.postings_from(PassageId(0), words, anchor_for(prefix), |passage, _| passages.push(passage))?;
        Ok(passages)
    }

    /// The documents of the files whose names hold these words in a row.
    pub fn documents_named(&self, words: &[String], prefix: bool) -> Result<Vec<DocumentId>> {
        self.values(
            "SELECT d.id FROM name_terms n CROSS JOIN files f ON f.id = n.rowid CROSS JOIN documents d USING (content_id)
             WHERE name_terms MATCH ? AND d.member IS NULL AND d.passages > 0",
            [phrase(words, anchor_for(prefix))],
        )
    }

    /// The first term that does not sort before `least`. It reads no postings, so it is quick in any library.
    pub fn term_from(&self, least: &str) -> Result<Option<String>> {
        self.value("SELECT term FROM term_instances WHERE term >= ? LIMIT 1", [least])
    }

    /// The terms that start so, each with the number of passages that hold it.
    pub fn terms_starting(&self, start: &str) -> Result<Vec<(String, u32)>> {
        let sql = "SELECT term, doc FROM term_counts WHERE term >= ?1 AND term <= ?2";
        self.rows(sql, (start, format!("{start}{}", char::MAX)), |row| row.try_into())
    }
}

impl Change<'_> {
    pub(crate) fn index_passage(&self, passage: PassageId, terms: Terms) {
        self.waiting_terms.borrow_mut().passages.push((passage, terms));
    }

    pub fn index_name(&self, file: FileId, words: String) {
        self.waiting_terms.borrow_mut().names.push((file, words));
    }

    /// Empties both indexes, for `reindex` and `index_name` to fill again.
    pub fn clear_terms(&self) -> Result<()> {
        Ok(self.connection.execute_batch(
            "INSERT INTO passage_terms (passage_terms) VALUES ('delete-all');
             INSERT INTO name_terms (name_terms) VALUES ('delete-all');
             UPDATE documents SET length = 0",
        )?)
    }

    /// Gives terms to the passages from `first` on, after `clear_terms`.
    pub fn reindex(&self, first: PassageId, terms: Vec<Terms>) -> Result<()> {
        let length: i64 = terms.iter().map(|terms| i64::from(terms.length)).sum();
        self.execute("UPDATE documents SET length = length + ? WHERE id = ?", (length, first.document()))?;
        for (terms, id) in terms.into_iter().zip(first.0..) {
            self.execute("UPDATE passages SET length = ? WHERE id = ?", (terms.length, id))?;
            self.index_passage(PassageId(id), terms);
        }
        let full = self.waiting_terms.borrow().passages.len() >= 4096;
        if full { self.flush_terms() } else { Ok(()) }
    }

    pub(crate) fn flush_terms(&self) -> Result<()> {
        let WaitingTerms { mut passages, names } = self.waiting_terms.take();
        passages.sort_by_key(|(id, _)| *id);
        for (id, terms) in passages {
            self.execute(
                "INSERT INTO passage_terms (rowid, words, keys) VALUES (?, ?, ?)",
                (id, terms.words, terms.keys),
            )?;
        }
        for (id, words) in names {
            self.execute("INSERT OR REPLACE INTO name_terms (rowid, words) VALUES (?, ?)", (id, words))?;
        }
        Ok(())
    }
}
