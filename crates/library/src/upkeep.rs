//! Checking, copying and rebuilding a library.

use std::path::{Path, PathBuf};

use kindred_inference::overrides_of;
use kindred_store::Store;
use kindred_types::files::IfExists;
use kindred_types::paths::resolve;
use tokio::task::block_in_place;

use crate::{Code, Error, Host, Library, Result};

/// What a rebuild has left of the damaged library.
pub struct DamagedFile {
    pub path: PathBuf,
    /// Some sources, quotes or corrections could not be read from it.
    pub holds_unread_work: bool,
}

impl Library {
    /// All that is wrong with the library's file or between its indexes. Nothing means that it is sound.
    pub fn check(&self) -> Result<Vec<String>> {
        Ok(block_in_place(|| self.database.store.check())?)
    }

    /// Writes a copy of the library to another file. Indexing may go on meanwhile.
    pub fn backup(&self, to: &Path, if_exists: IfExists) -> Result<()> {
        block_in_place(|| self.database.store.backup(to, if_exists)).map_err(|cause| cause.of_file(to))
    }

    /// Moves a damaged library aside, and starts a new one with its sources, settings, key, model and the user's
    /// work, as far as they can be read. The new library needs a sync.
    pub async fn rebuild(host: &Host, path: &Path) -> Result<(Self, DamagedFile)> {
        // A newer library, or another program's file, is never moved. Nor is a sound one: unlocked text would be lost.
        match Self::open(host, path).and_then(|library| library.check()) {
            Err(error) if !error.is(Code::DamagedLibrary) => return Err(error),
            Ok(faults) if faults.is_empty() => {
                return Err(Error::new(
                    Code::NotDamaged,
                    format!("{} is sound, and needs no rebuilding.", path.display()),
                ));
            }
            _ => {}
        }
        // Where `path` is a link, it goes on leading to the library.
        let path = resolve(path);
        let kept = Store::set_aside(&path).map_err(Error::io(&path))?;
        let library = Self::open(host, &path)?;
        let salvaged = block_in_place(|| library.database.store.salvage(&kept))?;
        if let Some((spec, profile)) = salvaged.model
            && let Err(error) = library.use_model(&spec, &overrides_of(&profile)).await
        {
            tracing::warn!("The rebuilt library starts with the default model. {error}");
        }
        Ok((library, DamagedFile { path: kept, holds_unread_work: !salvaged.is_complete }))
    }
}
