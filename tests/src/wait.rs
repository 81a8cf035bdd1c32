//! Waits for something that another process does.

use std::fmt::Debug;
use std::time::{Duration, Instant};

/// Only a hang takes this long, however busy the machine is.
pub const DEADLINE: Duration = Duration::from_secs(120);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

/// Looks again and again until `accept` takes what `look` gives, and returns that. It fails with the last sight.
#[track_caller]
pub fn eventually<T: Debug>(what: &str, mut look: impl FnMut() -> T, accept: impl Fn(&T) -> bool) -> T {
    let started = Instant::now();
    loop {
        let seen = look();
        if accept(&seen) {
            return seen;
        }
        assert!(started.elapsed() < DEADLINE, "waited in vain for {what}, and last saw {seen:#?}");
        std::thread::sleep((started.elapsed() / 20).clamp(Duration::from_millis(2), LONGEST_PAUSE));
    }
}

#[track_caller]
pub fn until(what: &str, holds: impl FnMut() -> bool) {
    eventually(what, holds, |&holds| holds);
}
