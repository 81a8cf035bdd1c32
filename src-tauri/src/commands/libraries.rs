//! The library as a whole: its state, and opening another.

use std::path::PathBuf;

use kindred_library::types::files::IfExists;
use kindred_library::types::paths::real_path;
use kindred_library::types::{About, Libraries, Overview};
use kindred_library::{Code, Library, Result};
use tauri::{AppHandle, Manager, State};

use crate::dialogs;
use crate::library_tasks::show;
use crate::state::{AppState, Opened};

commands!(
    pub async fn overview(state: State<'_, AppState>) -> Result<Overview> {
        state.library()?.overview()
    }

    pub async fn about(state: State<'_, AppState>) -> Result<About> {
        state.library()?.about().await
    }

    pub async fn check_library(state: State<'_, AppState>) -> Result<Vec<String>> {
        state.library()?.check()
    }

    pub async fn libraries(state: State<'_, AppState>) -> Result<Libraries> {
        Ok(Library::libraries(&state.path()))
    }

    pub async fn new_library(app: AppHandle) -> Result<()> {
        switch_to(&app, dialogs::save(&app, "New library", "Library", dialogs::LIBRARY)).await
    }

    pub async fn open_library(app: AppHandle, path: Option<PathBuf>) -> Result<()> {
        switch_to(&app, path.or_else(|| dialogs::pick_file(&app, "Open a library", Some(dialogs::LIBRARY)))).await
    }

    pub async fn backup_library(app: AppHandle) -> Result<bool> {
        let state = app.state::<AppState>();
        let Some(to) = dialogs::save(&app, "Back up the library", "Kindred backup", dialogs::LIBRARY) else {
            return Ok(false);
        };
        // The dialog has asked before it gives the name of a file that exists.
        state.library()?.backup(&to, IfExists::Replace)?;
        Ok(true)
    }

    pub async fn rebuild_library(app: AppHandle) -> Result<()> {
        let state = app.state::<AppState>();
        let path = state.path();
        state.close().await;
        let rebuilt = Library::rebuild(&state.host, &path).await.map(drop);
        show(&app, path.clone(), Opened::open(&state.host, &path).await);
        rebuilt
    }
);

/// A file that cannot be opened leaves the present library open, unless it is a damaged one, which can be rebuilt.
async fn switch_to(app: &AppHandle, path: Option<PathBuf>) -> Result<()> {
    let state = app.state::<AppState>();
    let Some(path) = path.filter(|path| state.library().is_err() || real_path(path).ok() != Some(state.path())) else {
        return Ok(());
    };
    let opened = match Opened::open(&state.host, &path).await {
        // Its own window has been asked to come to the front.
        Ok(Opened { claim: None, .. }) => return Ok(()),
        Err(error) if !error.is(Code::DamagedLibrary) => return Err(error),
        other => other,
    };
    state.close().await;
    show(app, path, opened);
    state.library()?.remember()
}
