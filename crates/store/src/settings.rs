//! Values that the library keeps by name.

use crate::{Change, Result, Snapshot};

impl Snapshot<'_> {
    pub fn setting(&self, key: &str) -> Result<Option<String>> {
        self.value("SELECT value FROM settings WHERE key = ?", [key])
    }
}

impl Change<'_> {
    pub fn set_setting(&self, key: &str, value: &str) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [key, value]).map(drop)
    }

    pub fn remove_setting(&self, key: &str) -> Result<()> {
        self.execute("DELETE FROM settings WHERE key = ?", [key]).map(drop)
    }
}
