//! Starts and steers the indexer, and changes the model that it embeds with.

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::types::{ProfileOverrides, Report};
use crate::{Library, Result};

impl Library {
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

    /// Goes on after a pause, also on battery, or after an error.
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

    /// Makes this process the one whose window shows the library, for as long as the result is kept. If another
    /// process is that already, asks it to come to the front, and returns `None`.
    pub async fn claim_window(&self) -> Result<Option<File>> {
        self.indexer.claim_window().await
    }

    /// Waits until another process has asked for this one's window. `follow` must be running.
    pub async fn window_wanted(&self) {
        self.indexer.window_wanted().await;
    }

    /// Passes a request to the window that shows the library, and says whether there is one.
    pub fn ask_window(&self, request: &str) -> Result<bool> {
        self.indexer.ask_window(request)
    }

    /// Waits for another process's request, which is empty if it only wants the window. `follow` must be running.
    pub async fn window_request(&self) -> String {
        self.indexer.window_request().await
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
    pub async fn fetch_offered_model(&self) -> Result<()> {
        self.models.fetch_offered_model().await.inspect(|()| self.indexer.signals.embed.notify_one())
    }

    /// Downloads the model that the library is waiting for.
    pub async fn fetch_model(&self) -> Result<()> {
        self.models.fetch_model().await.inspect(|()| self.indexer.signals.embed.notify_one())
    }
}
