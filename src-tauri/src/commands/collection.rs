//! Taking passages away.

use std::path::PathBuf;
use std::sync::PoisonError;

use arboard::Clipboard;
use kindred_library::Result;
use kindred_library::types::{Collection, ExportFormat, Quote, QuoteRequest, QuoteSource, SearchRequest, Subject};
use tauri::{AppHandle, Manager, State};

use crate::dialogs;
use crate::failure::refused;
use crate::state::AppState;

const NOT_IN_FILE_NAMES: [char; 10] = ['/', '\\', ':', '*', '?', '"', '<', '>', '|', '\0'];

commands!(
    pub async fn copy_text(state: State<'_, AppState>, text: String) -> Result<()> {
        let mut kept = state.clipboard.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take()
            .map_or_else(Clipboard::new, Ok)
            .and_then(|clipboard| kept.insert(clipboard).set_text(text))
            .map_err(refused("copy it"))
    }

    pub async fn quote(state: State<'_, AppState>, request: QuoteRequest) -> Result<String> {
        state.library()?.quotes.quote(&request)
    }

    pub async fn collect(state: State<'_, AppState>, collection: i64, request: QuoteRequest) -> Result<i64> {
        state.library()?.quotes.collect(collection, &request)
    }

    pub async fn collections(state: State<'_, AppState>) -> Result<Vec<Collection>> {
        state.library()?.quotes.collections()
    }

    pub async fn add_collection(state: State<'_, AppState>, name: String) -> Result<i64> {
        state.library()?.quotes.add_collection(&name)
    }

    pub async fn rename_collection(state: State<'_, AppState>, collection: i64, name: String) -> Result<()> {
        state.library()?.quotes.rename_collection(collection, &name)
    }

    pub async fn remove_collection(state: State<'_, AppState>, collection: i64) -> Result<()> {
        state.library()?.quotes.remove_collection(collection)
    }

    /// The quotes of all collections, in their order.
    pub async fn quotes(state: State<'_, AppState>) -> Result<Vec<Quote>> {
        state.library()?.quotes.all()
    }

    pub async fn find_quotes(state: State<'_, AppState>, query: String) -> Result<Vec<Quote>> {
        state.library()?.quotes.find_quotes(&query)
    }

    pub async fn quote_source(state: State<'_, AppState>, quote: i64) -> Result<QuoteSource> {
        state.library()?.quotes.quote_source(quote)
    }

    pub async fn set_note(state: State<'_, AppState>, quote: i64, note: String) -> Result<()> {
        state.library()?.quotes.set_note(quote, &note)
    }

    pub async fn move_quote(state: State<'_, AppState>, quote: i64, collection: i64, index: u32) -> Result<()> {
        state.library()?.quotes.move_quote(quote, collection, index)
    }

    pub async fn collected_quote(state: State<'_, AppState>, quote: i64) -> Result<String> {
        state.library()?.quotes.collected_quote(quote)
    }

    pub async fn remove_quote(state: State<'_, AppState>, quote: i64) -> Result<()> {
        state.library()?.quotes.remove_quote(quote)
    }

    pub async fn restore_quote(state: State<'_, AppState>, quote: i64) -> Result<()> {
        state.library()?.quotes.restore_quote(quote)
    }

    /// `name` is offered as the file's.
    pub async fn export_collection(
        app: AppHandle,
        collection: i64,
        name: String,
        format: ExportFormat,
    ) -> Result<bool> {
        let state = app.state::<AppState>();
        let Some(to) = destination(&app, &name.replace(NOT_IN_FILE_NAMES, " "), format) else { return Ok(false) };
        state.library()?.quotes.export_collection(collection, format, &to)?;
        Ok(true)
    }

    pub async fn export_results(app: AppHandle, request: SearchRequest, format: ExportFormat) -> Result<bool> {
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
    ) -> Result<bool> {
        let state = app.state::<AppState>();
        let Some(to) = destination(&app, "Similar", format) else { return Ok(false) };
        state.library()?.export_similar(&subject, request, format, &to).await?;
        Ok(true)
    }
);

fn destination(app: &AppHandle, name: &str, format: ExportFormat) -> Option<PathBuf> {
    dialogs::save(app, "Export", name, format.file_type())
}
