//! Starts and steers the indexer, and changes the model that it embeds with.

use std::path::{Path, PathBuf};

use crate::types::{ProfileOverrides, Report};
use crate::{Host, Library, Result, Sharing};

impl Library {
    /// Opens a library and indexes a folder into it with a model. What it already holds is not embedded again.
    pub async fn of_folder(host: &Host, path: &Path, folder: &Path, model: &str) -> Result<Self> {
        let library = Self::open(host, path)?;
        library.use_model(model, &ProfileOverrides::default()).await?;
        library.sync_paths(library.add_sources(&[folder.to_owned()], Sharing::Default)?).await?;
        Ok(library)
    }

    /// Brings every source up to date.
    pub async fn sync(&self) -> Result<Report> {
        self.sync_paths(self.indexer.source_paths()?).await
    }

    /// Brings what lies at or below these paths up to date, and finishes any work that was left. It downloads the
    /// library's model if it is not here; if that fails, the text is still searchable by its words.
    pub async fn sync_paths(&self, paths: Vec<PathBuf>) -> Result<Report> {
        let report = self.indexer.sync_paths(paths.clone()).await?;
        let is_inside = |problem: &str| paths.iter().any(|path| Path::new(problem).starts_with(path));
        let problems = self.problems()?.iter().filter(|problem| is_inside(&problem.path)).count() as u64;
        Ok(Report { problems, ..report })
    }

    /// Catches up with the sources, and then follows them until the future is dropped. Failures show in the activity.
    pub async fn follow(&self) {
        self.indexer.follow().await;
    }

    pub fn pause(&self) {
        self.indexer.pause();
    }

    /// Continues indexing after a pause or an error, even on battery.
    pub fn resume(&self) -> Result<()> {
        self.indexer.resume()
    }

    /// Has `follow` scan every source now.
    pub fn rescan(&self) -> Result<()> {
        self.indexer.rescan()
    }

    /// When a source was last scanned, in UTC.
    pub fn last_synced(&self) -> Result<Option<String>> {
        self.indexer.last_synced()
    }

    /// Reads a locked file with its password. The text is stored, and the password is not.
    pub async fn unlock(&self, file: i64, password: &str) -> Result<()> {
        self.indexer.unlock(file, password).await
    }

    /// Forgets the text that was read from these files, and their copies, with a password.
    pub fn lock(&self, files: &[i64]) -> Result<()> {
        self.indexer.lock_again(files)
    }

    /// Starts a switch to a model, once it has proved that it embeds. `sync` or `follow` does the embedding, and until
    /// that is complete the library is searched with the old model.
    pub async fn use_model(&self, name: &str, overrides: &ProfileOverrides) -> Result<()> {
        self.models.use_model(name, overrides).await.inspect(|()| self.indexer.signals.embed.notify_one())
    }

    /// Gives a new library its model. A library that has vectors must already have this one.
    pub async fn start_with_model(&self, name: &str) -> Result<()> {
        self.models.start_with_model(name).await.inspect(|()| self.indexer.signals.embed.notify_one())
    }

    /// Gives up a switch, with the vectors that it has made.
    pub fn cancel_switch(&self) -> Result<()> {
        self.models.cancel_switch()
    }

    /// Downloads the model that the overview names, and never another in its place.
    pub(crate) async fn fetch_offered_model(&self) -> Result<()> {
        self.models.fetch_offered_model().await.inspect(|()| self.indexer.signals.embed.notify_one())
    }

    /// Downloads the model that the library is waiting for.
    pub async fn fetch_model(&self) -> Result<()> {
        self.models.fetch_model().await.inspect(|()| self.indexer.signals.embed.notify_one())
    }
}
