//! Embedding servers, and the sources that are kept from them.

use kindred_library::types::NewRemote;
use kindred_library::{Result, Sharing};
use tauri::{AppHandle, Manager, State};

use crate::dialogs;
use crate::state::AppState;

commands!(
    pub async fn add_remote(state: State<'_, AppState>, remote: NewRemote) -> Result<()> {
        state.library()?.add_remote(remote).await?;
        Ok(())
    }

    pub async fn remove_remote(state: State<'_, AppState>, url: String) -> Result<()> {
        state.library()?.remove_remote(&url)
    }

    /// For an address that is still being typed. Nothing is contacted.
    pub async fn plain_http_warning(_state: State<'_, AppState>, url: String) -> Result<Option<String>> {
        Ok(kindred_library::plain_http_warning(&url))
    }

    pub async fn set_local_only(state: State<'_, AppState>, source: i64, marked: bool) -> Result<()> {
        state.library()?.set_local_only(source, marked)
    }

    pub async fn pick_local_only_folders(app: AppHandle) -> Result<()> {
        let library = app.state::<AppState>().library()?;
        library.add_sources(&dialogs::pick_many(&app, "Add, and keep on this computer", true), Sharing::LocalOnly)?;
        Ok(())
    }
);
