//! Checking, copying and rebuilding a library.

use std::path::{Path, PathBuf};

use kindred_inference::overrides_of;
use kindred_state::SETTINGS;
use tokio::task::block_in_place;

use crate::{Code, Error, Host, Library, Result};

impl Library {
    /// All that is wrong with the library's file or between its indexes. Nothing means that it is sound.
    pub fn check(&self) -> Result<Vec<String>> {
        Ok(block_in_place(|| self.database.store.check())?)
    }

    /// Writes a copy of the library to a new file. Indexing may go on meanwhile.
    pub fn backup(&self, to: &Path) -> Result<()> {
        block_in_place(|| self.database.store.backup(to)).map_err(|cause| cause.of_file(to))
    }

    /// Moves a damaged library aside, and starts a new one with its sources, settings, quotes and model, as far as they
    /// can be read. Returns the new library, which needs a sync, and where the damaged file now is.
    pub async fn rebuild(host: &Host, path: &Path) -> Result<(Self, PathBuf)> {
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
        let with_suffix = |path: &Path, suffix: &str| {
            PathBuf::from([path.as_os_str(), suffix.as_ref()].join("".as_ref() as &std::ffi::OsStr))
        };
        let names = (1..).map(|number: u32| with_suffix(path, &format!(".damaged-{number}")));
        let kept = names.into_iter().find(|name| !name.exists()).unwrap_or_default();
        for suffix in ["-wal", "-shm", ""] {
            if with_suffix(path, suffix).exists() {
                std::fs::rename(with_suffix(path, suffix), with_suffix(&kept, suffix)).map_err(Error::io(path))?;
            }
        }

        let library = Self::open(host, path)?;
        if let Some((spec, profile)) = block_in_place(|| library.database.store.salvage(&kept, SETTINGS))?
            && let Err(error) = library.use_model(&spec, &overrides_of(&profile)).await
        {
            tracing::warn!("The rebuilt library starts with the default model. {error}");
        }
        Ok((library, kept))
    }
}
