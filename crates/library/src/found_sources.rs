//! Offers the Zotero folder and the Obsidian vaults of this computer as sources.

use std::collections::HashSet;
use std::path::PathBuf;

use kindred_bibliography::installed::{obsidian_vaults, zotero_folders};
use kindred_store::Snapshot;
use kindred_types::paths::{resolve, shown};

use crate::types::{FoundSource, FoundSourceKind};
use crate::{Library, Result};

/// The setting that lists the paths that the user does not want offered, as JSON.
const DECLINED: &str = "declined_sources";

fn declined(snapshot: &Snapshot) -> Result<Vec<String>> {
    Ok(snapshot.setting(DECLINED)?.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
}

impl Library {
    /// The folders and vaults that are in no source and were not declined. Only the two programs' settings are read.
    pub fn found_sources(&self) -> Result<Vec<FoundSource>> {
        let Some(user) = directories::BaseDirs::new() else { return Ok(Vec::new()) };
        let (sources, declined) = self.read(|snapshot| Ok((snapshot.sources()?, declined(snapshot)?)))?;
        let home = user.home_dir();
        let settings = user.config_dir();
        let zotero = zotero_folders(home, settings).into_iter().map(|path| (FoundSourceKind::Zotero, path));
        let obsidian = obsidian_vaults(home, settings).into_iter().map(|path| (FoundSourceKind::Obsidian, path));
        let mut passed_over = HashSet::<String>::from_iter(declined);
        let offer = |(kind, path): (FoundSourceKind, PathBuf)| {
            let path = resolve(&path);
            let name = path.file_name()?.to_string_lossy().into_owned();
            let is_new =
                !sources.iter().any(|source| path.starts_with(&source.path)) && passed_over.insert(shown(&path));
            is_new.then(|| FoundSource { kind, name, path: shown(&path) })
        };
        Ok(zotero.chain(obsidian).filter_map(offer).collect())
    }

    /// This library will not offer it again.
    pub fn decline_source(&self, path: &str) -> Result<()> {
        self.write(|change| {
            let all = [declined(change)?, vec![path.to_owned()]].concat();
            Ok(change.set_setting(DECLINED, &serde_json::json!(all).to_string())?)
        })
    }
}
