//! Getting and choosing models.

use kindred_library::Result;
use kindred_library::types::{ModelChoice, ModelTask, ProfileOverrides};
use tauri::{AppHandle, Manager, State};

use crate::dialogs;
use crate::state::AppState;

commands!(
    pub async fn models(state: State<'_, AppState>) -> Result<Vec<ModelChoice>> {
        state.library()?.model_choices().await
    }

    /// Downloads what the overview names as missing: the library's model, and then the reranker.
    pub async fn fetch_model(state: State<'_, AppState>) -> Result<()> {
        unless_cancelled(&state, state.library()?.fetch_missing()).await
    }

    /// Downloads the model for this task that the overview names as optional.
    pub async fn fetch_optional_model(state: State<'_, AppState>, task: ModelTask) -> Result<()> {
        unless_cancelled(&state, state.library()?.fetch_optional_model(task)).await
    }

    pub async fn decline_offer(state: State<'_, AppState>, name: String) -> Result<()> {
        state.library()?.decline_offer(&name)
    }

    pub async fn use_model(state: State<'_, AppState>, name: String, overrides: ProfileOverrides) -> Result<()> {
        unless_cancelled(&state, state.library()?.use_model(&name, &overrides)).await
    }

    pub async fn pick_model(app: AppHandle) -> Result<()> {
        let state = app.state::<AppState>();
        match dialogs::pick_file(&app, "Choose a model", Some(("GGUF model", "gguf"))) {
            Some(path) => use_model(state, path.to_string_lossy().into_owned(), ProfileOverrides::default()).await,
            None => Ok(()),
        }
    }

    pub async fn get_model(state: State<'_, AppState>, name: String) -> Result<()> {
        unless_cancelled(&state, state.host.get_model(&name)).await
    }

    /// Times the model on each device. The list of models then has its speed.
    pub async fn measure_model(state: State<'_, AppState>, name: String) -> Result<()> {
        unless_cancelled(&state, state.host.benchmark(&name)).await
    }

    pub async fn cancel_switch(state: State<'_, AppState>) -> Result<()> {
        state.cancel.notify_waiters();
        state.library()?.cancel_switch()
    }

    pub async fn remove_model(state: State<'_, AppState>, name: String) -> Result<()> {
        state.library()?.remove_model(&name)
    }
);

async fn unless_cancelled<T>(state: &AppState, work: impl Future<Output = Result<T>>) -> Result<()> {
    tokio::select! {
        () = state.cancel.notified() => Ok(()),
        done = work => Ok(done.map(drop)?),
    }
}
