//! What is not searched, and what can be done about it.

use kindred_library::types::Unsearched;
use kindred_library::{Code, Result, WorkChoice};
use tauri::State;

use crate::state::AppState;

commands!(
    pub async fn unsearched(state: State<'_, AppState>) -> Result<Unsearched> {
        state.library()?.unsearched()
    }

    pub async fn retry(state: State<'_, AppState>, files: Vec<i64>) -> Result<()> {
        state.library()?.retry(&files)
    }

    pub async fn unlock(state: State<'_, AppState>, file: i64, password: String) -> Result<()> {
        state.library()?.unlock(file, &password).await
    }

    /// Forgets the text that was read from these files with a password.
    pub async fn lock(state: State<'_, AppState>, files: Vec<i64>) -> Result<()> {
        state.library()?.lock(&files)
    }

    pub async fn exclude(state: State<'_, AppState>, file: i64) -> Result<()> {
        let library = state.library()?;
        library.exclude_path(&library.path_of(file)?, WorkChoice::Keep)?;
        Ok(())
    }

    /// Has a file read with its keys and passwords.
    pub async fn include(state: State<'_, AppState>, file: i64) -> Result<()> {
        let library = state.library()?;
        library.include_path(&library.path_of(file)?)?;
        Ok(())
    }

    pub async fn add_link_target(state: State<'_, AppState>, link: i64) -> Result<()> {
        let library = state.library()?;
        library.add_link_target(&library.path_of(link)?)?;
        Ok(())
    }

    pub async fn download_file(state: State<'_, AppState>, file: i64) -> Result<()> {
        state.library()?.download_file(file)
    }

    /// Has the passages embedded that these files have beyond their start.
    pub async fn embed_all(state: State<'_, AppState>, files: Vec<i64>) -> Result<()> {
        state.library()?.embed_all(&files)
    }

    pub async fn retry_group(state: State<'_, AppState>, code: Code) -> Result<()> {
        state.library()?.retry_group(code)
    }
);
