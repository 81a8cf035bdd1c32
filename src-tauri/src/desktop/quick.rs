//! The small search window. Once made it is only hidden, because a new web view takes most of a second to start.

use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use kindred_library::Result;
use tauri::async_runtime::spawn;
use tauri::menu::Menu;
use tauri::webview::PageLoadEvent;
use tauri::{AppHandle, Emitter, Manager, WebviewUrl, WebviewWindow, WebviewWindowBuilder};
use tokio::sync::watch;

use super::state::current;
use super::windows::{self, QUICK};
use crate::failure::refused;

const WIDTH: f64 = 680.0;
const HEIGHT: f64 = 440.0;
/// X11 takes the focus away for a moment as it gives it, and while a shortcut is pressed.
const FOCUS_SETTLES: Duration = Duration::from_millis(250);

/// Whether the page is there. Keys that are pressed before that would be lost.
static LOADED: LazyLock<watch::Sender<bool>> = LazyLock::new(watch::Sender::default);

pub fn window(app: &AppHandle) -> Result<WebviewWindow> {
    static MAKING: Mutex<()> = Mutex::new(());
    let _alone = MAKING.lock().unwrap_or_else(PoisonError::into_inner);
    app.get_webview_window(QUICK).map_or_else(|| make(app), Ok).map_err(refused("open quick search"))
}

fn make(app: &AppHandle) -> tauri::Result<WebviewWindow> {
    let window = WebviewWindowBuilder::new(app, QUICK, WebviewUrl::App("index.html#quick".into()))
        .title("Quick search")
        .inner_size(WIDTH, HEIGHT)
        // GTK gives a window that is not resizable the size of its content.
        .min_inner_size(WIDTH, HEIGHT)
        .max_inner_size(WIDTH, HEIGHT)
        // An empty menu of its own. Removing the shared one would also remove the main window's shortcuts.
        .menu(Menu::new(app)?)
        .center()
        .decorations(false)
        .always_on_top(true)
        .visible_on_all_workspaces(true)
        .skip_taskbar(true)
        .disable_drag_drop_handler()
        .on_page_load(|_, load| LOADED.send_modify(|loaded| *loaded |= load.event() == PageLoadEvent::Finished))
        .visible(false)
        .build()?;
    window.remove_menu()?;
    Ok(window)
}

pub fn show(app: &AppHandle) -> Result<()> {
    let window = window(app)?;
    if !windows::is_shown(app, QUICK) {
        current(app).quick_focused = None;
    }
    app.emit_to(QUICK, "quick", ()).ok();
    spawn(async move {
        LOADED.subscribe().wait_for(|&loaded| loaded).await.ok();
        windows::bring_up(&window);
    });
    Ok(())
}

pub fn hide(app: &AppHandle) {
    if let Some(window) = app.get_webview_window(QUICK) {
        windows::put_away(&window);
    }
}

pub fn note_focus(app: &AppHandle) {
    current(app).quick_focused = Some(Instant::now());
}

/// Hides the window unless the focus soon returns. Hiding it also takes the focus away, and that loss must not hide it
/// again when it has just been shown anew and is still waiting for the focus.
pub fn hide_if_left(app: &AppHandle) {
    let Some(window) = app.get_webview_window(QUICK) else { return };
    let Some(focused) = current(app).quick_focused else { return };
    spawn(async move {
        tokio::time::sleep(FOCUS_SETTLES).await;
        let is_left = window.is_visible().unwrap_or(false) && !window.is_focused().unwrap_or(true);
        if is_left && current(window.app_handle()).quick_focused == Some(focused) {
            windows::put_away(&window);
        }
    });
}

pub fn toggle(app: &AppHandle) -> Result<()> {
    if !windows::is_shown(app, QUICK) {
        return show(app);
    }
    hide(app);
    Ok(())
}
