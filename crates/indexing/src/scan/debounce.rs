//! Decides how long a file that is being written is left alone. A log is never quiet, and half a ZIP is of no use.

use std::collections::{BTreeSet, HashMap};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use kindred_store::Stamp;

/// A file that was written this recently may still be being copied.
pub const QUIET: Duration = Duration::from_secs(1);
/// A file that grows is checked from its start, at ten times this speed. So it takes a tenth of a core at most.
const GROWN_BYTES_A_SECOND: f64 = 30e6;
/// A file that has shrunk may be half rewritten, and reading it would drop the rest. It is given this long, and the
/// time that a slow disk takes to write what it had.
const REWRITING: Duration = Duration::from_secs(3);
const REWRITTEN_BYTES_A_SECOND: f64 = 20e6;

/// The files that were left for later, and since when.
pub type Deferred = HashMap<PathBuf, Instant>;

pub fn is_quiet(stamp: Stamp) -> bool {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    u128::from((now.as_nanos() as i64).abs_diff(stamp.modified)) >= QUIET.as_nanos()
}

/// How long a changed file may wait to become quiet. `touched` are all the paths that have changed with it.
pub fn longest_wait(path: &Path, stamp: Stamp, known: Option<Stamp>, touched: &BTreeSet<PathBuf>) -> Duration {
    let time_for = |bytes: i64, speed: f64| Duration::from_secs_f64((bytes.max(0) as f64 / speed).floor());
    match known {
        _ if !kindred_extract::may_grow(path) => Duration::MAX,
        None => Duration::ZERO,
        // The old and the new file are queued together, so that the text of the one passes to the other.
        Some(_) if is_rotated(path, touched) => Duration::ZERO,
        Some(known) if stamp.size > known.size => time_for(stamp.size, GROWN_BYTES_A_SECOND),
        Some(known) => REWRITING + time_for(known.size, REWRITTEN_BYTES_A_SECOND),
    }
}

/// Whether it is one of `app.log` and `app.log.1`, and both have changed.
fn is_rotated(path: &Path, touched: &BTreeSet<PathBuf>) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem =
        |name: &str| name.trim_end_matches(|letter: char| letter.is_ascii_digit() || ".-_".contains(letter)).to_owned();
    let current = path.with_file_name(stem(&name));
    let starts_so =
        |other: &&PathBuf| other.as_os_str().as_encoded_bytes().starts_with(current.as_os_str().as_encoded_bytes());
    let mut later = touched.range::<Path, _>((Bound::Excluded(&*current), Bound::Unbounded)).take_while(starts_so);
    touched.contains(&current)
        && later.any(|other| {
            other.with_file_name(stem(&other.file_name().unwrap_or_default().to_string_lossy())) == current
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_may_be_half_written_waits() {
        let wait = |name: &str, size: i64, known: Option<i64>, touched: &[&str]| {
            let stamp = |size: i64| Stamp { size, modified: 0 };
            longest_wait(Path::new(name), stamp(size), known.map(stamp), &touched.iter().map(PathBuf::from).collect())
                .as_secs()
        };
        assert_eq!(wait("/a/note.md", 20, None, &[]), 0);
        assert_eq!(wait("/a/app.log", 10_000_000, Some(9_000_000), &[]), 0);
        assert_eq!(wait("/a/app.log", 300_000_000, Some(9_000_000), &[]), 10);
        assert_eq!(wait("/a/Inbox", 20, Some(100_000_000), &["/a/Inbox", "/a/Inbox.lock"]), 8);
        assert_eq!(wait("/a/all.zip", 20, None, &[]), u64::MAX);
        for name in ["/a/app.log", "/a/app.log.1"] {
            assert_eq!(wait(name, 20, Some(9000), &["/a/app.log", "/a/app.log.1"]), 0);
            assert_eq!(wait(name, 20, Some(9000), &[name]), 3);
        }
    }
}
