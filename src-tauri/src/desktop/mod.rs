//! Kindred on the desktop: quick search, links, the tray and starting at login. Nothing here is loaded until it is
//! chosen.

pub mod launch;
pub mod links;
pub mod login;
pub mod preferences;
pub mod quick;
mod shortcut;
mod state;
pub mod tray;
pub mod windows;

use kindred_library::Result;
use tauri::async_runtime::spawn_blocking;
use tauri::{AppHandle, Manager, Window, WindowEvent};
use tokio::task::block_in_place;

use crate::failure::tell_failure;
use crate::state::once_drawn;
use launch::Request;
use preferences::Preferences;
use state::current;
pub use state::{DesktopState, chosen};

/// Does what the app was started for. The tray and the shortcut wait until the page is drawn, so as not to delay it.
pub fn start(app: &AppHandle, request: Request) {
    let starting = app.clone();
    let restoring = app.clone();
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
pub fn choose(app: &AppHandle, preferences: Preferences) -> Result<()> {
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

pub fn on_window_event(window: &Window, event: &WindowEvent) {
    let app = window.app_handle();
    let is_quick = window.label() == windows::QUICK;
    match event {
        WindowEvent::CloseRequested { api, .. } if is_quick || chosen(app).tray => {
            api.prevent_close();
            app.get_webview_window(window.label()).inspect(windows::put_away);
        }
        WindowEvent::Focused(true) if is_quick => quick::note_focus(app),
        WindowEvent::Focused(false) if is_quick => quick::hide_if_left(app),
        // A hidden quick search would keep the app alive.
        WindowEvent::Destroyed if !is_quick => app.exit(0),
        _ => {}
    }
}
