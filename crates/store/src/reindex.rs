//! Builds the word indexes again from the stored text, in slices, when another analyser made them.
//!
//! How far it has come stands in the library. Every process that opens the library helps until it is done.

use std::path::Path;

use kindred_types::{FileId, Passage, PassageId, Terms};

use crate::{Change, Document, Error, Result, Snapshot, Store, paths, tiers};

/// The settings with the version of the analyser that made the indexes, and with the layout of their rows.
const ANALYSER: &str = "analyser";
const TIERS: &str = "tiers";
/// The settings with the id of the first passage, and of the first file, that is not indexed yet.
const NEXT_PASSAGE: &str = "reindex_passage";
const NEXT_FILE: &str = "reindex_file";
/// A few MB in memory and in the log.
const SLICE_ROWS: u32 = 4096;

/// Gives the terms of a document's passages, from the one with this index on.
type PassageTerms<'a> = dyn Fn(&Document, u32, &[Passage]) -> Vec<Terms> + 'a;

/// One version of the analyser.
pub struct Analyser<'a> {
    pub version: u32,
    pub passages: &'a PassageTerms<'a>,
    /// The words of a file's name.
    pub name: &'a dyn Fn(&Path) -> String,
}

impl Store {
    /// Does nothing where this analyser made the indexes. A library that cannot be written is read from an upgraded
    /// copy from then on.
    pub fn reindex(&self, analyser: &Analyser) -> Result<()> {
        let outcome = match self.reindex_all(analyser) {
            // The old index has left more free pages than the log needs.
            Err(Error::Disk(_)) => self.reclaim().and_then(|()| self.reindex_all(analyser)),
            other => other,
        };
        match outcome {
            Err(obstacle @ (Error::ReadOnly | Error::Disk(_))) => self.fall_back_on_copy(analyser, obstacle),
            other => other,
        }
    }

    fn reindex_all(&self, analyser: &Analyser) -> Result<()> {
        while self.read(|snapshot| snapshot.needs_reindexing(analyser))? {
            self.write(|change| change.reindex_slice(analyser))?;
        }
        Ok(())
    }
}

impl Snapshot<'_> {
    /// Whether the word indexes are this analyser's, complete or not.
    pub(crate) fn is_indexed_by(&self, analyser_version: u32) -> Result<bool> {
        Ok(self.setting(ANALYSER)? == Some(analyser_version.to_string()) && self.setting(TIERS)?.is_some())
    }

    pub(crate) fn needs_reindexing(&self, analyser: &Analyser) -> Result<bool> {
        Ok(!self.is_indexed_by(analyser.version)? || self.cursor(NEXT_FILE)?.is_some())
    }

    fn cursor(&self, name: &str) -> Result<Option<i64>> {
        Ok(self.setting(name)?.and_then(|id| id.parse().ok()))
    }
}

impl Change<'_> {
    pub(crate) fn reindex_slice(&self, analyser: &Analyser) -> Result<()> {
        if !self.is_indexed_by(analyser.version)? {
            self.clear_terms(analyser)
        } else if let Some(first) = self.cursor(NEXT_PASSAGE)? {
            self.reindex_passages(analyser, PassageId(first))
        } else if let Some(first) = self.cursor(NEXT_FILE)? {
            self.reindex_names(analyser, FileId(first))
        } else {
            Ok(())
        }
    }

    fn clear_terms(&self, analyser: &Analyser) -> Result<()> {
        self.stop_zeroing_free_pages()?;
        self.connection.execute_batch(
            "INSERT INTO passage_terms (passage_terms) VALUES ('delete-all');
             INSERT INTO name_terms (name_terms) VALUES ('delete-all')",
        )?;
        self.set_setting(TIERS, &format!("{:?}", tiers::BITS))?;
        self.set_setting(ANALYSER, &analyser.version.to_string())?;
        [NEXT_PASSAGE, NEXT_FILE].into_iter().try_for_each(|cursor| self.set_setting(cursor, "0"))
    }

    fn reindex_passages(&self, analyser: &Analyser, mut next: PassageId) -> Result<()> {
        let mut room = SLICE_ROWS;
        while room > 0 {
            let Some(first) = self.value::<PassageId>("SELECT id FROM passages WHERE id >= ? ORDER BY id", [next])?
            else {
                return self.remove_setting(NEXT_PASSAGE);
            };
            let document = self.document(first.document())?.unwrap_or_default();
            let passages = self.passages(first, room)?;
            let mut growth = 0;
            for (terms, id) in (analyser.passages)(&document, first.index(), &passages).into_iter().zip(first.0..) {
                let old = self.passage_stats(PassageId(id))?.map_or(terms.length, |stats| stats.length);
                if old != terms.length {
                    self.execute("UPDATE passages SET length = ? WHERE id = ?", (terms.length, id))?;
                    growth += i64::from(terms.length) - i64::from(old);
                }
                self.index_passage(PassageId(id), terms);
            }
            self.execute("UPDATE documents SET length = length + ? WHERE id = ?", (growth, first.document()))?;
            // In a damaged library a passage can lack its text.
            let done = passages.len().max(1) as u32;
            next = PassageId(first.0 + i64::from(done));
            room -= done;
        }
        self.set_setting(NEXT_PASSAGE, &next.0.to_string())
    }

    fn reindex_names(&self, analyser: &Analyser, first: FileId) -> Result<()> {
        let sql = "SELECT id, path FROM files WHERE id >= ? AND rule IS NULL ORDER BY id LIMIT ?";
        let files =
            self.rows(sql, (first, SLICE_ROWS), |row| Ok((row.get::<_, FileId>(0)?, paths::column(row, 1)?)))?;
        files.iter().for_each(|(file, path)| self.index_name(*file, (analyser.name)(path)));
        match files.last() {
            Some((last, _)) => self.set_setting(NEXT_FILE, &(last.0 + 1).to_string()),
            None => self.remove_setting(NEXT_FILE),
        }
    }
}
