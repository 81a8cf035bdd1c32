//! A source's folders and documents.

use std::path::Path;

use kindred_library::types::{DocumentRef, Folder, FolderEntry, FolderRequest, FolderSort};
use tauri::State;

use crate::state::{AppState, CommandResult};

commands!(
    /// With its counts and folders, and none of its entries.
    pub async fn folder(state: State<'_, AppState>, path: String) -> CommandResult<Folder> {
        let request = FolderRequest { path, sort: FolderSort::Name, descending: false, offset: 0, limit: 0 };
        state.library()?.folder(&request)
    }

    pub async fn listing(
        state: State<'_, AppState>,
        path: String,
        sort: FolderSort,
        descending: bool,
    ) -> CommandResult<Vec<DocumentRef>> {
        state.library()?.listing(Path::new(&path), sort, descending)
    }

    pub async fn entries(state: State<'_, AppState>, ids: Vec<DocumentRef>) -> CommandResult<Vec<Option<FolderEntry>>> {
        state.library()?.entries(&ids)
    }
);
