//! `kindred-desktop`: the window. Each command of its page is one call into the library.

#![windows_subsystem = "windows"]

mod commands;
mod desktop;
mod dialogs;
mod drops;
mod failure;
mod generations;
mod library_tasks;
mod menu;
mod platform;
mod second_start;
mod serving;
mod state;

use kindred_library::types::files::remove_temporary_files;
use kindred_library::types::paths::real_path;
use kindred_library::{CtrlC, Host, Library, Sharing, clean_up_when_interrupted, release_large_blocks_when_freed};
use tauri::async_runtime::block_on;
use tauri::{Manager, RunEvent, WindowEvent};
use tauri_plugin_window_state::StateFlags;

use desktop::launch::{self, Request};
use desktop::preferences::Preferences;
use desktop::{DesktopState, windows};
use drops::{QueryZone, on_drag, take};
use state::{AppState, Opened};

fn main() -> anyhow::Result<()> {
    // SAFETY: no thread has started yet.
    unsafe { platform::choose_renderer() };
    release_large_blocks_when_freed();
    let workers =
        real_path(&std::env::current_exe()?)?.with_file_name(format!("kindred{}", std::env::consts::EXE_SUFFIX));
    let host = Host::from_env(workers)?;
    block_on(async { clean_up_when_interrupted(CtrlC::EndsTheProcess) });
    let (request, paths) = launch::read(std::env::args_os().skip(1));
    let path = Library::path_from_env().unwrap_or_else(Library::last_path);
    let library = block_on(async { Library::open(&host, &path) });
    if let Ok(library) = &library
        && request != Request::Window
        && paths.is_empty()
        && second_start::ask_window(library.path(), request.argument())?
    {
        return Ok(());
    }
    let opened = block_on(async { Opened::claim(library?).await });
    if let Ok(Opened { library, claim: None }) = &opened {
        // The window that already shows this library takes the work over.
        library.add_sources(&paths, Sharing::Default)?;
        return Ok(());
    }

    let preferences = Preferences::load();
    let mut context = tauri::generate_context!();
    context.config_mut().app.windows[0].visible = request.shows_main(preferences.tray);
    let window_state = tauri_plugin_window_state::Builder::new()
        .with_state_flags(StateFlags::all() - StateFlags::VISIBLE)
        .with_denylist(&[windows::QUICK]);
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(window_state.build())
        .plugin(platform::locale_plugin())
        .manage(DesktopState::new(preferences))
        .manage(AppState::new(host))
        .manage(QueryZone::default())
        .menu(menu::build)
        .on_menu_event(menu::handle)
        .on_window_event(desktop::on_window_event)
        .on_page_load(|page, load| {
            if page.label() != windows::QUICK {
                state::on_page_load(page.app_handle(), load.event());
            }
        })
        .invoke_handler(commands::dispatch)
        .setup(move |app| {
            library_tasks::show(app.handle(), path, opened);
            take(app.handle(), paths);
            desktop::start(app.handle(), request);
            Ok(())
        })
        .build(context)?;
    app.run(|app, event| match event {
        RunEvent::WindowEvent { event: WindowEvent::DragDrop(drag), .. } => drop(on_drag(app, drag)),
        RunEvent::Exit => remove_temporary_files(),
        other => {
            platform::request(&other).into_iter().for_each(|request| desktop::answer(app, request));
            platform::opened_paths(other).into_iter().for_each(|paths| take(app, paths));
        }
    });
    Ok(())
}
