//! What the user has made of the documents in a file or folder: counting it, moving it, and deleting it on request.

use std::path::{Path, PathBuf};

use kindred_types::paths::shown;
use kindred_types::{TrackedId, UserWork};

use crate::tracking::LIVE_FILES;
use crate::transaction::json_list;
use crate::{Change, Result, Snapshot, paths};

/// Rows of the user's work, each with the path of its document.
struct WorkRows {
    quotes: Vec<(i64, PathBuf)>,
    tracked: Vec<(TrackedId, PathBuf)>,
}

impl WorkRows {
    fn quote_ids(&self) -> String {
        json_list(self.quotes.iter().map(|(id, _)| *id))
    }

    fn tracked_ids(&self) -> String {
        json_list(self.tracked.iter().map(|(id, _)| id.0))
    }
}

const IN_LIST: &str = "IN (SELECT value FROM json_each(?))";

impl Snapshot<'_> {
    /// The work on what is, or last was, at or below `path`. A source that lies inside has its own.
    pub fn work_in(&self, path: &Path) -> Result<UserWork> {
        let rows = self.work_rows(path)?;
        let notes = format!("SELECT count(note) FROM quotes WHERE id {IN_LIST}");
        let corrections = format!("SELECT count(*) FROM corrected_fields WHERE tracked_id {IN_LIST}");
        // Identical files share a cell.
        let cells = |part: &str| {
            let sql = format!(
                "SELECT count(*) FROM (SELECT DISTINCT column_id, hash, member FROM cell_work
                 JOIN tracked_documents ON id = tracked_id WHERE {part} IS NOT NULL AND id {IN_LIST})"
            );
            self.count(&sql, [rows.tracked_ids()])
        };
        Ok(UserWork {
            quotes: rows.quotes.len() as u64,
            notes: self.count(&notes, [rows.quote_ids()])? + cells("note")?,
            decisions: cells("decision")?,
            corrections: self.count(&corrections, [rows.tracked_ids()])?,
        })
    }

    fn work_rows(&self, place: &Path) -> Result<WorkRows> {
        // A quote keeps the path that it was collected at, and its bytes may have moved since.
        let quotes = format!(
            "SELECT id, coalesce((SELECT f.path FROM {LIVE_FILES}
             WHERE f.path = CAST(q.path AS BLOB) AND c.hash = q.hash),
                                 (SELECT min(f.path) FROM {LIVE_FILES} WHERE c.hash = q.hash), CAST(q.path AS BLOB))
             FROM quotes q"
        );
        let mut quotes = self.rows(&quotes, [], |row| Ok((row.get(0)?, paths::column(row, 1)?)))?;
        let mut tracked =
            self.rows("SELECT id, path FROM tracked_documents", [], |row| Ok((row.get(0)?, paths::column(row, 1)?)))?;

        let mut inner_sources = self.sources()?;
        inner_sources.retain(|source| source.path != place && source.path.starts_with(place));
        let belongs = |path: &Path| {
            lies_in(path, place).is_some() && inner_sources.iter().all(|inner| lies_in(path, &inner.path).is_none())
        };
        quotes.retain(|(_, path)| belongs(path));
        tracked.retain(|(_, path)| belongs(path));
        Ok(WorkRows { quotes, tracked })
    }
}

/// The rest of `path` below `place`. A quote has its path as it is shown, which differs where that is not UTF-8.
fn lies_in<'a>(path: &'a Path, place: &Path) -> Option<&'a Path> {
    path.strip_prefix(place).or_else(|_| path.strip_prefix(shown(place))).ok()
}

impl Change<'_> {
    /// Deletes what [`Snapshot::work_in`] counts.
    pub fn delete_work_in(&self, path: &Path) -> Result<()> {
        let rows = self.work_rows(path)?;
        self.execute(&format!("DELETE FROM quotes WHERE id {IN_LIST}"), [rows.quote_ids()])?;
        // Their columns have learnt from the decisions.
        let sql = format!("SELECT DISTINCT column_id FROM cell_work WHERE tracked_id {IN_LIST}");
        self.values(&sql, [rows.tracked_ids()])?.into_iter().try_for_each(|column| self.revise_column(column))?;
        self.execute(&format!("DELETE FROM tracked_documents WHERE id {IN_LIST}"), [rows.tracked_ids()])?;
        self.next_generation()
    }

    /// Has the work on a source's documents go with it to its new place.
    pub(crate) fn move_work(&self, from: &Path, to: &Path) -> Result<()> {
        let rows = self.work_rows(from)?;
        let moved = |path: &Path| {
            let rest = lies_in(path, from).unwrap_or(path);
            PathBuf::from_iter(to.components().chain(rest.components()))
        };
        for (id, path) in rows.quotes {
            self.execute("UPDATE OR IGNORE quotes SET path = ? WHERE id = ?", (shown(&moved(&path)), id))?;
        }
        for (id, path) in rows.tracked {
            self.execute(
                "UPDATE tracked_documents AS t SET path = ?1, attached = attached AND NOT EXISTS (
                     SELECT 1 FROM tracked_documents o
                     WHERE o.path = ?1 AND o.member = t.member AND o.attached AND o.id <> t.id)
                 WHERE id = ?2",
                (paths::bytes(&moved(&path)), id),
            )?;
        }
        self.move_table_searches(from, to)
    }
}
