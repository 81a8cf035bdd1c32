//! Showing a document, in the window or outside it.

use kindred_library::types::{DocumentRef, Focus, Outline, PageWord, TextPassage};
use tauri::State;
use tauri::ipc::Response;
use tokio::task::block_in_place;

use super::refused;
use crate::desk::{Answer, Desk};

#[tauri::command]
pub async fn outline(desk: State<'_, Desk>, id: DocumentRef, query: String) -> Answer<Outline> {
    Ok(desk.library()?.outline(id, &query).await?)
}

#[tauri::command]
pub async fn passages(
    desk: State<'_, Desk>,
    id: DocumentRef,
    from: u32,
    count: u32,
    focus: Focus,
) -> Answer<Vec<TextPassage>> {
    Ok(desk.library()?.passages(id, from, count, &focus).await?)
}

#[tauri::command]
pub async fn page_picture(desk: State<'_, Desk>, id: DocumentRef, page: u32, width: u32) -> Answer<Response> {
    Ok(Response::new(desk.library()?.page_picture(id, page, width).await?))
}

#[tauri::command]
pub async fn page_words(desk: State<'_, Desk>, id: DocumentRef, page: u32, focus: Focus) -> Answer<Vec<PageWord>> {
    Ok(desk.library()?.page_words(id, page, &focus).await?)
}

#[tauri::command]
pub async fn open_file(desk: State<'_, Desk>, file: i64) -> Answer<()> {
    tauri_plugin_opener::open_path(desk.library()?.path_to_open(file)?, None::<&str>).map_err(refused("open it"))
}

#[tauri::command]
pub async fn reveal_file(desk: State<'_, Desk>, file: i64) -> Answer<()> {
    let path = desk.library()?.path_of(file)?;
    // Not every desktop has a file manager that can point at a file.
    let open_folder = |_| tauri_plugin_opener::open_path(path.parent().unwrap_or(&path), None::<&str>);
    block_in_place(|| tauri_plugin_opener::reveal_item_in_dir(&path))
        .or_else(open_folder)
        .map_err(refused("show its folder"))
}
