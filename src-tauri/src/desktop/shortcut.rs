//! The keys that open quick search over any app.

use kindred_library::{Code, Error, Result};
use tauri::async_runtime::spawn_blocking;
use tauri::{AppHandle, Manager, Wry};
use tauri_plugin_global_shortcut::{Builder, GlobalShortcut, GlobalShortcutExt, ShortcutState};

use super::quick;
use crate::failure::tell_failure;

pub fn replace(app: &AppHandle, old: Option<&str>, new: Option<&str>) -> Result<()> {
    if old == new {
        return Ok(());
    }
    if let Some(keys) = new {
        let advice = "Choose other keys, or give “kindred-desktop --quick” a shortcut in the desktop’s settings.";
        let refusal = |cause| Error::new(Code::Desktop, format!("The shortcut cannot be had: {cause}. {advice}"));
        register(app, keys).map_err(refusal)?;
        quick::window(app)?;
    }
    if let Some((keys, shortcuts)) = old.zip(app.try_state::<GlobalShortcut<Wry>>()) {
        // The desktop may have refused them at this start.
        shortcuts.unregister(keys).ok();
    }
    Ok(())
}

fn register(app: &AppHandle, keys: &str) -> anyhow::Result<()> {
    // The keys would be taken without complaint, and heard only over X11 programs.
    let is_wayland = cfg!(target_os = "linux") && std::env::var_os("WAYLAND_DISPLAY").is_some();
    anyhow::ensure!(!is_wayland, "Wayland lets no app take keys for itself");
    if app.try_state::<GlobalShortcut<Wry>>().is_none() {
        // Windows and macOS deliver the keys to the thread that set the plugin up.
        let main = app.clone();
        let (done, added) = std::sync::mpsc::channel();
        app.run_on_main_thread(move || drop(done.send(main.plugin(Builder::new().build()))))?;
        added.recv()??;
    }
    Ok(app.global_shortcut().on_shortcut(keys, |app, _, event| {
        if event.state == ShortcutState::Pressed {
            let app = app.clone();
            spawn_blocking(move || tell_failure(&app, quick::toggle(&app)));
        }
    })?)
}
