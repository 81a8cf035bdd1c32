//! The icon in the tray, and its menu.

use tauri::AppHandle;
use tauri::menu::MenuBuilder;
use tauri::tray::TrayIconBuilder;

const ID: &str = "kindred";

/// Where the desktop has no tray, Kindred goes on without an icon, and Settings says so.
pub fn set(app: &AppHandle, on: bool) {
    match (on, app.tray_by_id(ID).is_some()) {
        (true, false) => drop(add(app)),
        (false, true) => {
            let main = app.clone();
            app.run_on_main_thread(move || drop(main.remove_tray_by_id(ID))).ok();
        }
        _ => {}
    }
}

pub async fn is_shown(app: &AppHandle) -> bool {
    app.tray_by_id(ID).is_some() && desktop_has_tray().await
}

/// The icon is made without one too, as on plain GNOME, and waits for a tray to come.
#[cfg(target_os = "linux")]
async fn desktop_has_tray() -> bool {
    let ask = async {
        let bus = zbus::fdo::DBusProxy::new(&zbus::Connection::session().await?).await?;
        zbus::Result::Ok(bus.name_has_owner("org.kde.StatusNotifierWatcher".try_into()?).await?)
    };
    ask.await.unwrap_or(false)
}

#[cfg(not(target_os = "linux"))]
async fn desktop_has_tray() -> bool {
    true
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
