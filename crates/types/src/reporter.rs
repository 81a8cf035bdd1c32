//! Tells whoever watches what this process is doing.

use crate::Activity;
use tokio::sync::watch;

/// Clones share the activity.
#[derive(Debug, Clone, Default)]
pub struct Reporter(watch::Sender<Activity>);

impl Reporter {
    pub fn now(&self) -> Activity {
        self.0.borrow().clone()
    }

    pub fn subscribe(&self) -> watch::Receiver<Activity> {
        self.0.subscribe()
    }

    /// Changes the activity, and wakes its watchers if that made a difference.
    pub fn report(&self, change: impl FnOnce(&mut Activity)) {
        self.0.send_if_modified(|activity| {
            let before = activity.clone();
            change(activity);
            *activity != before
        });
    }

    /// Runs `clear` on the activity when the result is dropped, however the work ends.
    pub fn finally(&self, clear: fn(&mut Activity)) -> impl Drop + use<> {
        struct Finally(Reporter, fn(&mut Activity));
        impl Drop for Finally {
            fn drop(&mut self) {
                self.0.report(self.1);
            }
        }
        Finally(self.clone(), clear)
    }
}
