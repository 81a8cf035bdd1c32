//! Sources, and the indexing of them.

use tauri::{AppHandle, State};

use crate::desk::{Answer, Desk};
use crate::dialogs;

#[tauri::command]
pub async fn pick_sources(app: AppHandle, desk: State<'_, Desk>, folders: bool) -> Answer<()> {
    desk.library()?.add_sources(&dialogs::pick_many(&app, "Add to Kindred", folders))?;
    Ok(())
}

#[tauri::command]
pub async fn remove_source(desk: State<'_, Desk>, source: i64) -> Answer<()> {
    desk.library()?.remove_sources(&[source])?;
    Ok(())
}

#[tauri::command]
pub async fn relocate_source(app: AppHandle, desk: State<'_, Desk>, source: i64) -> Answer<()> {
    let (library, title) = (desk.library()?, "Where is it now?");
    let is_folder = library.overview()?.sources.iter().any(|known| known.id == source && known.is_folder);
    let to = if is_folder { dialogs::pick_folder(&app, title) } else { dialogs::pick_file(&app, title, None) };
    to.map(|to| library.relocate_source(source, &to)).transpose()?;
    Ok(())
}

#[tauri::command]
pub async fn set_exclusions(desk: State<'_, Desk>, source: i64, patterns: Vec<String>) -> Answer<()> {
    Ok(desk.library()?.set_exclusions(source, &patterns)?)
}

#[tauri::command]
pub async fn sync_now(desk: State<'_, Desk>) -> Answer<()> {
    Ok(desk.library()?.rescan()?)
}

#[tauri::command]
pub async fn pause(desk: State<'_, Desk>) -> Answer<()> {
    desk.library()?.pause();
    Ok(())
}

#[tauri::command]
pub async fn resume(desk: State<'_, Desk>) -> Answer<()> {
    Ok(desk.library()?.resume()?)
}
