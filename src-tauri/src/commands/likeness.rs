//! Documents as queries.

use kindred_library::types::{Comparison, Duplicates, LibraryMap, Results, SimilarRequest, Subject};
use tauri::{AppHandle, State};

use crate::desk::{Answer, Desk};
use crate::dialogs;
use crate::drops::QueryZone;

#[tauri::command]
pub async fn similar(desk: State<'_, Desk>, request: SimilarRequest) -> Answer<Results> {
    Ok(desk.library()?.similar(&request).await?)
}

#[tauri::command]
pub async fn set_query_zone(kept: State<'_, QueryZone>, zone: Option<[f64; 4]>) -> Answer<()> {
    kept.set(zone);
    Ok(())
}

#[tauri::command]
pub async fn compare(desk: State<'_, Desk>, a: Subject, b: Subject) -> Answer<Comparison> {
    Ok(desk.library()?.compare(&a, &b).await?)
}

#[tauri::command]
pub async fn pick_document(app: AppHandle) -> Answer<Option<String>> {
    Ok(dialogs::pick_file(&app, "Choose a document", None).map(|path| path.to_string_lossy().into_owned()))
}

#[tauri::command]
pub async fn duplicates(desk: State<'_, Desk>) -> Answer<Duplicates> {
    Ok(desk.library()?.duplicates()?)
}

#[tauri::command]
pub async fn map(desk: State<'_, Desk>, afresh: bool) -> Answer<LibraryMap> {
    Ok(desk.library()?.map(afresh)?)
}
