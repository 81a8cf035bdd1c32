//! A source's folders and documents.

use std::path::Path;

use kindred_library::Result;
use kindred_library::types::{DocumentRef, Folder, FolderEntry, FolderSort};
use tauri::State;

use crate::state::AppState;

commands!(
    pub async fn folder(state: State<'_, AppState>, path: String) -> Result<Folder> {
        state.library()?.folder(Path::new(&path))
    }

    pub async fn listing(
        state: State<'_, AppState>,
        path: String,
        sort: FolderSort,
        descending: bool,
    ) -> Result<Vec<DocumentRef>> {
        state.library()?.listing(Path::new(&path), sort, descending).await
    }

    pub async fn entries(state: State<'_, AppState>, ids: Vec<DocumentRef>) -> Result<Vec<Option<FolderEntry>>> {
        state.library()?.entries(&ids)
    }

    /// Adds tags to documents or takes them away, and gives how many documents changed.
    pub async fn set_tagged(
        state: State<'_, AppState>,
        ids: Vec<DocumentRef>,
        tags: Vec<String>,
        tagged: bool,
    ) -> Result<u64> {
        state.library()?.set_tagged(&ids, &tags, tagged)
    }
);
