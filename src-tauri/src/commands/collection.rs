//! Taking passages away.

use std::path::PathBuf;
use std::sync::PoisonError;

use arboard::Clipboard;
use kindred_library::types::{DocumentRef, ExportFormat, Quote, SearchRequest, SimilarRequest};
use tauri::{AppHandle, Manager, State};

use super::refused;
use crate::dialogs;
use crate::state::{AppState, CommandResult};

commands!(
    pub async fn copy_text(state: State<'_, AppState>, text: String) -> CommandResult<()> {
        let mut kept = state.clipboard.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take()
            .map_or_else(Clipboard::new, Ok)
            .and_then(|clipboard| kept.insert(clipboard).set_text(text))
            .map_err(refused("copy it"))
    }

    pub async fn quote(state: State<'_, AppState>, id: DocumentRef, passage: u32) -> CommandResult<String> {
        Ok(state.library()?.quote(id, passage)?)
    }

    pub async fn collect(state: State<'_, AppState>, id: DocumentRef, passage: u32) -> CommandResult<()> {
        Ok(state.library()?.collect(id, passage)?)
    }

    pub async fn quotes(state: State<'_, AppState>) -> CommandResult<Vec<Quote>> {
        Ok(state.library()?.quotes()?)
    }

    pub async fn collected_quote(state: State<'_, AppState>, quote: i64) -> CommandResult<String> {
        Ok(state.library()?.collected_quote(quote)?)
    }

    pub async fn remove_quote(state: State<'_, AppState>, quote: i64) -> CommandResult<()> {
        Ok(state.library()?.remove_quote(quote)?)
    }

    pub async fn export_quotes(app: AppHandle, format: ExportFormat) -> CommandResult<bool> {
        let state = app.state::<AppState>();
        let Some(to) = destination(&app, "Collection", format) else { return Ok(false) };
        state.library()?.export_quotes(format, &to)?;
        Ok(true)
    }

    pub async fn export_results(app: AppHandle, request: SearchRequest, format: ExportFormat) -> CommandResult<bool> {
        let state = app.state::<AppState>();
        let Some(to) = destination(&app, "Results", format) else { return Ok(false) };
        state.library()?.export_results(&request, format, &to).await?;
        Ok(true)
    }

    pub async fn export_similar(app: AppHandle, request: SimilarRequest, format: ExportFormat) -> CommandResult<bool> {
        let state = app.state::<AppState>();
        let Some(to) = destination(&app, "Similar", format) else { return Ok(false) };
        state.library()?.export_similar(&request, format, &to).await?;
        Ok(true)
    }
);

fn destination(app: &AppHandle, name: &str, format: ExportFormat) -> Option<PathBuf> {
    dialogs::save(app, "Export", name, format.file_type())
}
