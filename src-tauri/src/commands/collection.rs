//! Taking passages away.

use std::path::PathBuf;
use std::sync::PoisonError;

use arboard::Clipboard;
use kindred_library::types::{
    CollectedPassage, Collection, DocumentRef, ExportRequest, Quote, QuoteRequest, QuoteSource, SearchRequest, Subject,
};
use kindred_library::{Result, export_name};
use tauri::{AppHandle, Manager, State};

use crate::dialogs;
use crate::failure::refused;
use crate::state::AppState;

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

    /// Gives how many were new to the collection.
    pub async fn collect(state: State<'_, AppState>, collection: i64, requests: Vec<QuoteRequest>) -> Result<u64> {
        state.library()?.quotes.collect_all(collection, &requests)
    }

    pub async fn collected_in(state: State<'_, AppState>, ids: Vec<DocumentRef>) -> Result<Vec<Vec<CollectedPassage>>> {
        state.library()?.quotes.collected_in(&ids)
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

    /// The best passage of every hit that really matches, also beyond the request's limit.
    pub async fn all_matches(
        state: State<'_, AppState>,
        request: SearchRequest,
        subject: Option<Subject>,
    ) -> Result<Vec<QuoteRequest>> {
        state.library()?.all_matches(&request, subject.as_ref()).await
    }

    /// Gives how many quotes were written, or nothing if the user chose no file.
    pub async fn export_collection(app: AppHandle, collection: i64, request: ExportRequest) -> Result<Option<u64>> {
        let Some(to) = destination(&app, &request) else { return Ok(None) };
        app.state::<AppState>().library()?.quotes.export_collection(collection, &request, &to).map(Some)
    }

    /// Gives how many passages were written, or nothing if the user chose no file.
    pub async fn export_passages(
        app: AppHandle,
        passages: Vec<QuoteRequest>,
        request: ExportRequest,
    ) -> Result<Option<u64>> {
        let Some(to) = destination(&app, &request) else { return Ok(None) };
        app.state::<AppState>().library()?.quotes.export_passages(&passages, &request, &to).map(Some)
    }
);

fn destination(app: &AppHandle, request: &ExportRequest) -> Option<PathBuf> {
    dialogs::save(app, "Export", &export_name(request), request.format.file_type())
}
