//! The libraries that the window has had open, kept in a file beside the default one.

use std::path::{Path, PathBuf};

use kindred_types::files::save_own_file;
use kindred_types::paths::{real_path, shown};

use crate::types::Libraries;
use crate::{Error, Library, Result};

const REMEMBERED: usize = 10;

fn list_file() -> PathBuf {
    Library::default_path().with_file_name("recent-libraries.json")
}

/// The remembered libraries that still exist, latest first.
fn recent() -> Vec<PathBuf> {
    let listed: Option<Vec<PathBuf>> =
        std::fs::read(list_file()).ok().and_then(|json| serde_json::from_slice(&json).ok());
    listed.into_iter().flatten().filter(|path| path.exists()).collect()
}

impl Library {
    /// The library that the window opens when it is not told which.
    pub fn last_path() -> PathBuf {
        recent().into_iter().next().unwrap_or_else(Self::default_path)
    }

    /// Makes this the library that the window opens next time.
    pub fn remember(&self) -> Result<()> {
        let others = Self::libraries(self.path()).recent;
        let list: Vec<String> = [shown(self.path())].into_iter().chain(others).take(REMEMBERED).collect();
        let file = list_file();
        save_own_file(&file, &serde_json::json!(list).to_string()).map_err(Error::io(&file))
    }

    pub fn libraries(current: &Path) -> Libraries {
        let mut others = recent();
        others.extend(real_path(&Self::default_path()).ok().filter(|default| !others.contains(default)));
        Libraries {
            current: shown(current),
            recent: others.iter().filter(|path| *path != current).map(|path| shown(path)).collect(),
        }
    }
}
