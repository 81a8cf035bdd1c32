//! Hands a `kindred://` link to the page, which may not have loaded yet.

use tauri::{AppHandle, Emitter};

use super::state::current;
use super::windows;

pub fn open(app: &AppHandle, link: String) {
    current(app).link = Some(link);
    windows::show_main(app);
    app.emit("link", ()).ok();
}

pub fn take(app: &AppHandle) -> Option<String> {
    current(app).link.take()
}
