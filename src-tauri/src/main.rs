//! `kindred-desktop`: the window. Each command of its page is one call into the library.

#![windows_subsystem = "windows"]

mod commands;
mod desk;
mod dialogs;
mod menu;

use std::path::PathBuf;

use kindred_library::{Host, Library};
use tauri::async_runtime::{block_on, spawn};
use tauri::{AppHandle, DragDropEvent, Emitter, Manager, RunEvent, WindowEvent};

use desk::{Desk, Opened};

fn main() -> anyhow::Result<()> {
    let workers = std::env::current_exe()?.with_file_name(format!("kindred{}", std::env::consts::EXE_SUFFIX));
    let host = Host::from_env(workers)?;
    // Options come from the desktop or a test driver, and none is Kindred's.
    let paths: Vec<PathBuf> = std::env::args_os()
        .skip(1)
        .map(PathBuf::from)
        .filter(|path| path.exists() || !path.to_string_lossy().starts_with('-'))
        .collect();
    let path = Library::path_from_env().unwrap_or_else(Library::last_path);
    let opened = block_on(Opened::open(&host, &path));
    if let Ok(Opened { library, claim: None }) = &opened {
        // The window that already shows this library takes the work over.
        library.add_sources(&paths)?;
        return Ok(());
    }

    let app = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_window_state::Builder::new().build())
        .manage(Desk::new(host))
        .menu(menu::build)
        .on_menu_event(menu::handle)
        .invoke_handler(commands::handler())
        .setup(move |app| {
            desk::show(app.handle(), path, opened);
            take(app.handle(), paths);
            Ok(())
        })
        .build(tauri::generate_context!())?;
    app.run(|app, event| match event {
        RunEvent::WindowEvent { event: WindowEvent::DragDrop(drag), .. } => on_drag(app, drag),
        #[cfg(target_os = "macos")]
        RunEvent::Opened { urls } => take(app, urls.iter().filter_map(|url| url.to_file_path().ok()).collect()),
        _ => {}
    });
    Ok(())
}

fn on_drag(app: &AppHandle, drag: DragDropEvent) {
    match drag {
        DragDropEvent::Enter { .. } => app.emit("drag", true).ok(),
        DragDropEvent::Drop { paths, .. } => {
            take(app, paths);
            app.emit("drag", false).ok()
        }
        DragDropEvent::Leave => app.emit("drag", false).ok(),
        _ => None,
    };
}

/// Takes what was dropped on the window or opened with the app: a model to switch to, or sources.
fn take(app: &AppHandle, paths: Vec<PathBuf>) {
    let app = app.clone();
    let is_model = |path: &PathBuf| {
        path.is_file() && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gguf"))
    };
    let (models, sources): (Vec<PathBuf>, Vec<PathBuf>) = paths.into_iter().partition(is_model);
    spawn(async move {
        let desk = app.state::<Desk>();
        let taken = async {
            if !sources.is_empty() {
                desk.library()?.add_sources(&sources)?;
            }
            match models.last() {
                Some(model) => Ok(desk.library()?.use_model(&model.to_string_lossy(), &Default::default()).await?),
                None => Ok(()),
            }
        };
        desk::tell_failure(&app, taken.await);
    });
}
