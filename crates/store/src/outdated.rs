//! Lets a library of an older format be read where it cannot be migrated, because its disk is read-only or full.

use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use crate::connection::connect;
use crate::{Result, Snapshot};

/// The columns that a script renames, by their new and their old name.
const RENAMED: [(&str, &str); 1] = [(r#""problem_facts""#, r#""problem_message""#)];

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
        let column = |(name, default): &(String, String)| {
            let old_name = RENAMED.iter().find(|(new, _)| new == name).map(|(_, old)| *old);
            let own = had.iter().map(|(own, _)| own).find(|own| *own == name || Some(own.as_str()) == old_name);
            format!("{} AS {name}", own.unwrap_or(default))
        };
        let columns = Vec::from_iter(wanted.iter().map(column)).join(", ");
        let rows = if had.is_empty() { "WHERE 0".to_owned() } else { format!("FROM main.{table}") };
        connection.execute_batch(&format!("CREATE TEMP VIEW {table} AS SELECT {columns} {rows}"))?;
    }
    // Format 2 has a table in place of this view, and format 1 has neither.
    if old.columns("corrections")?.is_empty() {
        let columns =
            Vec::from_iter(new.columns("corrections")?.into_iter().map(|(name, _)| format!("NULL AS {name}")));
        connection.execute_batch(&format!("CREATE TEMP VIEW corrections AS SELECT {} WHERE 0", columns.join(", ")))?;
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
