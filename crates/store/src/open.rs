//! Opens a library file: creates it, migrates it, or refuses it untouched.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use kindred_types::paths::real_path;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use crate::connection::{
    PATIENCE, connect_shared, connect_unshared, create_private, log_bytes, ready, wait_patiently, with_suffix,
};
use crate::journal::{roll_back, run_when_free};
use crate::{Change, Error, Journal, Result, Snapshot, outdated};

/// Script n brings a library from format n - 1 to n. A released script never changes.
const MIGRATIONS: &[&str] =
    &[include_str!("../migrations/1.sql"), include_str!("../migrations/2.sql"), include_str!("../migrations/3.sql")];
/// The format that this release writes, as `PRAGMA user_version` holds it.
pub const FORMAT: i64 = MIGRATIONS.len() as i64;
/// "Kndr", as `PRAGMA application_id` holds it.
const APPLICATION_ID: i64 = 0x4B6E_6472;
const SMALLEST_DATABASE_BYTES: u64 = 512;
const PAGE_BYTES: u64 = 4096;
/// What is kept of the log's file when it starts over. SQLite folds it into the library every 4 MB.
const KEPT_LOG_BYTES: u64 = 6 << 20;
/// The log can start over only when no reader uses it. Past this size, a writer waits for such a moment.
const LONG_LOG_BYTES: u64 = 32 << 20;
const WAIT_FOR_READERS: Duration = Duration::from_secs(1);

pub struct Store {
    path: PathBuf,
    migrations: &'static [&'static str],
    wanted_journal: Journal,
    // Dropped first, so that the writer is the last to close and folds the log into the file.
    idle_readers: Mutex<Vec<Connection>>,
    /// Absent for as long as the disk is read-only or full.
    writer: Mutex<Option<Connection>>,
    /// The log's size when a writer last waited for its readers in vain.
    held_log_bytes: AtomicU64,
}

impl Store {
    /// A library on a read-only or full disk opens too, and each write then fails with the cause.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_with_journal(path, Journal::WriteAhead)
    }

    pub fn open_with_journal(path: &Path, journal: Journal) -> Result<Self> {
        Self::open_with(path, journal, MIGRATIONS)
    }

    fn open_with(path: &Path, wanted_journal: Journal, migrations: &'static [&'static str]) -> Result<Self> {
        create_private(path)?;
        let (idle_readers, writer, held_log_bytes) = Default::default();
        let store = Self { path: real_path(path)?, migrations, wanted_journal, idle_readers, writer, held_log_bytes };
        let found = match fs::metadata(path)?.len() {
            // SQLite would take the shortest of these for an empty database.
            1..SMALLEST_DATABASE_BYTES => return Err(Error::Foreign),
            // One page holds no table, only the start of a library whose creation was cut short.
            0..=PAGE_BYTES => 0,
            // A connection that can write may change a file by merely closing.
            _ => format(&store.connect_to_read()?.0, migrations)?,
        };
        match store.with_writer(|_| Ok(())) {
            Err(Error::ReadOnly | Error::Disk(_)) if found > 0 => Ok(store),
            other => other.map(|()| store),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The journal that the library has. `None` while it cannot be written.
    pub fn journal(&self) -> Option<Journal> {
        self.with_writer(|connection| Journal::of(connection)).ok()
    }

    /// Runs `look` on one state of the library, whatever is written meanwhile.
    pub fn read<T, E: From<Error>>(
        &self,
        look: impl FnOnce(&Snapshot) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        let idle = self.idle_readers.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let idle = idle.filter(|_| !self.has_journal_file());
        let (mut connection, reusable) = idle.map_or_else(|| self.new_reader(), |connection| Ok((connection, true)))?;
        let result = look(&Snapshot::new(&*connection.transaction().map_err(Error::from)?));
        self.idle_readers.lock().unwrap_or_else(PoisonError::into_inner).extend(reusable.then_some(connection));
        result
    }

    /// Runs `edit`, and commits what it did if it succeeds.
    pub fn write<T, E: From<Error>>(
        &self,
        edit: impl FnOnce(&Change) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        let outcome = self.with_writer(|connection| {
            connection.execute_batch("PRAGMA secure_delete = ON")?;
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let change = Change::new(&transaction);
            let outcome = edit(&change);
            if outcome.is_ok() {
                change.prepare_for_merging()?;
                change.flush_terms()?;
                transaction.commit()?;
            }
            Ok(outcome)
        })?;
        self.keep_log_short();
        outcome
    }

    pub(crate) fn with_writer<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        // A panic rolls its transaction back, so the connection is sound afterwards.
        match &mut *self.writer.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(connection) => work(connection),
            absent => work(absent.insert(self.new_writer()?)),
        }
    }

    /// It may be that of a killed process. A reader that is open already would then fail, and a new one rolls it back.
    pub(crate) fn has_journal_file(&self) -> bool {
        self.wanted_journal == Journal::Rollback && with_suffix(&self.path, "-journal").exists()
    }

    pub(crate) fn log_is_long(&self) -> bool {
        log_bytes(&self.path) > LONG_LOG_BYTES
    }

    /// Folds the log into the file and empties it. Returns false if a reader went on using it.
    pub(crate) fn empty_log(&self) -> Result<bool> {
        self.with_writer(|connection| {
            connection.busy_timeout(WAIT_FOR_READERS)?;
            let busy = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0));
            wait_patiently(connection)?;
            Ok(!busy?)
        })
    }

    fn keep_log_short(&self) {
        let bytes = log_bytes(&self.path);
        let held = self.held_log_bytes.fetch_min(bytes, Ordering::Relaxed);
        // A reader that stays for minutes must not cost every write its wait. A failure shows in the next write.
        if bytes > LONG_LOG_BYTES.max(held + LONG_LOG_BYTES / 2) && !self.empty_log().unwrap_or(false) {
            self.held_log_bytes.store(bytes, Ordering::Relaxed);
        }
    }

    /// With whether it shares the library with writers in the usual way.
    fn connect_to_read(&self) -> Result<(Connection, bool)> {
        let connect = || connect_shared(&self.path, OpenFlags::SQLITE_OPEN_READ_ONLY);
        let connected = match connect() {
            Err(Error::ReadOnly) if roll_back(&self.path, APPLICATION_ID) => connect(),
            other => other,
        };
        match connected {
            Err(Error::ReadOnly | Error::Disk(_)) => Ok((connect_unshared(&self.path)?, false)),
            other => Ok((other?, true)),
        }
    }

    /// With whether it can serve again. One that makes do with a disk that cannot be written must not outlast that.
    pub(crate) fn new_reader(&self) -> Result<(Connection, bool)> {
        let (connection, shared) = self.connect_to_read()?;
        let current = format(&connection, self.migrations)? == self.migrations.len();
        if !current {
            outdated::show_as_migrated(&connection, self.migrations)?;
        }
        Ok((ready(connection)?, shared && current))
    }

    fn new_writer(&self) -> Result<Connection> {
        let mut writer = connect_shared(&self.path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        let found = format(&writer, self.migrations)?;
        if found == 0 {
            // Two processes may be creating one library.
            let pragmas = format!("PRAGMA auto_vacuum = INCREMENTAL; {}", self.wanted_journal.pragma());
            run_when_free(&writer, &pragmas, PATIENCE)?;
        }
        self.wanted_journal.apply(&mut writer)?;
        if found < self.migrations.len() {
            migrate(&mut writer, self.migrations)?;
        }
        writer.pragma_update(None, "journal_size_limit", KEPT_LOG_BYTES as i64)?;
        ready(writer)
    }
}

/// For reading a damaged library, whose format may not even be known.
pub(crate) fn show_as_current(connection: &Connection) -> Result<()> {
    outdated::show_as_migrated(connection, MIGRATIONS)
}

/// The file's format: 0 for one that is still blank.
fn format(connection: &Connection, migrations: &[&str]) -> Result<usize> {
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
fn migrate(connection: &mut Connection, migrations: &[&str]) -> Result<()> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_migration_keeps_the_data_and_a_failed_one_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("library.db");
        Store::open(&path).unwrap().write(|change| change.set_setting("colour", "green")).unwrap();

        let rename = "UPDATE settings SET key = 'hue'";
        assert!(
            Store::open_with(&path, Journal::WriteAhead, [MIGRATIONS, &[rename, "NOT SQL"]].concat().leak()).is_err()
        );
        let colour = Store::open(&path).unwrap().read(|library| library.setting("colour")).unwrap();
        assert_eq!(colour.as_deref(), Some("green"));

        let migrated = Store::open_with(&path, Journal::WriteAhead, [MIGRATIONS, &[rename]].concat().leak()).unwrap();
        assert_eq!(migrated.read(|library| library.setting("hue")).unwrap().as_deref(), Some("green"));
        assert!(matches!(Store::open(&path), Err(Error::Newer(format)) if format == FORMAT + 1));
    }
}
