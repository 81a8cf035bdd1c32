//! Taking passages away.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use arboard::Clipboard;
use kindred_library::types::{DocumentRef, ExportFormat, Quote, SearchRequest, SimilarRequest};
use tauri::{AppHandle, State};

use super::refused;
use crate::desk::{Answer, Desk};
use crate::dialogs;

#[tauri::command]
pub async fn copy_text(text: String) -> Answer<()> {
    // Under X11 the text is on the clipboard only as long as its owner lives.
    static CLIPBOARD: Mutex<Option<Clipboard>> = Mutex::new(None);
    let mut kept = CLIPBOARD.lock().unwrap_or_else(PoisonError::into_inner);
    kept.take()
        .map_or_else(Clipboard::new, Ok)
        .and_then(|clipboard| kept.insert(clipboard).set_text(text))
        .map_err(refused("copy it"))
}

#[tauri::command]
pub async fn quote(desk: State<'_, Desk>, id: DocumentRef, passage: u32) -> Answer<String> {
    Ok(desk.library()?.quote(id, passage)?)
}

#[tauri::command]
pub async fn collect(desk: State<'_, Desk>, id: DocumentRef, passage: u32) -> Answer<()> {
    Ok(desk.library()?.collect(id, passage)?)
}

#[tauri::command]
pub async fn quotes(desk: State<'_, Desk>) -> Answer<Vec<Quote>> {
    Ok(desk.library()?.quotes()?)
}

#[tauri::command]
pub async fn collected_quote(desk: State<'_, Desk>, quote: i64) -> Answer<String> {
    Ok(desk.library()?.collected_quote(quote)?)
}

#[tauri::command]
pub async fn remove_quote(desk: State<'_, Desk>, quote: i64) -> Answer<()> {
    Ok(desk.library()?.remove_quote(quote)?)
}

#[tauri::command]
pub async fn export_quotes(app: AppHandle, desk: State<'_, Desk>, format: ExportFormat) -> Answer<bool> {
    let Some(to) = destination(&app, "Collection", format) else { return Ok(false) };
    desk.library()?.export_quotes(format, &to)?;
    Ok(true)
}

#[tauri::command]
pub async fn export_results(
    app: AppHandle,
    desk: State<'_, Desk>,
    request: SearchRequest,
    format: ExportFormat,
) -> Answer<bool> {
    let Some(to) = destination(&app, "Results", format) else { return Ok(false) };
    desk.library()?.export_results(&request, format, &to).await?;
    Ok(true)
}

#[tauri::command]
pub async fn export_similar(
    app: AppHandle,
    desk: State<'_, Desk>,
    request: SimilarRequest,
    format: ExportFormat,
) -> Answer<bool> {
    let Some(to) = destination(&app, "Similar", format) else { return Ok(false) };
    desk.library()?.export_similar(&request, format, &to).await?;
    Ok(true)
}

fn destination(app: &AppHandle, name: &str, format: ExportFormat) -> Option<PathBuf> {
    dialogs::save(app, "Export", name, if format == ExportFormat::Csv { ("CSV", "csv") } else { ("Markdown", "md") })
}
