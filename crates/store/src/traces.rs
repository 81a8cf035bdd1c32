//! Notes that words of deleted text are still in the library's files, and says when to clear them.
//!
//! FTS5 only marks a deleted row, so clearing means rewriting the word index. [`crate::Reclaimer`] does that.

use crate::{Change, Result, Snapshot};

/// The setting that holds when the oldest trace was left, in seconds since 1970.
const TRACES_SINCE: &str = "traces_since";
/// The index of this many words is rewritten in well under a second.
const SMALL_INDEX_WORDS: u64 = 2_000_000;
/// A larger index is rewritten no more often than this, so that a change goes on costing what changed.
const LARGE_INDEX_WAIT_SECONDS: u64 = 3600;

impl Snapshot<'_> {
    pub fn has_traces(&self) -> Result<bool> {
        Ok(self.setting(TRACES_SINCE)?.is_some())
    }

    /// Whether there are traces, and the library should clear them as soon as it is idle.
    pub fn are_traces_due(&self) -> Result<bool> {
        let sql = "SELECT abs(unixepoch() - value) FROM settings WHERE key = ?";
        let Some(age) = self.value::<i64>(sql, [TRACES_SINCE])? else { return Ok(false) };
        Ok(age.unsigned_abs() >= LARGE_INDEX_WAIT_SECONDS
            || self.count("SELECT sum(length) FROM languages", [])? <= SMALL_INDEX_WORDS)
    }
}

impl Change<'_> {
    pub(crate) fn note_traces(&self) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO settings VALUES (?, CAST(unixepoch() AS TEXT))", [TRACES_SINCE]).map(drop)
    }

    /// Drops the note, unless something has been deleted since the word index was rewritten.
    pub(crate) fn note_traces_cleared(&self) -> Result<()> {
        if self.has_tombstones()? { Ok(()) } else { self.remove_setting(TRACES_SINCE) }
    }
}
