//! The icon in the tray, and its menu.

use tauri::AppHandle;
use tauri::menu::MenuBuilder;
use tauri::tray::TrayIconBuilder;

pub const ID: &str = "kindred";

/// Where the desktop has no tray, Kindred goes on without an icon, and Settings says so.
pub fn set(app: &AppHandle, on: bool) {
    match (on, super::has_tray_icon(app)) {
        (true, false) => drop(add(app)),
        (false, true) => {
            let main = app.clone();
            app.run_on_main_thread(move || drop(main.remove_tray_by_id(ID))).ok();
        }
        _ => {}
    }
}

/// Its items arrive where those of the window's menu do.
fn add(app: &AppHandle) -> tauri::Result<()> {
    let menu = MenuBuilder::new(app).text("quick", "Quick Search").text("window", "Open Kindred");
    let mut tray =
        TrayIconBuilder::with_id(ID).tooltip("Kindred").menu(&menu.separator().text("quit", "Quit").build()?);
    if let Some(icon) = app.default_window_icon() {
        tray = tray.icon(icon.clone());
    }
    tray.build(app).map(drop)
}
