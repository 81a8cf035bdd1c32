//! The library as a whole: its state and settings, and opening another.

use std::path::PathBuf;

use kindred_library::Library;
use kindred_library::types::{About, Connections, Libraries, Overview, Settings};
use tauri::{AppHandle, Manager, State};

use crate::desk::{Answer, Desk, Opened, set_theme, show};
use crate::dialogs;

#[tauri::command]
pub async fn overview(desk: State<'_, Desk>) -> Answer<Overview> {
    Ok(desk.library()?.overview()?)
}

#[tauri::command]
pub async fn settings(desk: State<'_, Desk>) -> Answer<Settings> {
    Ok(desk.library()?.settings()?)
}

#[tauri::command]
pub async fn save_settings(app: AppHandle, desk: State<'_, Desk>, settings: Settings) -> Answer<()> {
    let library = desk.library()?;
    match (library.settings()?.serve, settings.serve) {
        (false, true) => desk.serving.start(library.clone()).await?,
        (_, false) => desk.serving.stop().await,
        (true, true) => {}
    }
    library.save_settings(&settings)?;
    set_theme(&app, settings.theme);
    Ok(())
}

#[tauri::command]
pub async fn connections(desk: State<'_, Desk>) -> Answer<Connections> {
    Ok(desk.serving.connections(&desk.library()?).await)
}

#[tauri::command]
pub async fn about(desk: State<'_, Desk>) -> Answer<About> {
    Ok(desk.library()?.about().await?)
}

#[tauri::command]
pub async fn check_library(desk: State<'_, Desk>) -> Answer<Vec<String>> {
    Ok(desk.library()?.check()?)
}

#[tauri::command]
pub async fn libraries(desk: State<'_, Desk>) -> Answer<Libraries> {
    Ok(Library::libraries(&desk.path()))
}

#[tauri::command]
pub async fn new_library(app: AppHandle) -> Answer<()> {
    switch_to(&app, dialogs::save(&app, "New library", "Library", dialogs::LIBRARY)).await
}

#[tauri::command]
pub async fn open_library(app: AppHandle, path: Option<PathBuf>) -> Answer<()> {
    switch_to(&app, path.or_else(|| dialogs::pick_file(&app, "Open a library", Some(dialogs::LIBRARY)))).await
}

#[tauri::command]
pub async fn backup_library(app: AppHandle, desk: State<'_, Desk>) -> Answer<bool> {
    let Some(to) = dialogs::save(&app, "Back up the library", "Kindred backup", dialogs::LIBRARY) else {
        return Ok(false);
    };
    desk.library()?.backup(&to)?;
    Ok(true)
}

#[tauri::command]
pub async fn rebuild_library(app: AppHandle, desk: State<'_, Desk>) -> Answer<()> {
    let path = desk.path();
    desk.close().await;
    let rebuilt = Library::rebuild(&desk.host, &path).await.map(drop);
    show(&app, path.clone(), Opened::open(&desk.host, &path).await);
    Ok(rebuilt?)
}

/// A file that cannot be opened leaves the present library open, unless it is a damaged one, which can be rebuilt.
async fn switch_to(app: &AppHandle, path: Option<PathBuf>) -> Answer<()> {
    let desk = app.state::<Desk>();
    let Some(path) = path.filter(|path| desk.library().is_err() || path.canonicalize().ok() != Some(desk.path()))
    else {
        return Ok(());
    };
    let opened = match Opened::open(&desk.host, &path).await {
        // Its own window has been asked to come to the front.
        Ok(Opened { claim: None, .. }) => return Ok(()),
        Err(error) if error.code != "damaged-library" => return Err(error.into()),
        other => other,
    };
    desk.close().await;
    show(app, path, opened);
    Ok(desk.library()?.remember()?)
}
