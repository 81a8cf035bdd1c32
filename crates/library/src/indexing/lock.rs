//! One process at a time does each kind of work. The system frees a lock when its holder dies.

use std::fs::{File, OpenOptions, TryLockError};
use std::time::Duration;

use crate::{Error, Library, Result};

const RETRY_EVERY: Duration = Duration::from_millis(200);

/// Each has a lock of its own, so that new text is searchable by words while another process embeds for hours.
#[derive(Debug, Clone, Copy)]
pub enum Work {
    Reading,
    Embedding,
    Ocr,
}

impl Library {
    /// Waits for the lock, calling `waiting` now and then. Dropping the file frees it.
    pub(super) async fn lock(&self, work: Work, mut waiting: impl FnMut() -> Result<()>) -> Result<File> {
        let mut path = self.path().as_os_str().to_owned();
        path.push(format!("-{work:?}.lock").to_lowercase());
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.create(true).append(true).read(true).open(&path).map_err(Error::io(path.as_ref()))?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) => waiting()?,
                Err(TryLockError::Error(cause)) => return Err(Error::io(path.as_ref())(cause)),
            }
            tokio::time::sleep(RETRY_EVERY).await;
        }
    }
}
