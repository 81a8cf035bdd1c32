//! Where and how fast a library's passages were last embedded.

use kindred_store::{Change, Snapshot};
use kindred_types::Result;
use serde::{Deserialize, Serialize};

const SETTING: &str = "last_run";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LastRun {
    pub gpu: Option<String>,
    pub fallback: Option<String>,
    /// For a model whose `cost` in the catalogue is 1.
    pub passages_a_second: Option<f64>,
}

impl LastRun {
    pub fn of(snapshot: &Snapshot) -> Result<Self> {
        Ok(snapshot.setting(SETTING)?.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
    }

    pub fn save(&self, change: &Change) -> Result<()> {
        Ok(change.set_setting(SETTING, &serde_json::json!(self).to_string())?)
    }
}
