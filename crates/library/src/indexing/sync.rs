//! Runs the stages once, to the end.

use std::collections::BTreeSet;
use std::path::PathBuf;

use tokio::task::{JoinSet, block_in_place};

use super::embed::Embedder;
use super::scan::Patience;
use crate::types::Report;
use crate::{Library, Result};

impl Library {
    /// Brings every source up to date.
    pub async fn sync(&self) -> Result<Report> {
        self.sync_paths(self.source_paths()?).await
    }

    /// Brings what lies at or below these paths up to date, and finishes any work that was left. It downloads the
    /// library's model if it is not here; if that fails, the text is still searchable by its words.
    pub async fn sync_paths(&self, paths: Vec<PathBuf>) -> Result<Report> {
        let paths = BTreeSet::from_iter(paths);

        self.finish_forgetting()?;
        self.host.report(|activity| activity.reading = Some(Default::default()));
        let scanned = block_in_place(|| self.scan(&paths, Patience::ReadAll));
        self.host.report(|activity| activity.reading = None);
        scanned?;

        let (mut reading, library) = (JoinSet::new(), self.clone());
        reading.spawn(async move {
            library.read_queued().await?;
            library.read_scans().await
        });
        let embedded = self.embed_alongside(&mut reading).await;
        while let Some(read) = reading.join_next().await {
            read??;
        }
        embedded?;

        let problems = self
            .problems()?
            .into_iter()
            .filter(|problem| paths.iter().any(|path| std::path::Path::new(&problem.path).starts_with(path)));
        let problems = problems.count() as u64;
        Ok(Report { problems, ..std::mem::take(&mut self.signals.shared().report) })
    }

    async fn embed_alongside(&self, reading: &mut JoinSet<Result<()>>) -> Result<()> {
        let (mut embedder, mut fetched) = (Embedder::default(), false);
        loop {
            let last_pass = reading.is_empty();
            if !fetched && self.read(|library| Ok(library.has_pending()?))? {
                self.fetch_model().await?;
                fetched = true;
            }
            self.embed_pending(&mut embedder).await?;
            if last_pass {
                return Ok(());
            }
            tokio::select! {
                () = self.signals.embed.notified() => {}
                Some(read) = reading.join_next() => read??,
            }
        }
    }
}
