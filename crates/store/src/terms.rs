//! The word indexes, of passages and of file names. The library's analyser makes the terms.

use kindred_types::{DocumentId, FileId, PassageId, Terms};

use crate::postings::rows_with_positions;
use crate::{Change, Result, Snapshot, tiers};

/// Up to this many passages are looked up one by one. For more, a term's whole list is read.
const FEW_PASSAGES: usize = 200;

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
    /// Anywhere, and the last term need only start so. That may be a key.
    Prefix,
    /// At the passage's start.
    Start,
}

/// An FTS5 phrase. Quoting makes any term plain text to FTS5.
fn phrase(terms: &[String], anchor: Anchor) -> String {
    let quoted = format!("\"{}\"", terms.join(" ").replace('"', "\"\""));
    match anchor {
        Anchor::Anywhere => quoted,
        Anchor::Prefix => format!("{quoted} *"),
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
        let phrase = phrase(terms, anchor);
        // FTS5 gathers a prefix's words anew for each range, and all at once it cannot start at a row.
        let whole = first.0 == 0 || anchor == Anchor::Prefix;
        let all = whole && anchor != Anchor::Prefix;
        let ranges = if whole { vec![(0, i64::MAX)] } else { tiers::rows_from(first.document()).collect() };
        let mut statement = self.connection.prepare_cached(
            "SELECT postings(passage_terms, ?) FROM passage_terms
             WHERE passage_terms MATCH ? AND rowid BETWEEN ? AND ? ORDER BY rowid",
        )?;
        let mut postings: Vec<[u8; 8]> = Vec::new();
        for (low, high) in ranges {
            let mut rows = statement.query((all, &phrase, low, high))?;
            while let Some(row) = rows.next()? {
                postings.extend_from_slice(row.get_ref(0)?.as_blob().map_err(rusqlite::Error::from)?.as_chunks().0);
                if all {
                    break;
                }
            }
        }
        let visible = self.visible()?;
        let take_later = |passage: PassageId, bytes: &[u8; 8]| {
            if passage >= first && visible.as_ref().is_none_or(|visible| visible.contains(passage.document())) {
                take(passage, bytes[0].into());
            }
        };
        tiers::passages(&postings, |bytes| i64::from_le_bytes(*bytes) >> 8, take_later);
        Ok(())
    }

    /// Gives `take` each place where these terms stand in a row in one of some passages, which are in order: which of
    /// them it is, and how many words stand before.
    pub fn positions(
        &self,
        terms: &[String],
        anchor: Anchor,
        among: &[PassageId],
        mut take: impl FnMut(usize, u16),
    ) -> Result<()> {
        let phrase = phrase(terms, anchor);
        let one_by_one = among.len() <= FEW_PASSAGES && anchor != Anchor::Prefix;
        let all = !one_by_one && anchor != Anchor::Prefix;
        let only = |passage: &PassageId| (tiers::row(*passage), tiers::row(*passage));
        let ranges = if one_by_one { among.iter().map(only).collect() } else { vec![(0, i64::MAX)] };
        let mut statement = self.connection.prepare_cached(
            "SELECT positions(passage_terms, ?) FROM passage_terms
             WHERE passage_terms MATCH ? AND rowid BETWEEN ? AND ? ORDER BY rowid",
        )?;
        let mut at = 0;
        for (low, high) in ranges {
            let mut rows = statement.query((all, &phrase, low, high))?;
            while let Some(row) = rows.next()? {
                for (row, positions) in rows_with_positions(row.get_ref(0)?.as_blob().map_err(rusqlite::Error::from)?) {
                    let passage = tiers::passage(row);
                    // Passages rise within a tier, and start over with the next.
                    if at > 0 && among[at - 1] >= passage {
                        at = among.partition_point(|&other| other < passage);
                    }
                    at += among[at..].iter().take_while(|&&other| other < passage).count();
                    if among.get(at) == Some(&passage) {
                        positions.iter().for_each(|position| take(at, u16::from_le_bytes(*position)));
                    }
                }
                if all {
                    break;
                }
            }
        }
        Ok(())
    }

    /// How many words a passage has, stop words included.
    pub fn word_count(&self, passage: PassageId) -> Result<u32> {
        let sizes: Option<Vec<u8>> =
            self.value("SELECT sz FROM passage_terms_docsize WHERE id = ?", [tiers::row(passage)])?;
        // The first of FTS5's varints, which have seven bits a byte and the highest first.
        let mut count = 0;
        for byte in sizes.unwrap_or_default() {
            count = count << 7 | u32::from(byte & 0x7F);
            if byte < 0x80 {
                break;
            }
        }
        Ok(count)
    }

    /// Gives `take` every passage that holds one term, with how often it does.
    pub fn postings(&self, term: &str, take: impl FnMut(PassageId, u32)) -> Result<()> {
        self.postings_from(PassageId(0), &[term.to_owned()], Anchor::Anywhere, take)
    }

    /// The documents of the files whose names hold these words in a row.
    pub fn documents_named(&self, words: &[String], prefix: bool) -> Result<Vec<DocumentId>> {
        self.values(
            "SELECT d.id FROM name_terms n CROSS JOIN files f ON f.id = n.rowid
             CROSS JOIN documents d USING (content_id)
             WHERE name_terms MATCH ? AND d.member IS NULL AND d.passages > 0",
            [phrase(words, anchor_for(prefix))],
        )
    }

    /// Up to `most` documents of files whose names have a word that starts so.
    pub fn documents_with_name_from(&self, start: &str, most: usize) -> Result<Vec<DocumentId>> {
        self.values(
            "SELECT d.id FROM name_terms n CROSS JOIN files f ON f.id = n.rowid
             CROSS JOIN documents d USING (content_id)
             WHERE name_terms MATCH ? AND d.member IS NULL AND d.passages > 0 LIMIT ?",
            (phrase(&[start.to_owned()], anchor_for(start.len() > 2)), most as i64),
        )
    }

    /// The first term that does not sort before `least`. It reads no postings, so it is quick in any library.
    /// In a view the term may be one that only hidden documents hold: it is there only if it has postings.
    pub fn term_from(&self, least: &str) -> Result<Option<String>> {
        self.value("SELECT term FROM term_instances WHERE term >= ? LIMIT 1", [least])
    }
}

impl Change<'_> {
    pub(crate) fn index_passage(&self, passage: PassageId, terms: Terms) {
        self.waiting_terms.borrow_mut().passages.push((passage, terms));
    }

    pub(crate) fn index_name(&self, file: FileId, words: String) {
        self.waiting_terms.borrow_mut().names.push((file, words));
    }

    /// Takes passages out of the word index.
    pub(crate) fn unindex_passages(&self, mut passages: impl Iterator<Item = PassageId>) -> Result<()> {
        self.flush_terms()?;
        passages.try_for_each(|passage| {
            self.execute("DELETE FROM passage_terms WHERE rowid = ?", [tiers::row(passage)]).map(drop)
        })
    }

    pub(crate) fn flush_terms(&self) -> Result<()> {
        let WaitingTerms { mut passages, names } = self.waiting_terms.take();
        passages.sort_by_cached_key(|(id, _)| tiers::row(*id));
        for (id, Terms { words, keys, .. }) in passages {
            let sql = "INSERT OR REPLACE INTO passage_terms (rowid, words, keys) VALUES (?, ?, ?)";
            self.execute(sql, (tiers::row(id), words, keys))?;
        }
        for (id, words) in names {
            self.execute("INSERT OR REPLACE INTO name_terms (rowid, words) VALUES (?, ?)", (id, words))?;
        }
        Ok(())
    }
}
