//! Opens a library file: creates it, migrates it, or refuses it untouched.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use kindred_types::paths::real_path;
use rusqlite::{Connection, OpenFlags};

use crate::connection::{
    BUSY_TIMEOUT, connect_shared, connect_unshared, create_private, log_bytes, ready, set_busy_handler, with_suffix,
};
use crate::journal::{roll_back, run_when_free};
use crate::migration::{APPLICATION_ID, MIGRATIONS, format, migrate};
use crate::upgraded_copy::{UpgradedCopy, needs_upgrade};
use crate::{Analyser, Change, Error, Journal, Result, Snapshot, transaction};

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
    /// The log's size when readers last kept a writer from emptying it.
    held_log_bytes: AtomicU64,
    /// Read in place of a library that could not be upgraded. Writes fail meanwhile.
    copy: OnceLock<UpgradedCopy>,
}

impl Store {
    /// A library on a read-only or full disk opens too, and each write then fails with the cause. One of an older
    /// format can be read there only after [`Store::reindex`].
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_with_journal(path, Journal::WriteAhead)
    }

    pub fn open_with_journal(path: &Path, journal: Journal) -> Result<Self> {
        Self::open_with(path, journal, MIGRATIONS)
    }

    fn open_with(path: &Path, wanted_journal: Journal, migrations: &'static [&'static str]) -> Result<Self> {
        create_private(path)?;
        let store = Self {
            path: real_path(path)?,
            migrations,
            wanted_journal,
            idle_readers: Mutex::default(),
            writer: Mutex::default(),
            held_log_bytes: AtomicU64::default(),
            copy: OnceLock::new(),
        };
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
        let (mut connection, reusable) = match idle {
            Some(connection) if !self.has_journal_file() => (connection, true),
            _ => self.new_reader()?,
        };
        let result = look(&Snapshot::new(&*connection.transaction().map_err(Error::from)?));
        self.idle_readers.lock().unwrap_or_else(PoisonError::into_inner).extend(reusable.then_some(connection));
        result
    }

    /// Runs `edit`, and commits what it did if it succeeds.
    pub fn write<T, E: From<Error>>(
        &self,
        edit: impl FnOnce(&Change) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        let outcome = self.with_writer(|connection| transaction::commit(connection, edit))?;
        self.keep_log_short();
        outcome
    }

    /// Has reads go to an upgraded copy, where `obstacle` has kept the library from being migrated or its word index
    /// from being begun anew. Otherwise it returns the obstacle.
    pub(crate) fn fall_back_on_copy(&self, analyser: &Analyser, obstacle: Error) -> Result<()> {
        let (mut connection, _) = self.connect_to_read()?;
        let original = connection.transaction()?;
        if !needs_upgrade(&original, analyser.version)? {
            return Err(obstacle);
        }
        let copy = UpgradedCopy::new(&original, analyser, &obstacle);
        let copy = copy.map_err(|cause| Error::NotUpgraded(Box::new(cause)))?;
        self.copy.get_or_init(|| copy);
        self.idle_readers.lock().unwrap_or_else(PoisonError::into_inner).clear();
        Ok(())
    }

    pub(crate) fn with_writer<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        if let Some(copy) = self.copy.get()
            && copy.replaces(&self.connect_to_read()?.0)?
        {
            return Err(copy.obstacle());
        }
        // A panic rolls its transaction back, so the connection is sound afterwards.
        match &mut *self.writer.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(connection) => work(connection),
            absent => work(absent.insert(self.new_writer()?)),
        }
    }

    /// A rollback journal may be a killed process's. An open reader would then fail, and a new one rolls it back.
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
            set_busy_handler(connection)?;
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

    /// Also returns whether the connection takes part in SQLite's locking, which needs a writable disk.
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

    /// Also returns whether it can be reused. One that works around a read-only or full disk serves a single read.
    pub(crate) fn new_reader(&self) -> Result<(Connection, bool)> {
        let (connection, shared) = self.connect_to_read()?;
        match self.copy.get() {
            Some(copy) if copy.replaces(&connection)? => Ok((copy.connect()?, false)),
            _ if format(&connection, self.migrations)? < self.migrations.len() => {
                // The writer migrates the library, or fails with the reason why it cannot.
                self.with_writer(|_| Ok(()))?;
                Ok((ready(self.connect_to_read()?.0)?, false))
            }
            _ => Ok((ready(connection)?, shared)),
        }
    }

    fn new_writer(&self) -> Result<Connection> {
        let mut writer = connect_shared(&self.path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        let found = format(&writer, self.migrations)?;
        if found == 0 {
            // Two processes may be creating one library.
            let pragmas = format!("PRAGMA auto_vacuum = INCREMENTAL; {}", self.wanted_journal.pragma());
            run_when_free(&writer, &pragmas, BUSY_TIMEOUT)?;
        }
        self.wanted_journal.apply(&mut writer)?;
        if found < self.migrations.len() {
            migrate(&mut writer, self.migrations)?;
        }
        writer.pragma_update(None, "journal_size_limit", KEPT_LOG_BYTES as i64)?;
        ready(writer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::FORMAT;

    #[test]
    fn a_migration_keeps_the_data_and_a_failed_one_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("library.db");
        Store::open(&path).unwrap().write(|change| change.set_setting("colour", "green")).unwrap();

        let rename = "UPDATE settings SET key = 'hue'";
        assert!(
            Store::open_with(&path, Journal::WriteAhead, [MIGRATIONS, &[rename, "NOT SQL"]].concat().leak()).is_err()
        );
        let colour = Store::open(&path).unwrap().read(|snapshot| snapshot.setting("colour")).unwrap();
        assert_eq!(colour.as_deref(), Some("green"));

        let migrated = Store::open_with(&path, Journal::WriteAhead, [MIGRATIONS, &[rename]].concat().leak()).unwrap();
        assert_eq!(migrated.read(|snapshot| snapshot.setting("hue")).unwrap().as_deref(), Some("green"));
        assert!(matches!(Store::open(&path), Err(Error::Newer(format)) if format == FORMAT + 1));
    }
}
