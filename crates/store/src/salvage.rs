//! Takes over from a damaged library what cannot be made again from the sources, as far as it can still be read.

use std::path::Path;

use rusqlite::types::Value;
use rusqlite::{ErrorCode, OpenFlags, params_from_iter};

use crate::connection::connect;
use crate::open::show_as_current;
use crate::{Change, Result, Snapshot, Store};

/// The user's own tables, each after those that it points to, with the rows that are wanted.
const KEPT: [(&str, &str); 5] =
    [("sources", "NOT removed"), ("collections", "1"), ("quotes", "1"), ("corrections", "1"), ("searches", "1")];

impl Store {
    /// This library must be new. Also takes one setting, and returns how the model was named, with its profile.
    pub fn salvage(&self, damaged: &Path, setting: &str) -> Result<Option<(String, String)>> {
        let connection = connect(damaged, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        // This makes SQLite read a file that is shorter than its header says, or has a broken schema.
        connection.execute_batch("PRAGMA writable_schema = ON").ok();
        show_as_current(&connection).ok();
        let old = Snapshot::new(&connection);
        self.write(|new| {
            for (table, wanted) in KEPT {
                old.readable_rows(table, wanted).into_iter().try_for_each(|row| new.restore_row(table, row))?;
            }
            old.setting(setting).ok().flatten().map_or(Ok(()), |value| new.set_setting(setting, &value))
        })?;
        Ok(old.models().unwrap_or_default().pop().map(|model| (model.file.spec, model.file.profile)))
    }
}

impl Snapshot<'_> {
    /// The rows before the first that is damaged.
    fn readable_rows(&self, table: &str, wanted: &str) -> Vec<Vec<Value>> {
        let Ok(mut statement) = self.connection.prepare(&format!("SELECT * FROM {table} WHERE {wanted}")) else {
            return Vec::new();
        };
        let columns = statement.column_count();
        let rows = statement.query_map([], |row| (0..columns).map(|column| row.get(column)).collect());
        rows.into_iter().flatten().map_while(rusqlite::Result::ok).collect()
    }
}

impl Change<'_> {
    /// Leaves out a row that damage has made unfit, or whose source is lost.
    fn restore_row(&self, table: &str, row: Vec<Value>) -> Result<()> {
        let sql = format!("INSERT OR REPLACE INTO {table} VALUES ({})", vec!["?"; row.len()].join(", "));
        match self.connection.execute(&sql, params_from_iter(row)) {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::ConstraintViolation) => Ok(()),
            other => Ok(other.map(drop)?),
        }
    }
}
