//! What the desktop's features remember while the app runs.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use tauri::async_runtime::JoinHandle;
use tauri::{AppHandle, Manager};

use super::preferences::Preferences;

#[derive(Default)]
pub struct DesktopState(Mutex<Current>);

#[derive(Default)]
pub(super) struct Current {
    pub preferences: Preferences,
    /// The link that the page has yet to take.
    pub link: Option<String>,
    /// While no window shows, the task that unloads the models after a while.
    pub unloading: Option<JoinHandle<()>>,
    /// When quick search last got the focus. `None` until it has had it since it was shown.
    pub quick_focused: Option<Instant>,
}

impl DesktopState {
    pub fn new(preferences: Preferences) -> Self {
        Self(Mutex::new(Current { preferences, ..Current::default() }))
    }
}

pub(super) fn current(app: &AppHandle) -> MutexGuard<'_, Current> {
    app.state::<DesktopState>().inner().0.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn chosen(app: &AppHandle) -> Preferences {
    current(app).preferences.clone()
}
