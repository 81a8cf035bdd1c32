//! One window shows a library, and holds a lock file beside it. A second start of the app leaves its request in another
//! file and touches the lock, which the window watches.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use kindred_library::types::files::private_file;
use kindred_library::{Error, Result};
use notify::{RecursiveMode, Watcher};
use tokio::sync::Notify;

/// The window that holds the lock may be just closing, so a claim waits for it this many times.
const CLAIM_WAITS: usize = 4;
const CLAIM_WAIT: Duration = Duration::from_millis(200);
/// An older request was meant for a window that closed before it could take it.
const REQUEST_EXPIRES: Duration = Duration::from_secs(20);

/// While this is kept, no other process shows the library.
pub struct Claim {
    /// Beside a read-only library there can be no lock, and any number of windows.
    _lock: Option<File>,
}

/// If another window shows the library, asks it to come to the front and returns `None`.
pub async fn claim(library: &Path) -> Result<Option<Claim>> {
    for _ in 0..CLAIM_WAITS {
        match try_lock(library) {
            Err(TryLockError::WouldBlock) => tokio::time::sleep(CLAIM_WAIT).await,
            lock => return Ok(Some(Claim { _lock: lock.ok() })),
        }
    }
    leave_request(library, "")?;
    Ok(None)
}

/// Passes a request to the window that shows the library, and says whether there is one.
pub fn ask_window(library: &Path, request: &str) -> Result<bool> {
    let is_shown = matches!(try_lock(library), Err(TryLockError::WouldBlock));
    if is_shown {
        leave_request(library, request)?;
    }
    Ok(is_shown)
}

/// Calls `answer` with each request until the future is dropped. An empty request only asks for the window.
pub async fn answer_requests(library: &Path, answer: impl Fn(&str)) {
    let touched = Arc::new(Notify::new());
    let signal = touched.clone();
    let mut watcher = notify::recommended_watcher(move |_| signal.notify_one());
    if let Ok(watcher) = &mut watcher {
        // There may be no lock. The window then works without hearing of other starts.
        watcher.watch(&lock_path(library), RecursiveMode::NonRecursive).ok();
    }
    let oldest = SystemTime::now() - REQUEST_EXPIRES;
    loop {
        if let Some(request) = take_request(library, oldest) {
            answer(&request);
        }
        touched.notified().await;
    }
}

fn try_lock(library: &Path) -> std::result::Result<File, TryLockError> {
    let file = private_file().create(true).append(true).read(true).open(lock_path(library));
    let file = file.map_err(TryLockError::Error)?;
    file.try_lock()?;
    Ok(file)
}

fn leave_request(library: &Path, request: &str) -> Result<()> {
    let path = request_path(library);
    let leave = || -> io::Result<()> {
        writeln!(private_file().create(true).write(true).truncate(true).open(&path)?, "{request}")?;
        private_file().write(true).open(lock_path(library))?.set_modified(SystemTime::now())
    };
    leave().map_err(Error::io(&path))
}

fn take_request(library: &Path, oldest: SystemTime) -> Option<String> {
    let path = request_path(library);
    let written = path.metadata().and_then(|file| file.modified()).ok()?;
    // The line's end shows that it is whole.
    let request = fs::read_to_string(&path).ok()?.strip_suffix('\n')?.to_owned();
    fs::remove_file(&path).ok()?;
    (written > oldest).then_some(request)
}

fn lock_path(library: &Path) -> PathBuf {
    let mut path = library.as_os_str().to_owned();
    path.push("-window.lock");
    path.into()
}

/// It is named like a lock, so that scans leave it out as one of the library's own files.
fn request_path(library: &Path) -> PathBuf {
    lock_path(library).with_extension("request.lock")
}
