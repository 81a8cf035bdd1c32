//! Showing and hiding the two windows, and what follows when neither shows: Kindred rests in the tray, or ends.

use std::time::Duration;

use tauri::async_runtime::spawn;
use tauri::{AppHandle, Manager, WebviewWindow};
use tokio::time::sleep;

use super::state::{chosen, current};
use crate::state::{AppState, once_drawn};

const MAIN: &str = "main";
pub const QUICK: &str = "quick";
/// A search that follows another soon finds the models still loaded.
const UNLOAD_AFTER: Duration = Duration::from_secs(15);
/// GTK shows and hides a window some turns of its loop after it is asked to. It is looked at this often.
const TURN: Duration = Duration::from_millis(2);
const MOST_TURNS: usize = 500;

pub fn show_main(app: &AppHandle) {
    if let Some(window) = app.get_webview_window(MAIN) {
        bring_up(&window);
    }
}

pub fn is_shown(app: &AppHandle, label: &str) -> bool {
    app.get_webview_window(label).is_some_and(|window| window.is_visible().unwrap_or(false))
}

pub fn bring_up(window: &WebviewWindow) {
    window.show().and_then(|()| window.unminimize()).ok();
    let window = window.clone();
    spawn(async move {
        let app = window.app_handle();
        until_shown(&window, true).await;
        window.set_focus().ok();
        let Some(unloading) = current(app).unloading.take() else { return };
        unloading.abort();
        if let Ok(library) = app.state::<AppState>().library() {
            library.warm_up().await;
        }
    });
}

pub fn put_away(window: &WebviewWindow) {
    window.hide().ok();
    let window = window.clone();
    spawn(async move {
        until_shown(&window, false).await;
        rest_if_unseen(window.app_handle());
    });
}

async fn until_shown(window: &WebviewWindow, shown: bool) {
    for _ in 0..MOST_TURNS {
        if window.is_visible().is_ok_and(|visible| visible == shown) {
            return;
        }
        sleep(TURN).await;
    }
}

pub fn rest_if_unseen(app: &AppHandle) {
    if is_shown(app, MAIN) || is_shown(app, QUICK) {
        return;
    }
    if !chosen(app).tray {
        return app.exit(0);
    }
    let resting = app.clone();
    // Waiting for the page keeps this after the start's own loading of the models, which a busy login delays.
    let unloading = once_drawn(app, async move {
        sleep(UNLOAD_AFTER).await;
        if let Ok(library) = resting.state::<AppState>().library() {
            library.rest().await;
        }
    });
    if let Some(earlier) = current(app).unloading.replace(unloading) {
        earlier.abort();
    }
}
