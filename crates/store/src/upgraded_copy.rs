//! A temporary, upgraded copy of a library that needs a migration or a new word index, and cannot be written.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use kindred_types::files::PrivateFolder;
use rusqlite::{Connection, OpenFlags};

use crate::connection::{connect, copy_pages, ready};
use crate::migration::{FORMAT, MIGRATIONS, format, migrate};
use crate::{Analyser, Error, Result, Snapshot, transaction};

pub(crate) struct UpgradedCopy {
    location: PathBuf,
    analyser_version: u32,
    /// What a full disk said. `None` where the library is read-only.
    disk_failure: Option<String>,
    /// A copy in memory lasts as long as a connection to it. It is closed before the folder is deleted.
    _owner: Mutex<Connection>,
    _folder: Option<PrivateFolder>,
}

impl UpgradedCopy {
    /// In a private folder, or in memory where that has no room either. SQLite allows 1 GiB there.
    pub fn new(original: &Connection, analyser: &Analyser, obstacle: &Error) -> Result<Self> {
        static COPIES_IN_MEMORY: AtomicU32 = AtomicU32::new(0);
        let copy_to = |location: PathBuf, folder: Option<PrivateFolder>| {
            Ok(Self {
                _owner: Mutex::new(copy_and_upgrade(original, &location, analyser)?),
                _folder: folder,
                location,
                analyser_version: analyser.version,
                disk_failure: if let Error::Disk(cause) = obstacle { Some(cause.clone()) } else { None },
            })
        };
        let folder = PrivateFolder::new().map_err(Error::from);
        folder.and_then(|folder| copy_to(folder.path().join("library.db"), Some(folder))).or_else(|_| {
            let number = COPIES_IN_MEMORY.fetch_add(1, Ordering::Relaxed);
            copy_to(format!("file:/library-{number}?vfs=memdb").into(), None)
        })
    }

    /// It serves until another process has upgraded the original.
    pub fn replaces(&self, original: &Connection) -> Result<bool> {
        needs_upgrade(original, self.analyser_version)
    }

    pub fn connect(&self) -> Result<Connection> {
        ready(connect(&self.location, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)?)
    }

    /// Why the original could not be written.
    pub fn obstacle(&self) -> Error {
        self.disk_failure.clone().map_or(Error::ReadOnly, Error::Disk)
    }
}

pub(crate) fn needs_upgrade(connection: &Connection, analyser_version: u32) -> Result<bool> {
    Ok(format(connection, MIGRATIONS)? < FORMAT as usize
        || !Snapshot::new(connection).is_indexed_by(analyser_version)?)
}

fn copy_and_upgrade(original: &Connection, location: &Path, analyser: &Analyser) -> Result<Connection> {
    let mut copy = ready(connect(location, OpenFlags::default())?)?;
    copy_pages(original, location)?;
    copy.execute_batch("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY")?;
    migrate(&mut copy, MIGRATIONS)?;
    while Snapshot::new(&copy).needs_reindexing(analyser)? {
        transaction::commit(&mut copy, |change| change.reindex_slice(analyser))??;
    }
    Ok(copy)
}
