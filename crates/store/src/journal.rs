//! How SQLite keeps a transaction whole, which depends on where the library's file is.

use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, OpenFlags};

use crate::Result;
use crate::connection::{connect, connect_immutable, set_busy_handler, with_suffix};

/// How long a switch of modes waits for other processes to close the library. After that, the mode stays as it is.
const SWITCH_PATIENCE: Duration = Duration::from_millis(300);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Journal {
    /// Readers and the writer never wait for each other. It needs shared memory, and the file is whole only with its
    /// log.
    WriteAhead,
    /// The file is whole after every commit, and needs only locks. Readers and the writer take turns.
    Rollback,
    /// For a draft, which is thrown away after a crash.
    InMemory,
}

impl Journal {
    pub(crate) fn pragma(self) -> String {
        let name = match self {
            Self::WriteAhead => "WAL",
            Self::Rollback => "DELETE",
            Self::InMemory => "MEMORY",
        };
        format!("PRAGMA journal_mode = {name}")
    }

    /// Switches the library to this mode unless another process is using it, and sets the connection up for the mode
    /// that the library then has.
    pub(crate) fn apply(self, connection: &mut Connection) -> Result<()> {
        connection.busy_timeout(SWITCH_PATIENCE)?;
        // A library that cannot be switched, as on a full disk, still works in the mode that it has.
        run_when_free(connection, &self.pragma(), SWITCH_PATIENCE).ok();
        set_busy_handler(connection)?;

        Ok(connection.execute_batch(match Self::of(connection)? {
            Self::WriteAhead => "PRAGMA synchronous = NORMAL",
            // A spill would shut readers out for the rest of the transaction.
            Self::Rollback => "PRAGMA synchronous = FULL; PRAGMA cache_spill = OFF",
            Self::InMemory => "PRAGMA synchronous = OFF",
        })?)
    }

    pub(crate) fn of(connection: &Connection) -> Result<Self> {
        let name: String = connection.query_row("PRAGMA journal_mode", [], |row| row.get(0))?;
        Ok(match name.as_str() {
            "wal" => Self::WriteAhead,
            "memory" => Self::InMemory,
            _ => Self::Rollback,
        })
    }
}

/// For the pragmas whose lock SQLite does not wait for.
pub(crate) fn run_when_free(connection: &Connection, pragmas: &str, patience: Duration) -> Result<()> {
    let started = Instant::now();
    while let Err(error) = connection.execute_batch(pragmas) {
        if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) || started.elapsed() > patience {
            return Err(error.into());
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}

/// Undoes the half of a commit that a killed process has left, which a connection that only reads cannot do. Another
/// program's database is left as it is. Returns whether the file is worth another try.
pub(crate) fn roll_back(path: &Path, application_id: i64) -> bool {
    let attempt = || -> Result<bool> {
        let unchecked = connect_immutable(path)?;
        // This makes SQLite read a file that is shorter than its header says.
        unchecked.execute_batch("PRAGMA writable_schema = ON")?;
        if unchecked.query_row("PRAGMA application_id", [], |row| row.get::<_, i64>(0))? != application_id {
            return Ok(false);
        }
        connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?.execute_batch("PRAGMA schema_version")?;
        Ok(true)
    };
    with_suffix(path, "-journal").exists() && attempt().unwrap_or(false)
}
