//! Asks the disk whether files are still there, without letting a share that hangs hold up a search.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// How long one search waits for the disk in all.
pub(crate) const PATIENCE: Duration = Duration::from_millis(250);

/// The thread of a question that was not answered in time. No other is asked until it ends, so they cannot pile up.
static OVERDUE: Mutex<Option<JoinHandle<()>>> = Mutex::new(None);

/// For each path, whether it is known to be gone. `None` if the disk does not answer `within` this time.
pub(crate) fn are_gone(paths: Vec<PathBuf>, within: Duration) -> Option<Vec<bool>> {
    ask(within, move || paths.iter().map(|path| matches!(path.try_exists(), Ok(false))).collect())
}

fn ask<T: Send + 'static>(within: Duration, question: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let overdue = || OVERDUE.lock().unwrap_or_else(PoisonError::into_inner);
    if within.is_zero() || overdue().as_ref().is_some_and(|thread| !thread.is_finished()) {
        return None;
    }
    let (sender, receiver) = mpsc::channel();
    let thread = thread::Builder::new().spawn(move || _ = sender.send(question())).ok()?;
    let answer = receiver.recv_timeout(within).ok();
    if answer.is_none() {
        *overdue() = Some(thread);
    }
    answer
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_that_hangs_is_given_up_and_no_other_is_asked_until_it_ends() {
        let (release, hang) = mpsc::channel::<()>();
        assert_eq!(ask(Duration::from_millis(1), move || hang.recv()), None);
        assert_eq!(ask(Duration::MAX, || 1), None);
        drop(release);
        OVERDUE.lock().unwrap().take().unwrap().join().unwrap();
        assert_eq!(ask(Duration::MAX, || 1), Some(1));
    }
}
