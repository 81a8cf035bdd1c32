//! Opens a library file: creates it, migrates it, or refuses it untouched.

use std::fs::{self, DirBuilder, OpenOptions};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once, PoisonError};
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use crate::{Change, Error, Result, Snapshot, postings};

/// Script n brings a library from format n - 1 to n. A released script never changes.
const MIGRATIONS: &[&str] = &[include_str!("../migrations/1.sql")];
/// The format that this release writes, as `PRAGMA user_version` holds it.
pub const FORMAT: i64 = MIGRATIONS.len() as i64;
/// "Kndr", as `PRAGMA application_id` holds it.
const APPLICATION_ID: i64 = 0x4B6E_6472;
const SMALLEST_DATABASE_BYTES: u64 = 512;
const PAGE_BYTES: u64 = 4096;
/// For each connection. It holds the inner pages that every lookup in a million passages passes through.
const CACHE_KIB: i64 = 6144;
/// How long a writer waits for another. Forgetting a source of a very large library takes minutes.
const PATIENCE: Duration = Duration::from_secs(600);

pub struct Store {
    path: PathBuf,
    // Dropped first, so that the writer is the last to close and folds the log into the file.
    idle_readers: Mutex<Vec<Connection>>,
    writer: Mutex<Connection>,
}

impl Store {
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_with(path, MIGRATIONS)
    }

    fn open_with(path: &Path, migrations: &[&str]) -> Result<Self> {
        create_private(path)?;
        match fs::metadata(path)?.len() {
            // SQLite would take the shortest of these for an empty database.
            1..SMALLEST_DATABASE_BYTES => return Err(Error::Foreign),
            // One page holds no table, only the start of a library whose creation was cut short.
            0..=PAGE_BYTES => {}
            // A connection that can write may change a file by merely closing.
            _ => _ = format(&connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?, migrations)?,
        }
        let mut writer = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        if format(&writer, migrations)? < migrations.len() {
            migrate(&mut writer, migrations)?;
        }
        writer.execute_batch(
            "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 67108864",
        )?;
        Ok(Self { path: path.canonicalize()?, idle_readers: Mutex::default(), writer: Mutex::new(ready(writer)?) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Runs `look` on one state of the library, whatever is written meanwhile.
    pub fn read<T, E: From<Error>>(
        &self,
        look: impl FnOnce(&Snapshot) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        let idle = self.idle_readers.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut connection = idle.map_or_else(|| ready(connect(&self.path, OpenFlags::SQLITE_OPEN_READ_ONLY)?), Ok)?;
        let result = look(&Snapshot::new(&*connection.transaction().map_err(Error::from)?));
        self.idle_readers.lock().unwrap_or_else(PoisonError::into_inner).push(connection);
        result
    }

    /// Runs `edit`, and commits what it did if it succeeds.
    pub fn write<T, E: From<Error>>(
        &self,
        edit: impl FnOnce(&Change) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        let mut connection = self.writer();
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(Error::from)?;
        let change = Change::new(&transaction);
        let value = edit(&change)?;
        change.flush_terms()?;
        transaction.commit().map_err(Error::from)?;
        Ok(value)
    }

    pub(crate) fn writer(&self) -> std::sync::MutexGuard<'_, Connection> {
        // A panic rolls its transaction back, so the connection is sound afterwards.
        self.writer.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Creates the file, and its folder, for their owner alone. SQLite gives its log the file's permissions.
pub(crate) fn create_private(path: &Path) -> Result<bool> {
    let (mut folder, mut file) = (DirBuilder::new(), OpenOptions::new());
    #[cfg(unix)]
    {
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
    }
    if let Some(parent) = path.parent() {
        folder.recursive(true).create(parent)?;
    }
    match file.write(true).create_new(true).open(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        other => Ok(other.map(|_| true)?),
    }
}

pub(crate) fn connect(path: &Path, flags: OpenFlags) -> Result<Connection> {
    static SQLITE_VEC: Once = Once::new();
    SQLITE_VEC.call_once(|| {
        // SAFETY: the crate declares its entry point without arguments, but it is an ordinary SQLite extension's.
        unsafe {
            let entry = std::mem::transmute::<*const (), rusqlite::auto_extension::RawAutoExtension>(
                sqlite_vec::sqlite3_vec_init as *const (),
            );
            rusqlite::auto_extension::register_auto_extension(entry).expect("SQLite takes an extension");
        }
    });
    let connection = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(PATIENCE)?;
    connection.set_prepared_statement_cache_capacity(96);
    Ok(connection)
}

/// Prepares a connection to a file that is known to be a library.
fn ready(connection: Connection) -> Result<Connection> {
    connection.pragma_update(None, "cache_size", -CACHE_KIB)?;
    postings::register(&connection)?;
    Ok(connection)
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
    // SQLite does not wait for the lock that these need, so two processes that create one library must.
    let started = Instant::now();
    while let Err(error) = connection.execute_batch("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL") {
        if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) || started.elapsed() > PATIENCE {
            return Err(error.into());
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for script in &migrations[format(&transaction, migrations)?..] {
        transaction.execute_batch(script)?;
    }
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
        assert!(Store::open_with(&path, &[MIGRATIONS, &[rename, "NOT SQL"]].concat()).is_err());
        let colour = Store::open(&path).unwrap().read(|library| library.setting("colour")).unwrap();
        assert_eq!(colour.as_deref(), Some("green"));

        let migrated = Store::open_with(&path, &[MIGRATIONS, &[rename]].concat()).unwrap();
        assert_eq!(migrated.read(|library| library.setting("hue")).unwrap().as_deref(), Some("green"));
        assert!(matches!(Store::open(&path), Err(Error::Newer(format)) if format == FORMAT + 1));
    }
}
