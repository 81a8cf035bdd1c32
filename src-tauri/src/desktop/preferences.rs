//! The choices that belong to this computer, whichever library is open. They are kept beside the default library.

use std::path::PathBuf;

use kindred_library::types::files::save_own_file;
use kindred_library::types::read_settings;
use kindred_library::{Error, Library, Result};
use serde::{Deserialize, Serialize};

#[derive(Default, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// The keys that open quick search over any app, such as `CmdOrCtrl+Shift+Space`.
    pub shortcut: Option<String>,
    /// Whether Kindred goes on when its window is closed.
    pub tray: bool,
}

fn file() -> PathBuf {
    Library::default_path().with_file_name("at-hand.json")
}

impl Preferences {
    /// Without a readable file, all is off.
    pub fn load() -> Self {
        read_settings(&std::fs::read_to_string(file()).unwrap_or_default())
    }

    pub fn save(&self) -> Result<()> {
        let file = file();
        save_own_file(&file, &serde_json::json!(self).to_string()).map_err(Error::io(&file))
    }
}
