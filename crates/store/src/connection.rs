//! Connects to a library's file, also where its disk is read-only or full.

use std::fs::{self, DirBuilder, OpenOptions};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use kindred_types::paths::{resolve, shown, with_verbatim_prefix};
use rusqlite::backup::Backup;
use rusqlite::{Connection, ErrorCode, OpenFlags, ffi};

use crate::{Error, Result, fts5, paths, wanted};

/// For each connection. It holds the inner pages that every lookup in a million passages passes through.
const CACHE_KIB: i64 = 6144;
/// How long a writer waits for another. Checking a very large library takes minutes.
pub(crate) const BUSY_TIMEOUT: Duration = Duration::from_secs(600);
/// SQLite's own waiting looks only every 100 ms, and would miss the pauses between the slices of long work.
const BUSY_POLL: Duration = Duration::from_millis(2);
/// The 259 characters that Windows allows, less room for `-journal`.
const LONGEST_PLAIN_PATH: usize = 251;
const UNLOCKED_VFS: &str = if cfg!(windows) { "win32-none" } else { "unix-none" };

/// What SQLite adds to a library's name for the files that it keeps beside it.
pub(crate) const SIDECARS: [&str; 3] = ["-wal", "-shm", "-journal"];

pub(crate) fn create_private_folder(path: &Path) -> std::io::Result<()> {
    let mut folder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.recursive(true).create(path)
}

/// Creates the file, and its folder, for their owner alone. SQLite gives its log the file's permissions.
pub(crate) fn create_private(path: &Path) -> Result<bool> {
    path.parent().map_or(Ok(()), create_private_folder)?;
    let mut file = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
    match file.write(true).create_new(true).open(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        other => Ok(other.map(|_| true)?),
    }
}

pub(crate) fn with_suffix(library: &Path, suffix: &str) -> PathBuf {
    let mut path = library.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

pub(crate) fn log_path(library: &Path) -> PathBuf {
    with_suffix(library, "-wal")
}

pub(crate) fn log_bytes(library: &Path) -> u64 {
    fs::metadata(log_path(library)).map_or(0, |log| log.len())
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
    // SQLite hands the path to Windows as it is.
    let is_long = cfg!(windows) && path.as_os_str().len() > LONGEST_PLAIN_PATH;
    let path = if is_long { with_verbatim_prefix(&shown(&resolve(path))).into() } else { path.to_owned() };
    let mut connection = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    set_busy_handler(&mut connection)?;
    connection.set_prepared_statement_cache_capacity(128);
    Ok(connection)
}

pub(crate) fn set_busy_handler(connection: &mut Connection) -> Result<()> {
    Ok(connection.busy_handler(Some(|tries: i32| {
        std::thread::sleep(BUSY_POLL);
        BUSY_POLL * tries.unsigned_abs() < BUSY_TIMEOUT
    }))?)
}

/// Connects, and opens the log through which processes share the library. That takes a writable folder and some space.
pub(crate) fn connect_shared(path: &Path, flags: OpenFlags) -> Result<Connection> {
    // SQLite would leave a log that is as read-only as the file, and still refuse to write when the file no longer is.
    if fs::metadata(path)?.permissions().readonly() && !log_path(path).exists() {
        return Err(Error::ReadOnly);
    }
    let connection = connect(path, flags)?;
    if flags.contains(OpenFlags::SQLITE_OPEN_READ_WRITE) && connection.is_readonly("main")? {
        return Err(Error::ReadOnly);
    }
    match connection.execute_batch("PRAGMA schema_version") {
        // SQLite does not say why.
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::CannotOpen) => {
            Err(match create_private(&log_path(path)) {
                Err(Error::Io(cause)) if cause.kind() == ErrorKind::StorageFull => Error::Disk(cause.to_string()),
                _ => Error::ReadOnly,
            })
        }
        other => Ok(other.map(|()| connection)?),
    }
}

/// Reads the file, and its log if there is one, without writing anything. It holds no lock, so it is for one look only.
pub(crate) fn connect_unshared(path: &Path) -> Result<Connection> {
    let connection = if log_bytes(path) == 0 {
        connect_immutable(path)?
    } else {
        connect_uri(path, &format!("vfs={UNLOCKED_VFS}"))?
    };
    // In this mode the log's index is kept in memory.
    connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE; PRAGMA temp_store = MEMORY")?;
    Ok(connection)
}

/// Reads the file alone, whatever log or journal lies beside it.
pub(crate) fn connect_immutable(path: &Path) -> Result<Connection> {
    connect_uri(path, "immutable=1")
}

fn connect_uri(path: &Path, parameter: &str) -> Result<Connection> {
    let escaped: String = paths::bytes(path).iter().map(|byte| format!("%{byte:02X}")).collect();
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    connect(Path::new(&format!("file:{escaped}?{parameter}")), flags)
}

/// Prepares a connection to a file that is known to be a library.
pub(crate) fn ready(connection: Connection) -> Result<Connection> {
    connection.pragma_update(None, "cache_size", -CACHE_KIB)?;
    fts5::register(&connection)?;
    wanted::register(&connection)?;
    Ok(connection)
}

/// Copies a library into an empty database, which gets no write-ahead log.
pub(crate) fn copy_pages(from: &Connection, to: &Path) -> Result<()> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_URI;
    let mut copy = connect(to, flags)?;
    copy.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")?;
    Backup::new(from, &mut copy)?.run_to_completion(i32::MAX, Duration::ZERO, None)?;
    drop(copy);
    // The pages say that the file has a write-ahead log. In this locking mode, leaving that makes no shared memory.
    Ok(connect(to, flags)?.execute_batch("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = MEMORY")?)
}

/// The pages that the connection has written to the log since this was last asked.
pub(crate) fn pages_written(connection: &Connection) -> u64 {
    let mut pages = 0;
    let mut most = 0;
    // SAFETY: the handle lives as long as the connection, and SQLite writes one integer to each pointer.
    unsafe {
        ffi::sqlite3_db_status(connection.handle(), ffi::SQLITE_DBSTATUS_CACHE_WRITE, &raw mut pages, &raw mut most, 1)
    };
    pages.unsigned_abs().into()
}
