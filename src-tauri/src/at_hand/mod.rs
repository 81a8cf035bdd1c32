//! Keeps Kindred at hand: quick search, links, the tray and starting at login. Nothing here is loaded until it is chosen.

pub mod launch;
pub mod links;
pub mod login;
pub mod preferences;
pub mod quick;
mod shortcut;
pub mod tray;
pub mod windows;

use std::sync::{Mutex, MutexGuard, PoisonError};

use tauri::async_runtime::{JoinHandle, spawn_blocking};
use tauri::{AppHandle, Manager};
use tokio::task::block_in_place;

use crate::state::{CommandResult, once_drawn, tell_failure};
use launch::Request;
use preferences::Preferences;

#[derive(Default)]
pub struct Presence(Mutex<Current>);

#[derive(Default)]
struct Current {
    preferences: Preferences,
    /// The link that the page has yet to take.
    link: Option<String>,
    /// There while no window shows. It unloads the models after a while.
    resting: Option<JoinHandle<()>>,
}

impl Presence {
    pub fn new(preferences: Preferences) -> Self {
        Self(Mutex::new(Current { preferences, ..Current::default() }))
    }
}

fn current(app: &AppHandle) -> MutexGuard<'_, Current> {
    app.state::<Presence>().inner().0.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn chosen(app: &AppHandle) -> Preferences {
    current(app).preferences.clone()
}

/// Does what the app was started for. What the user chose before is set up once that can no longer be delayed.
pub fn start(app: &AppHandle, request: Request) {
    let (starting, restoring) = (app.clone(), app.clone());
    if request != Request::Window {
        spawn_blocking(move || answer(&starting, request));
    }
    once_drawn(app, async move {
        let preferences = chosen(&restoring);
        block_in_place(|| {
            tray::set(&restoring, preferences.tray);
            tell_failure(&restoring, shortcut::replace(&restoring, None, preferences.shortcut.as_deref()));
        });
    });
}

/// A shortcut that the desktop refuses changes nothing.
pub fn choose(app: &AppHandle, preferences: Preferences) -> CommandResult<()> {
    shortcut::replace(app, chosen(app).shortcut.as_deref(), preferences.shortcut.as_deref())?;
    tray::set(app, preferences.tray);
    current(app).preferences = preferences.clone();
    preferences.save()
}

/// Does what this start of the app, or a later one, was for.
pub fn answer(app: &AppHandle, request: Request) {
    match request {
        Request::Window => windows::show_main(app),
        Request::Quick => tell_failure(app, quick::show(app)),
        Request::Background if chosen(app).tray => windows::rest_if_unseen(app),
        Request::Background => {}
        Request::Link(link) => links::open(app, link),
    }
}
