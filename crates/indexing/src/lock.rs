//! One process at a time does each kind of work. The system frees a lock when its holder dies.

use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Duration;

use kindred_types::files::private_file;
use kindred_types::{Code, Error, Result};

use crate::Indexer;

const RETRY_EVERY: Duration = Duration::from_millis(200);

/// Each has a lock of its own, so that new text is searchable by words while another process embeds for hours.
#[derive(Debug, Clone, Copy)]
pub enum Work {
    Reading,
    Embedding,
    Ocr,
    Unlocking,
    Reclaiming,
}

impl Indexer {
    fn lock_path(&self, work: Work) -> PathBuf {
        let mut path = self.database.path().as_os_str().to_owned();
        path.push(format!("-{work:?}.lock").to_lowercase());
        path.into()
    }

    /// Waits for the lock, calling `waiting` now and then. Dropping the file frees it.
    pub(crate) async fn lock(&self, work: Work, mut waiting: impl FnMut() -> Result<()>) -> Result<File> {
        loop {
            match self.try_lock(work)? {
                Some(file) => return Ok(file),
                None => waiting()?,
            }
            tokio::time::sleep(RETRY_EVERY).await;
        }
    }

    /// Returns `None` while another holds the lock.
    pub(crate) fn try_lock(&self, work: Work) -> Result<Option<File>> {
        let path = self.lock_path(work);
        let unmade = |cause: std::io::Error| match cause.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
                Error::new(Code::DiskFull, format!("{} cannot be made: {cause}. Free some space.", path.display()))
            }
            _ => Error::io(&path)(cause),
        };
        let file = private_file().create(true).append(true).read(true).open(&path).map_err(unmade)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(Error::io(&path)(cause)),
        }
    }
}
