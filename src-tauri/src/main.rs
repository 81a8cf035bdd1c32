//! `kindred-desktop`: the window. Each command of its page is one call into the library.

#![windows_subsystem = "windows"]

mod commands;
mod dialogs;
mod drops;
mod generations;
mod menu;
mod platform;
mod serving;
mod state;

use std::path::PathBuf;

use kindred_library::{Host, Library};
use tauri::async_runtime::block_on;
use tauri::{Manager, RunEvent, WindowEvent};

use drops::{QueryZone, on_drag, take};
use state::{AppState, Opened};

fn main() -> anyhow::Result<()> {
    // SAFETY: no thread has started yet.
    unsafe { platform::choose_renderer() };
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
        .manage(AppState::new(host))
        .manage(QueryZone::default())
        .menu(menu::build)
        .on_menu_event(menu::handle)
        .on_page_load(|page, load| state::on_page_load(page.app_handle(), load.event()))
        .invoke_handler(commands::dispatch)
        .setup(move |app| {
            state::show(app.handle(), path, opened);
            take(app.handle(), paths);
            Ok(())
        })
        .build(tauri::generate_context!())?;
    app.run(|app, event| match event {
        RunEvent::WindowEvent { event: WindowEvent::DragDrop(drag), .. } => drop(on_drag(app, drag)),
        other => platform::opened_paths(other).into_iter().for_each(|paths| take(app, paths)),
    });
    Ok(())
}
