//! Lets a library of an older format be read where it cannot be migrated, because its disk is read-only or full.

use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use crate::connection::connect;
use crate::{Result, Snapshot};

/// Hides each table that the missing scripts would change behind a temporary view with its new columns.
pub(crate) fn show_as_migrated(connection: &Connection, migrations: &[&str]) -> Result<()> {
    let blank = connect(Path::new(":memory:"), OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    migrations.iter().try_for_each(|script| blank.execute_batch(script))?;
    connection.execute_batch("PRAGMA temp_store = MEMORY")?;
    let (old, new) = (Snapshot::new(connection), Snapshot::new(&blank));
    let sql = "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite%'";
    for table in new.values::<String>(sql, [])? {
        let (had, wanted) = (old.columns(&table)?, new.columns(&table)?);
        if had == wanted {
            continue;
        }
        let column = |(at, (name, default)): (usize, &(String, String))| {
            format!("{} AS {name}", had.get(at).map_or(default, |(own, _)| own))
        };
        let columns = Vec::from_iter(wanted.iter().enumerate().map(column)).join(", ");
        let rows = if had.is_empty() { "WHERE 0".to_owned() } else { format!("FROM main.{table}") };
        connection.execute_batch(&format!("CREATE TEMP VIEW {table} AS SELECT {columns} {rows}"))?;
    }
    Ok(())
}

impl Snapshot<'_> {
    /// Each with its name and its default, as SQL.
    fn columns(&self, table: &str) -> Result<Vec<(String, String)>> {
        let sql = "SELECT format('\"%w\"', name), coalesce(dflt_value, 'NULL') FROM pragma_table_info(?, 'main')";
        self.rows(sql, [table], |row| row.try_into())
    }
}
