//! The user's settings, which each library keeps for itself.

use kindred_store::{SETTINGS, settings_in};

use crate::types::{Limits, Settings};
use crate::{Code, Error, Library, Result};

impl Library {
    pub fn settings(&self) -> Result<Settings> {
        self.database.settings()
    }

    /// Changes the settings as they are now, with no other program's change in between, and returns the new ones.
    /// Files that ran into the old limits are tried again under the new ones.
    pub fn change_settings(&self, edit: impl FnOnce(&Settings) -> Result<Settings>) -> Result<Settings> {
        let settings = self.write(|change| {
            let before = settings_in(change)?;
            let settings = edit(&before)?;
            let Limits { file_mib, unpacked_mib, seconds, memory_mib, .. } = settings.limits;
            if [file_mib, unpacked_mib, seconds, memory_mib].contains(&0) {
                return Err(Error::new(Code::Usage, "A limit of 0 would let no file be read. Choose 1 or more."));
            }
            if settings.limits != before.limits {
                change.retry_problems(&[Code::TooLarge, Code::Timeout])?;
            }
            change.set_setting(SETTINGS, &serde_json::json!(settings).to_string())?;
            Ok(settings)
        })?;
        self.indexer.signals.wake_work();
        Ok(settings)
    }
}
