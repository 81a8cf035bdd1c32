//! The user's settings, which each library keeps for itself.

use kindred_extract::Code as Problem;
use kindred_state::SETTINGS;

use crate::types::{Limits, Settings};
use crate::{Code, Error, Library, Result};

impl Library {
    pub fn settings(&self) -> Result<Settings> {
        self.database.settings()
    }

    /// Files that ran into the old limits are tried again under the new ones.
    pub fn save_settings(&self, settings: &Settings) -> Result<()> {
        let Limits { file_mib, unpacked_mib, seconds, memory_mib, .. } = settings.limits;
        if [file_mib, unpacked_mib, seconds, memory_mib].contains(&0) {
            return Err(Error::new(Code::Usage, "A limit of 0 would let no file be read. Choose 1 or more."));
        }
        let limits_changed = self.settings()?.limits != settings.limits;
        self.write(|library| {
            if limits_changed {
                library.retry_problems(&[Problem::TooLarge, Problem::Timeout].map(Problem::as_str))?;
            }
            Ok(library.set_setting(SETTINGS, &serde_json::json!(settings).to_string())?)
        })?;
        self.indexer.signals.wake_work();
        Ok(())
    }
}
