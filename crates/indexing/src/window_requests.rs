//! What a second start of the app asks of the window that has the library. The request is left in a file, and the
//! window's lock is touched, which the watcher sees.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use kindred_types::files::private_file;
use kindred_types::{Error, Result};

use crate::Indexer;
use crate::lock::Work;

/// A request that is older when the wait begins was meant for a window that closed before it could take it.
const GOOD_FOR: Duration = Duration::from_secs(20);

impl Indexer {
    /// Passes a request to the window that shows the library, and says whether there is one.
    pub fn ask_window(&self, request: &str) -> Result<bool> {
        // Beside a read-only library there can be no lock.
        if !matches!(self.try_lock(Work::Window), Ok(None)) {
            return Ok(false);
        }
        self.leave_request(request).map(|()| true)
    }

    /// Waits for another process's request, which is empty if it only wants the window. `follow` must be running.
    pub async fn window_request(&self) -> String {
        let (path, oldest) = (self.request_path(), SystemTime::now() - GOOD_FOR);
        loop {
            let written = path.metadata().and_then(|file| file.modified());
            // The line's end shows that it is whole.
            let line = std::fs::read_to_string(&path).unwrap_or_default();
            if let Some(request) = line.strip_suffix('\n') {
                let is_taken = std::fs::remove_file(&path).is_ok();
                if is_taken && written.is_ok_and(|time| time > oldest) {
                    return request.to_owned();
                }
            }
            tokio::select! {
                () = self.window_wanted() => {}
                () = self.signals.missed_events.notified() => {}
            }
        }
    }

    pub(crate) fn leave_request(&self, request: &str) -> Result<()> {
        let (path, lock) = (self.request_path(), self.lock_path(Work::Window));
        let file = private_file().create(true).write(true).truncate(true).open(&path);
        file.and_then(|mut file| writeln!(file, "{request}")).map_err(Error::io(&path))?;
        let file = private_file().write(true).open(&lock);
        file.and_then(|file| file.set_modified(SystemTime::now())).map_err(Error::io(&lock))
    }

    /// It is named like a lock, so that scans leave it out as one of the library's own files.
    fn request_path(&self) -> PathBuf {
        self.lock_path(Work::Window).with_extension("request.lock")
    }
}
