//! `kindred-desktop`: the window. Each command of its page is one call into the library.

#![windows_subsystem = "windows"]

mod at_hand;
mod commands;
mod dialogs;
mod drops;
mod generations;
mod menu;
mod platform;
mod serving;
mod state;

use kindred_library::types::files::remove_temporary_files;
use kindred_library::types::paths::real_path;
use kindred_library::{CtrlC, Host, Library, clean_up_when_interrupted};
use tauri::async_runtime::block_on;
use tauri::{Manager, RunEvent, WindowEvent};
use tauri_plugin_window_state::StateFlags;

use at_hand::launch::{self, Request};
use at_hand::preferences::Preferences;
use at_hand::{Presence, quick};
use drops::{QueryZone, on_drag, take};
use state::{AppState, Opened};

fn main() -> anyhow::Result<()> {
    // SAFETY: no thread has started yet.
    unsafe { platform::choose_renderer() };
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
        && library.ask_window(request.argument())?
    {
        return Ok(());
    }
    let opened = block_on(async { Opened::claim(library?).await });
    if let Ok(Opened { library, claim: None }) = &opened {
        // The window that already shows this library takes the work over.
        library.add_sources(&paths)?;
        return Ok(());
    }

    let (preferences, mut context) = (Preferences::load(), tauri::generate_context!());
    context.config_mut().app.windows[0].visible = request.shows_main(preferences.tray);
    let window_state = tauri_plugin_window_state::Builder::new()
        .with_state_flags(StateFlags::all() - StateFlags::VISIBLE)
        .with_denylist(&[quick::LABEL]);
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(window_state.build())
        .manage(Presence::new(preferences))
        .manage(AppState::new(host))
        .manage(QueryZone::default())
        .menu(menu::build)
        .on_menu_event(menu::handle)
        .on_window_event(at_hand::windows::on_event)
        .on_page_load(|page, load| {
            if page.label() != quick::LABEL {
                state::on_page_load(page.app_handle(), load.event());
            }
        })
        .invoke_handler(commands::dispatch)
        .setup(move |app| {
            state::show(app.handle(), path, opened);
            take(app.handle(), paths);
            at_hand::start(app.handle(), request);
            Ok(())
        })
        .build(context)?;
    app.run(|app, event| match event {
        RunEvent::WindowEvent { event: WindowEvent::DragDrop(drag), .. } => drop(on_drag(app, drag)),
        RunEvent::Exit => remove_temporary_files(),
        other => {
            platform::request(&other).into_iter().for_each(|request| at_hand::answer(app, request));
            platform::opened_paths(other).into_iter().for_each(|paths| take(app, paths));
        }
    });
    Ok(())
}
