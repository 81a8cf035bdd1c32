//! Searching, and the searches that are kept.

use kindred_library::types::{Filters, KeptSearch, Results, SearchRequest, TypeCount};
use tauri::State;

use crate::desk::{Answer, Desk};

#[tauri::command]
pub async fn search(desk: State<'_, Desk>, request: SearchRequest) -> Answer<Results> {
    Ok(desk.library()?.search(&request).await?)
}

#[tauri::command]
pub async fn file_types(desk: State<'_, Desk>) -> Answer<Vec<TypeCount>> {
    Ok(desk.library()?.file_types()?)
}

#[tauri::command]
pub async fn searches(desk: State<'_, Desk>) -> Answer<Vec<KeptSearch>> {
    Ok(desk.library()?.searches()?)
}

#[tauri::command]
pub async fn keep_search(desk: State<'_, Desk>, query: String, filters: Filters, saved: bool) -> Answer<()> {
    Ok(desk.library()?.keep_search(&query, &filters, saved)?)
}

#[tauri::command]
pub async fn forget_search(desk: State<'_, Desk>, search: i64) -> Answer<()> {
    Ok(desk.library()?.forget_search(search)?)
}
