//! What is not searched, and what can be done about it.

use kindred_library::types::Unsearched;
use tauri::State;

use crate::desk::{Answer, Desk};

#[tauri::command]
pub async fn unsearched(desk: State<'_, Desk>) -> Answer<Unsearched> {
    Ok(desk.library()?.unsearched()?)
}

#[tauri::command]
pub async fn retry(desk: State<'_, Desk>, files: Vec<i64>) -> Answer<()> {
    Ok(desk.library()?.retry(&files)?)
}

#[tauri::command]
pub async fn unlock(desk: State<'_, Desk>, file: i64, password: String) -> Answer<()> {
    Ok(desk.library()?.unlock(file, &password).await?)
}

#[tauri::command]
pub async fn exclude(desk: State<'_, Desk>, file: i64) -> Answer<()> {
    let library = desk.library()?;
    Ok(library.exclude_path(&library.path_of(file)?)?)
}

#[tauri::command]
pub async fn download_file(desk: State<'_, Desk>, file: i64) -> Answer<()> {
    Ok(desk.library()?.download_file(file)?)
}

#[tauri::command]
pub async fn retry_group(desk: State<'_, Desk>, code: String) -> Answer<()> {
    Ok(desk.library()?.retry_group(&code)?)
}
