//! Sources, and the indexing of them.

use kindred_library::types::{FoundSource, UserWork};
use kindred_library::{Error, Result, Sharing, WorkChoice};
use tauri::{AppHandle, Manager, State};

use crate::dialogs;
use crate::state::AppState;

commands!(
    pub async fn pick_sources(app: AppHandle, folders: bool) -> Result<()> {
        let state = app.state::<AppState>();
        state.library()?.add_sources(&dialogs::pick_many(&app, "Add to Kindred", folders), Sharing::Default)?;
        Ok(())
    }

    pub async fn found_sources(state: State<'_, AppState>) -> Result<Vec<FoundSource>> {
        state.library()?.found_sources()
    }

    /// Takes only a path that is on offer, so the page cannot have any other folder read.
    pub async fn add_found_source(state: State<'_, AppState>, path: String) -> Result<()> {
        let library = state.library()?;
        let found = library.found_sources()?.into_iter().find(|found| found.path == path).ok_or_else(Error::gone)?;
        library.add_sources(&[found.path.into()], Sharing::Default)?;
        Ok(())
    }

    pub async fn decline_source(state: State<'_, AppState>, path: String) -> Result<()> {
        state.library()?.decline_source(&path)
    }

    pub async fn work_in_source(state: State<'_, AppState>, source: i64) -> Result<UserWork> {
        state.library()?.work_in_source(source)
    }

    /// Returns the user's work that stayed, or that was deleted with it.
    pub async fn remove_source(state: State<'_, AppState>, source: i64, with_work: bool) -> Result<UserWork> {
        let choice = if with_work { WorkChoice::Delete } else { WorkChoice::Keep };
        Ok(state.library()?.remove_sources(&[source], choice)?.work)
    }

    pub async fn relocate_source(app: AppHandle, source: i64) -> Result<()> {
        let state = app.state::<AppState>();
        let library = state.library()?;
        let title = "Where is it now?";
        let is_folder = library.overview()?.sources.iter().any(|known| known.id == source && known.is_folder);
        let to = if is_folder { dialogs::pick_folder(&app, title) } else { dialogs::pick_file(&app, title, None) };
        to.map(|to| library.relocate_source(source, &to)).transpose()?;
        Ok(())
    }

    pub async fn set_exclusions(state: State<'_, AppState>, source: i64, patterns: Vec<String>) -> Result<()> {
        state.library()?.set_exclusions(source, &patterns)
    }

    pub async fn sync_now(state: State<'_, AppState>) -> Result<()> {
        state.library()?.rescan()
    }

    pub async fn pause(state: State<'_, AppState>) -> Result<()> {
        state.library()?.pause();
        Ok(())
    }

    pub async fn resume(state: State<'_, AppState>) -> Result<()> {
        state.library()?.resume()
    }
);
