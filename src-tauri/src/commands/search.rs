//! Searching, and the searches that are kept.

use kindred_library::Result;
use kindred_library::Stages;
use kindred_library::types::{
    Completion, DocumentRef, Facets, Filters, KeptSearch, PassageHit, Results, SearchRequest, Stage, Subject,
};
use serde::Deserialize;
use tauri::ipc::JavaScriptChannelId;
use tauri::{Manager, State, Webview};
use ts_rs::TS;

use crate::state::AppState;

/// The page's end of a channel for the stages of a search.
#[derive(Deserialize, TS)]
#[ts(export, type = "import('@tauri-apps/api/core').Channel<[import('./Stage').Stage, import('./Results').Results]>")]
pub struct StageChannel(JavaScriptChannelId);

commands!(
    pub async fn search(state: State<'_, AppState>, request: SearchRequest) -> Result<Results> {
        state.library()?.search(&request).await
    }

    /// Sends each stage from `first` on, the final one too. It cancels the window's searches of earlier generations.
    pub async fn search_in_stages(
        page: Webview,
        request: SearchRequest,
        first: Stage,
        generation: u64,
        stages: StageChannel,
    ) -> Result<()> {
        let state = page.state::<AppState>();
        let channel = stages.0.channel_on(page.clone());
        // It fails only when the window has closed.
        let send = |stage: Stage, results: Results| _ = channel.send((stage, results));
        let library = state.library()?;
        let search = library.search_in_stages(&request, Stages { first, send: &send });
        send(Stage::Final, state.searches.run(page.label(), Some(generation), search).await?);
        Ok(())
    }

    /// Cancels the window's searches of earlier generations, also those that have yet to arrive.
    pub async fn cancel_searches(page: Webview, before: u64) -> Result<()> {
        page.state::<AppState>().searches.cancel_before(page.label(), before);
        Ok(())
    }

    pub async fn similar(
        page: Webview,
        subject: Subject,
        request: SearchRequest,
        generation: Option<u64>,
    ) -> Result<Results> {
        let state = page.state::<AppState>();
        state.searches.run(page.label(), generation, state.library()?.similar(&subject, request, None)).await
    }

    pub async fn passages_in(
        state: State<'_, AppState>,
        id: DocumentRef,
        subject: Option<Subject>,
        request: SearchRequest,
    ) -> Result<Vec<PassageHit>> {
        state.library()?.passages_in(id, subject.as_ref(), request).await
    }

    pub async fn facets(state: State<'_, AppState>, request: SearchRequest) -> Result<Facets> {
        state.library()?.facets(&request).await
    }

    pub async fn completions(state: State<'_, AppState>, query: String) -> Result<Vec<Completion>> {
        state.library()?.completions(&query).await
    }

    pub async fn searches(state: State<'_, AppState>) -> Result<Vec<KeptSearch>> {
        state.library()?.searches()
    }

    pub async fn keep_search(state: State<'_, AppState>, query: String, filters: Filters, saved: bool) -> Result<()> {
        state.library()?.keep_search(&query, &filters, saved)
    }

    pub async fn forget_search(state: State<'_, AppState>, search: i64) -> Result<()> {
        state.library()?.forget_search(search)
    }
);
