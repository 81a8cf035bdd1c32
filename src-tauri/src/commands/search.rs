//! Searching, and the searches that are kept.

use kindred_library::Result;
use kindred_library::types::{
    Completion, DocumentRef, Facets, Filters, KeptSearch, PassageHit, Results, SearchRequest, Subject,
};
use tauri::State;

use crate::state::AppState;

commands!(
    pub async fn search(
        state: State<'_, AppState>,
        request: SearchRequest,
        generation: Option<u64>,
    ) -> Result<Results> {
        state.searches.run(generation, state.library()?.search(&request)).await
    }

    /// Cancels the searches of earlier generations, also those that have yet to arrive.
    pub async fn cancel_searches(state: State<'_, AppState>, before: u64) -> Result<()> {
        state.searches.cancel_before(before);
        Ok(())
    }

    pub async fn similar(
        state: State<'_, AppState>,
        subject: Subject,
        request: SearchRequest,
        generation: Option<u64>,
    ) -> Result<Results> {
        state.searches.run(generation, state.library()?.similar(&subject, request, None)).await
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
