//! The user's settings, which each library keeps for itself.

use kindred_extract::Code;

use crate::types::{Device, Limits, Settings};
use crate::{Error, Library, Result};

pub const SETTINGS: &str = "settings";

impl Library {
    pub fn settings(&self) -> Result<Settings> {
        Ok(self
            .read(|library| Ok(library.setting(SETTINGS)?))?
            .and_then(|json| serde_json::from_str(&json).ok())
            .unwrap_or_default())
    }

    /// Files that ran into the old limits are tried again under the new ones.
    pub fn save_settings(&self, settings: &Settings) -> Result<()> {
        let Limits { file_mib, unpacked_mib, seconds, memory_mib, .. } = settings.limits;
        if [file_mib, unpacked_mib, seconds, memory_mib].contains(&0) {
            return Err(Error::new("usage", "A limit of 0 would let no file be read. Choose 1 or more."));
        }
        let limits_changed = self.settings()?.limits != settings.limits;
        self.write(|library| {
            if limits_changed {
                library.retry_problems(&[Code::TooLarge, Code::Timeout].map(Code::as_str))?;
            }
            Ok(library.set_setting(SETTINGS, &serde_json::json!(settings).to_string())?)
        })?;
        self.signals.wake_work();
        Ok(())
    }

    pub(crate) fn device(&self) -> Result<Device> {
        self.host.device.map_or_else(|| Ok(self.settings()?.device), Ok)
    }
}
