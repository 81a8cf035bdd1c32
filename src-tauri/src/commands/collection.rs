//! Taking passages away.

use std::path::PathBuf;
use std::sync::PoisonError;

use arboard::Clipboard;
use kindred_library::types::{Collection, ExportFormat, Quote, QuoteRequest, QuoteSource, SearchRequest, Subject};
use tauri::{AppHandle, Manager, State};

use super::refused;
use crate::dialogs;
use crate::state::{AppState, CommandResult};

const NOT_IN_FILE_NAMES: [char; 10] = ['/', '\\', ':', '*', '?', '"', '<', '>', '|', '\0'];

commands!(
    pub async fn copy_text(state: State<'_, AppState>, text: String) -> CommandResult<()> {
        let mut kept = state.clipboard.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take()
            .map_or_else(Clipboard::new, Ok)
            .and_then(|clipboard| kept.insert(clipboard).set_text(text))
            .map_err(refused("copy it"))
    }

    pub async fn quote(state: State<'_, AppState>, request: QuoteRequest) -> CommandResult<String> {
        state.library()?.quote_text(&request)
    }

    pub async fn collect(state: State<'_, AppState>, collection: i64, request: QuoteRequest) -> CommandResult<i64> {
        state.library()?.collect_into(collection, &request)
    }

    pub async fn collections(state: State<'_, AppState>) -> CommandResult<Vec<Collection>> {
        state.library()?.collections()
    }

    pub async fn add_collection(state: State<'_, AppState>, name: String) -> CommandResult<i64> {
        state.library()?.add_collection(&name)
    }

    pub async fn rename_collection(state: State<'_, AppState>, collection: i64, name: String) -> CommandResult<()> {
        state.library()?.rename_collection(collection, &name)
    }

    pub async fn remove_collection(state: State<'_, AppState>, collection: i64) -> CommandResult<()> {
        state.library()?.remove_collection(collection)
    }

    /// Those of all collections, in their order.
    pub async fn quotes(state: State<'_, AppState>) -> CommandResult<Vec<Quote>> {
        state.library()?.quotes()
    }

    pub async fn find_quotes(state: State<'_, AppState>, query: String) -> CommandResult<Vec<Quote>> {
        state.library()?.find_quotes(&query)
    }

    pub async fn quote_source(state: State<'_, AppState>, quote: i64) -> CommandResult<QuoteSource> {
        state.library()?.quote_source(quote)
    }

    pub async fn set_note(state: State<'_, AppState>, quote: i64, note: String) -> CommandResult<()> {
        state.library()?.set_note(quote, &note)
    }

    pub async fn move_quote(state: State<'_, AppState>, quote: i64, collection: i64, index: u32) -> CommandResult<()> {
        state.library()?.move_quote(quote, collection, index)
    }

    pub async fn collected_quote(state: State<'_, AppState>, quote: i64) -> CommandResult<String> {
        state.library()?.collected_quote(quote)
    }

    pub async fn remove_quote(state: State<'_, AppState>, quote: i64) -> CommandResult<()> {
        state.library()?.remove_quote(quote)
    }

    pub async fn restore_quote(state: State<'_, AppState>, quote: i64) -> CommandResult<()> {
        state.library()?.restore_quote(quote)
    }

    /// `name` is offered as the file's.
    pub async fn export_collection(
        app: AppHandle,
        collection: i64,
        name: String,
        format: ExportFormat,
    ) -> CommandResult<bool> {
        let state = app.state::<AppState>();
        let Some(to) = destination(&app, &name.replace(NOT_IN_FILE_NAMES, " "), format) else { return Ok(false) };
        state.library()?.export_collection(collection, format, &to)?;
        Ok(true)
    }

    pub async fn export_results(app: AppHandle, request: SearchRequest, format: ExportFormat) -> CommandResult<bool> {
        let state = app.state::<AppState>();
        let Some(to) = destination(&app, "Results", format) else { return Ok(false) };
        state.library()?.export_results(&request, format, &to).await?;
        Ok(true)
    }

    pub async fn export_similar(
        app: AppHandle,
        subject: Subject,
        request: SearchRequest,
        format: ExportFormat,
    ) -> CommandResult<bool> {
        let state = app.state::<AppState>();
        let Some(to) = destination(&app, "Similar", format) else { return Ok(false) };
        state.library()?.export_similar(&subject, request, format, &to).await?;
        Ok(true)
    }
);

fn destination(app: &AppHandle, name: &str, format: ExportFormat) -> Option<PathBuf> {
    dialogs::save(app, "Export", name, format.file_type())
}
