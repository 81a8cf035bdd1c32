//! The formats of a library's file, and the way from each to the next.

use rusqlite::{Connection, TransactionBehavior};

use crate::{Change, Error, Result};

/// Script n brings a library from format n - 1 to n. A released script never changes.
pub(crate) const MIGRATIONS: &[&str] =
    &[include_str!("../migrations/1.sql"), include_str!("../migrations/2.sql"), include_str!("../migrations/3.sql")];
/// The format that this release writes, as `PRAGMA user_version` holds it.
pub const FORMAT: i64 = MIGRATIONS.len() as i64;
/// "Kndr", as `PRAGMA application_id` holds it.
pub(crate) const APPLICATION_ID: i64 = 0x4B6E_6472;

/// The file's format: 0 for one that is still blank.
pub(crate) fn format(connection: &Connection, migrations: &[&str]) -> Result<usize> {
    let (application, version, objects): (i64, i64, i64) = connection.query_row(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| row.try_into(),
    )?;
    match (application, version, objects) {
        (0, 0, 0) => Ok(0),
        (APPLICATION_ID, 1.., _) if version as usize > migrations.len() => Err(Error::Newer(version)),
        (APPLICATION_ID, 1.., _) => Ok(version as usize),
        _ => Err(Error::Foreign),
    }
}

/// Runs the missing scripts in one transaction, so that a failure leaves the old format.
pub(crate) fn migrate(connection: &mut Connection, migrations: &[&str]) -> Result<()> {
    connection.execute_batch("PRAGMA secure_delete = ON")?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for script in &migrations[format(&transaction, migrations)?..] {
        transaction.execute_batch(script)?;
    }
    // This samples the text of the corrected documents, before any sync can replace it.
    Change::new(&transaction).follow_tracked_documents()?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", migrations.len() as i64)?;
    Ok(transaction.commit()?)
}
