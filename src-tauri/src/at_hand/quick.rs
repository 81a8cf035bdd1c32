//! The small search window. Once made it is only hidden, because a new web view takes most of a second to start.

use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;

use tauri::async_runtime::spawn;
use tauri::menu::Menu;
use tauri::webview::PageLoadEvent;
use tauri::{AppHandle, Emitter, Manager, WebviewUrl, WebviewWindow, WebviewWindowBuilder};
use tokio::sync::watch;

use super::windows;
use crate::commands::refused;
use crate::state::CommandResult;

pub const LABEL: &str = "quick";
const WIDTH: f64 = 680.0;
const HEIGHT: f64 = 440.0;
/// X11 takes the focus away for a moment as it gives it, and while a shortcut is pressed.
const FOCUS_SETTLES: Duration = Duration::from_millis(250);

/// Whether the page is there. Keys that are pressed before that would be lost.
static LOADED: LazyLock<watch::Sender<bool>> = LazyLock::new(watch::Sender::default);

pub fn window(app: &AppHandle) -> CommandResult<WebviewWindow> {
    static MAKING: Mutex<()> = Mutex::new(());
    let _alone = MAKING.lock().unwrap_or_else(PoisonError::into_inner);
    app.get_webview_window(LABEL).map_or_else(|| make(app), Ok).map_err(refused("open quick search"))
}

fn make(app: &AppHandle) -> tauri::Result<WebviewWindow> {
    let window = WebviewWindowBuilder::new(app, LABEL, WebviewUrl::App("index.html#quick".into()))
        .title("Quick search")
        .inner_size(WIDTH, HEIGHT)
        // GTK gives a window that is not resizable the size of its content.
        .min_inner_size(WIDTH, HEIGHT)
        .max_inner_size(WIDTH, HEIGHT)
        // In place of the main window's, whose keys would be removed with it.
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

pub fn show(app: &AppHandle) -> CommandResult<()> {
    let window = window(app)?;
    app.emit_to(LABEL, "quick", ()).ok();
    spawn(async move {
        LOADED.subscribe().wait_for(|&loaded| loaded).await.ok();
        windows::bring_up(&window);
    });
    Ok(())
}

pub fn hide(app: &AppHandle) {
    if let Some(window) = app.get_webview_window(LABEL) {
        windows::put_away(&window);
    }
}

pub fn hide_if_left(app: &AppHandle) {
    let Some(window) = app.get_webview_window(LABEL) else { return };
    spawn(async move {
        tokio::time::sleep(FOCUS_SETTLES).await;
        if window.is_visible().unwrap_or(false) && !window.is_focused().unwrap_or(true) {
            windows::put_away(&window);
        }
    });
}

pub fn toggle(app: &AppHandle) -> CommandResult<()> {
    if !windows::is_shown(app, LABEL) {
        return show(app);
    }
    hide(app);
    Ok(())
}
