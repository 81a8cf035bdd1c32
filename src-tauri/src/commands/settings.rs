//! The library's settings, and what the window runs by them.

use kindred_library::types::{Connections, Settings};
use kindred_library::{Code, Error, Result};
use tauri::{AppHandle, Manager, State};

use crate::state::{AppState, set_theme};

/// The settings to change and no others, as a JSON merge patch.
#[derive(serde::Deserialize, ts_rs::TS)]
#[ts(
    export,
    type = "{ [Name in keyof import('./Settings').Settings]?: Name extends 'limits' \
    ? Partial<import('./Limits').Limits> : import('./Settings').Settings[Name] }"
)]
pub struct SettingsPatch(serde_json::Value);

impl SettingsPatch {
    fn apply(&self, settings: &Settings) -> Result<Settings> {
        let mut json = serde_json::json!(settings);
        json_patch::merge(&mut json, &self.0);
        serde_json::from_value(json).map_err(|cause| Error::new(Code::Usage, format!("That cannot be set: {cause}.")))
    }
}

commands!(
    pub async fn settings(state: State<'_, AppState>) -> Result<Settings> {
        state.library()?.settings()
    }

    /// Gives all the settings as they then are.
    pub async fn change_settings(app: AppHandle, patch: SettingsPatch) -> Result<Settings> {
        let state = app.state::<AppState>();
        let library = state.library()?;
        // A server that cannot start leaves the setting off.
        let before = library.settings()?;
        match (before.serve, patch.apply(&before)?.serve) {
            (false, true) => state.serving.start(library.clone()).await?,
            (_, false) => state.serving.stop().await,
            (true, true) => {}
        }
        let settings = library.change_settings(|now| patch.apply(now))?;
        set_theme(&app, settings.theme);
        Ok(settings)
    }

    pub async fn connections(state: State<'_, AppState>) -> Result<Connections> {
        Ok(state.serving.connections(&state.library()?).await)
    }
);
