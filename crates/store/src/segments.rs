//! Merges the word indexes' segments in slices. FTS5 marks a deleted row with a tombstone, and only a merge drops it.

use crate::{Change, Result, Snapshot};

const INDEXES: [&str; 2] = ["passage_terms", "name_terms"];
/// In an index's `_data` table, the pages of tombstones have the ids from this on.
const FIRST_TOMBSTONE_PAGE: i64 = 1 << 53;
/// The tombstones of about 2,000 passages, whose terms fill 2 MB.
const FEW_TOMBSTONE_BYTES: u64 = 32 << 10;
/// FTS5's own default: the segments on a level from which a write goes on merging them.
const AUTOMERGE: u32 = 4;
/// A page of the passages' index is this many of SQLite's, and as many again are freed when it is merged.
const PAGES_A_LEAF: u32 = 8;

impl Snapshot<'_> {
    pub(crate) fn has_tombstones(&self) -> Result<bool> {
        Ok(self.tombstone_bytes(INDEXES[0])? + self.tombstone_bytes(INDEXES[1])? > 0)
    }

    fn tombstone_bytes(&self, index: &str) -> Result<u64> {
        self.count(&format!("SELECT sum(length(block)) FROM {index}_data WHERE id >= ?"), [FIRST_TOMBSTONE_PAGE])
    }
}

impl Change<'_> {
    /// FTS5 counts a merge's work in the pages that it writes, so one slice can drop any number of deleted rows.
    /// Zeroing all their pages would flood the log.
    pub(crate) fn prepare_for_merging(&self) -> Result<()> {
        if self.tombstone_bytes(INDEXES[0])? > FEW_TOMBSTONE_BYTES { self.stop_zeroing_free_pages() } else { Ok(()) }
    }

    /// FTS5 would merge several pages for each row that `delete` deletes.
    pub(crate) fn without_automerge<T>(&self, delete: impl FnOnce() -> Result<T>) -> Result<T> {
        let set =
            |segments: u32| INDEXES.iter().try_for_each(|index| self.command(index, "automerge", segments.into()));
        set(0)?;
        let value = delete()?;
        set(AUTOMERGE).map(|()| value)
    }

    /// Writes about `pages` of the merges that are due, and returns whether any was.
    pub(crate) fn merge_terms_slice(&self, pages: u32) -> Result<bool> {
        Ok(self.merge(INDEXES[0], leaves(pages))? || self.merge(INDEXES[1], leaves(pages))?)
    }

    /// Writes about `pages` of the merges that drop every deleted row, and returns whether any was due.
    pub(crate) fn purge_terms_slice(&self, pages: u32) -> Result<bool> {
        for index in INDEXES {
            // A negative count merges all segments, but starts over if there is a new one. A positive one goes on.
            if self.tombstone_bytes(index)? > 0
                && (self.merge(index, leaves(pages))? || self.merge(index, -leaves(pages))?)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn merge(&self, index: &str, leaves: i64) -> Result<bool> {
        self.prepare_for_merging()?;
        let before = self.connection.total_changes();
        self.command(index, "merge", leaves)?;
        Ok(self.connection.total_changes() - before > 1)
    }

    fn command(&self, index: &str, name: &str, value: i64) -> Result<()> {
        self.execute(&format!("INSERT INTO {index} ({index}, rank) VALUES (?, ?)"), (name, value)).map(drop)
    }
}

fn leaves(pages: u32) -> i64 {
    pages.div_ceil(PAGES_A_LEAF).into()
}
