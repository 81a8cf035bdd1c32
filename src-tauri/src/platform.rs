//! What the window does differently on each operating system.

use std::path::{Path, PathBuf};

use tauri::menu::{Submenu, SubmenuBuilder};
use tauri::{AppHandle, Manager, RunEvent, Wry};

use crate::at_hand::launch::Request;

/// On Linux with no GPU, GTK and WebKit would each load an OpenGL in software, which delays the start and draws no faster.
///
/// # Safety
///
/// It changes the environment, so no other thread may have started.
pub unsafe fn choose_renderer() {
    let has_gpu = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"].iter().any(|device| Path::new(device).exists());
    if cfg!(target_os = "linux") && !has_gpu {
        for (name, value) in
            [("GDK_GL", "disable"), ("WEBKIT_DISABLE_COMPOSITING_MODE", "1"), ("WEBKIT_DISABLE_DMABUF_RENDERER", "1")]
        {
            if std::env::var_os(name).is_none() {
                // SAFETY: the caller's.
                unsafe { std::env::set_var(name, value) };
            }
        }
    }
}

/// The menus up to File and after it. macOS turns the first into the app's own, and routes the editing keys through Edit.
pub fn menus_around(app: &AppHandle, file: Submenu<Wry>) -> tauri::Result<Vec<Submenu<Wry>>> {
    if !cfg!(target_os = "macos") {
        return Ok(vec![file]);
    }
    let own = SubmenuBuilder::new(app, "Kindred").hide().hide_others().separator().quit();
    let edit = SubmenuBuilder::new(app, "Edit").undo().redo().separator().cut().copy().paste().select_all();
    Ok(vec![own.build()?, file, edit.build()?])
}

/// What a drag's position must be divided by. Only Windows gives it in physical pixels, whatever its type says.
pub fn drag_scale(app: &AppHandle) -> f64 {
    let window = app.get_webview_window("main").filter(|_| cfg!(windows));
    window.and_then(|window| window.scale_factor().ok()).unwrap_or(1.0)
}

/// macOS tells of "Open with Kindred" by an event. The others pass arguments.
pub fn opened_paths(event: RunEvent) -> Option<Vec<PathBuf>> {
    match event {
        #[cfg(target_os = "macos")]
        RunEvent::Opened { urls } => Some(urls.iter().filter_map(|url| url.to_file_path().ok()).collect()),
        _ => None,
    }
}

/// So it does of a link, and of a second start.
pub fn request(event: &RunEvent) -> Option<Request> {
    match event {
        #[cfg(target_os = "macos")]
        RunEvent::Opened { urls } => urls.last().map(|url| Request::parse(url.as_str())),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => Some(Request::Window),
        _ => None,
    }
}
