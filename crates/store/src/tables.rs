//! The user's tables of documents by questions, and their columns.

use std::path::Path;

use kindred_types::paths::shown;
use kindred_types::{Column, Table, TableSearch};

use crate::{Change, Error, Result, Snapshot};

/// The SQL tables that hold them.
pub(crate) const TABLES: [&str; 5] = ["question_tables", "table_columns", "chosen_rows", "cell_work", "cells"];

/// Reads back JSON that Kindred stored.
pub(crate) fn parsed<T: serde::de::DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|cause| Error::Damaged(cause.to_string()))
}

impl Snapshot<'_> {
    /// In the order in which they were made.
    pub fn table_ids(&self) -> Result<Vec<i64>> {
        self.values("SELECT id FROM question_tables ORDER BY id", [])
    }

    pub fn table_named(&self, name: &str) -> Result<Option<i64>> {
        self.value("SELECT id FROM question_tables WHERE name = ?", [name])
    }

    pub fn table_of_column(&self, column: i64) -> Result<Option<i64>> {
        self.value("SELECT table_id FROM table_columns WHERE id = ?", [column])
    }

    pub fn table(&self, id: i64) -> Result<Option<Table>> {
        let sql = "SELECT name, search FROM question_tables WHERE id = ?";
        let Some((name, search)) = self.row(sql, [id], |row| <(String, Option<String>)>::try_from(row))? else {
            return Ok(None);
        };
        // Identical files are tracked one by one, and share a cell.
        let sql = "SELECT id, question, (SELECT count(DISTINCT hex(t.hash) || t.member) FROM cell_work w
                                         JOIN tracked_documents t ON t.id = w.tracked_id WHERE w.column_id = c.id)
                   FROM table_columns c WHERE table_id = ? ORDER BY id";
        let columns =
            self.rows(sql, [id], |row| Ok(Column { id: row.get(0)?, question: row.get(1)?, decisions: row.get(2)? }))?;
        let decisions = columns.iter().map(|column| column.decisions).sum();
        Ok(Some(Table { id, name, search: search.as_deref().map(parsed).transpose()?, columns, decisions }))
    }

    /// The column's revision, and the last one that its cells have learnt from.
    pub fn column_revisions(&self, column: i64) -> Result<(i64, i64)> {
        let sql = "SELECT revision, learnt FROM table_columns WHERE id = ?";
        Ok(self.row(sql, [column], |row| row.try_into())?.unwrap_or_default())
    }
}

impl Change<'_> {
    pub fn add_table(&self, name: &str) -> Result<i64> {
        self.insert("INSERT INTO question_tables (name) VALUES (?)", [name])
    }

    pub fn rename_table(&self, id: i64, name: &str) -> Result<()> {
        self.execute("UPDATE question_tables SET name = ? WHERE id = ?", (name, id)).map(drop)
    }

    pub fn set_table_search(&self, id: i64, search: &TableSearch) -> Result<()> {
        let search = serde_json::json!(search).to_string();
        self.execute("UPDATE question_tables SET search = ? WHERE id = ?", (search, id)).map(drop)
    }

    /// With its decisions and notes.
    pub fn remove_table(&self, id: i64) -> Result<()> {
        self.execute("DELETE FROM question_tables WHERE id = ?", [id])?;
        self.untrack_unused()
    }

    /// Does nothing if the table has this question.
    pub fn add_column(&self, table: i64, question: &str) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO table_columns (table_id, question) VALUES (?, ?)", (table, question))
            .map(drop)
    }

    /// Keeps its decisions and notes.
    pub fn reword_column(&self, id: i64, question: &str) -> Result<()> {
        self.execute("UPDATE table_columns SET question = ? WHERE id = ?", (question, id))?;
        self.execute("DELETE FROM cells WHERE column_id = ?", [id]).map(drop)
    }

    /// With its decisions and notes.
    pub fn remove_column(&self, id: i64) -> Result<()> {
        self.execute("DELETE FROM table_columns WHERE id = ?", [id])?;
        self.untrack_unused()
    }

    pub(crate) fn revise_column(&self, id: i64) -> Result<()> {
        self.execute("UPDATE table_columns SET revision = revision + 1 WHERE id = ?", [id]).map(drop)
    }

    pub fn set_learnt(&self, column: i64, revision: i64) -> Result<()> {
        self.execute("UPDATE table_columns SET learnt = ? WHERE id = ?", (revision, column)).map(drop)
    }

    /// Has the tables of a source's folders go with it to its new place.
    pub(crate) fn move_table_searches(&self, from: &Path, to: &Path) -> Result<()> {
        for id in self.table_ids()? {
            let Some(mut search) = self.table(id)?.and_then(|table| table.search) else { continue };
            for folder in &mut search.filters.within {
                if let Ok(rest) = Path::new(folder).strip_prefix(from) {
                    *folder = shown(&to.components().chain(rest.components()).collect::<std::path::PathBuf>());
                }
            }
            self.set_table_search(id, &search)?;
        }
        Ok(())
    }
}
