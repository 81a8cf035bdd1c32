//! Getting and choosing models.

use kindred_library::types::{ModelChoice, ProfileOverrides};
use tauri::{AppHandle, State};

use crate::desk::{Answer, Desk};
use crate::dialogs;

#[tauri::command]
pub async fn models(desk: State<'_, Desk>) -> Answer<Vec<ModelChoice>> {
    Ok(desk.library()?.model_choices().await?)
}

#[tauri::command]
pub async fn fetch_model(desk: State<'_, Desk>) -> Answer<()> {
    unless_cancelled(&desk, desk.library()?.fetch_model()).await
}

#[tauri::command]
pub async fn use_model(desk: State<'_, Desk>, name: String, overrides: ProfileOverrides) -> Answer<()> {
    unless_cancelled(&desk, desk.library()?.use_model(&name, &overrides)).await
}

#[tauri::command]
pub async fn pick_model(app: AppHandle, desk: State<'_, Desk>) -> Answer<()> {
    match dialogs::pick_file(&app, "Choose a model", Some(("GGUF model", "gguf"))) {
        Some(path) => use_model(desk, path.to_string_lossy().into_owned(), ProfileOverrides::default()).await,
        None => Ok(()),
    }
}

#[tauri::command]
pub async fn get_model(desk: State<'_, Desk>, name: String) -> Answer<()> {
    unless_cancelled(&desk, desk.host.get_model(&name)).await
}

#[tauri::command]
pub async fn cancel_switch(desk: State<'_, Desk>) -> Answer<()> {
    desk.cancel.notify_waiters();
    Ok(desk.library()?.cancel_switch()?)
}

#[tauri::command]
pub async fn remove_model(desk: State<'_, Desk>, name: String) -> Answer<()> {
    Ok(desk.library()?.remove_model(&name)?)
}

async fn unless_cancelled<T>(desk: &Desk, work: impl Future<Output = kindred_library::Result<T>>) -> Answer<()> {
    tokio::select! {
        () = desk.cancel.notified() => Ok(()),
        done = work => Ok(done.map(drop)?),
    }
}
