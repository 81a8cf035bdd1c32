//! The choices that belong to this computer, whichever library is open. They are kept beside the default library.

use std::path::PathBuf;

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
        std::fs::read(file()).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default()
    }

    pub fn save(&self) -> Result<()> {
        let file = file();
        let folder = file.parent().map_or(Ok(()), std::fs::create_dir_all);
        folder.and_then(|()| std::fs::write(&file, serde_json::json!(self).to_string())).map_err(Error::io(&file))
    }
}
