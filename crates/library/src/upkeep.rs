//! Checking, copying and rebuilding a library, and describing the installation.

use std::path::{Path, PathBuf};

use tokio::task::block_in_place;

use crate::library::shown;
use crate::models::overrides_of;
use crate::settings::SETTINGS;
use crate::types::About;
use crate::{Error, Host, Library, Result};

impl Library {
    /// All that is wrong with the library's file or between its indexes. Nothing means that it is sound.
    pub fn check(&self) -> Result<Vec<String>> {
        Ok(block_in_place(|| self.store.check())?)
    }

    /// Writes a copy of the library to a new file. Indexing may go on meanwhile.
    pub fn backup(&self, to: &Path) -> Result<()> {
        block_in_place(|| self.store.backup(to)).map_err(Error::store(to))
    }

    /// Moves a damaged library aside, and starts a new one with its sources, settings, quotes and model, as far as they
    /// can be read. Returns the new library, which needs a sync, and where the damaged file now is.
    pub async fn rebuild(host: &Host, path: &Path) -> Result<(Self, PathBuf)> {
        // A newer library, or another program's file, is never moved.
        match Self::open(host, path) {
            Err(error) if error.code != "damaged-library" => return Err(error),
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
        if let Some((spec, profile)) = block_in_place(|| library.store.salvage(&kept, SETTINGS))?
            && let Err(error) = library.use_model(&spec, &overrides_of(&profile)).await
        {
            tracing::warn!("The rebuilt library starts with the default model. {error}");
        }
        Ok((library, kept))
    }

    pub async fn about(&self) -> Result<About> {
        let (abilities, overview) = (self.host.abilities().await?, self.overview()?);
        let ocr_languages = block_in_place(kindred_extract::ocr_languages);
        let library_bytes = std::fs::metadata(self.path()).map_or(0, |file| file.len());
        let gpus = match abilities.gpus {
            Ok(gpus) if gpus.is_empty() => "none".to_owned(),
            Ok(gpus) => gpus
                .iter()
                .map(|gpu| format!("{} ({} MiB free)", gpu.name, gpu.free_bytes >> 20))
                .collect::<Vec<String>>()
                .join(", "),
            Err(cause) => cause.to_string(),
        };
        let (version, counts, model) = (env!("CARGO_PKG_VERSION"), overview.counts, overview.model);
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let lines = [
            format!("Kindred {version} on {} {}, {cores} cores", std::env::consts::OS, std::env::consts::ARCH),
            format!("Build: {}", abilities.build),
            format!("GPUs: {gpus}"),
            format!(
                "Model: {} ({}), last run on {}",
                model.name,
                if model.ready { "here" } else { "missing" },
                model.device
            ),
            format!("PDFium: {}", if abilities.pdfium { "found" } else { "missing" }),
            format!(
                "Tesseract: {}",
                ocr_languages.as_ref().map_or("missing".to_owned(), |languages| languages.join(", "))
            ),
            format!(
                "Library: format {}, {library_bytes} bytes, {} sources",
                kindred_store::FORMAT,
                overview.sources.len()
            ),
            format!(
                "Documents: {}, passages: {}, pending: {}, unread: {}, problems: {}",
                counts.documents, counts.passages, counts.pending, counts.unread, counts.problems
            ),
        ];
        Ok(About {
            version: version.to_owned(),
            library: overview.library,
            library_bytes,
            models_folder: shown(&self.host.models.0),
            ocr_languages,
            diagnostics: lines.join("\n"),
        })
    }
}
