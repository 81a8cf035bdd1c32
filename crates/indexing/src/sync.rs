//! Runs the stages once, to the end.

use std::collections::BTreeSet;
use std::path::PathBuf;

use kindred_types::{Report, Result};
use tokio::task::{JoinSet, block_in_place};

use crate::Indexer;
use crate::embed::EmbedStage;
use crate::scan::RecentFiles;

impl Indexer {
    /// Brings what lies at or below these paths up to date, and finishes any work that was left. It downloads the
    /// library's model if it is not here; if that fails, the text is still searchable by its words. The report counts
    /// no problems.
    pub async fn sync_paths(&self, paths: Vec<PathBuf>) -> Result<Report> {
        let paths = BTreeSet::from_iter(paths);

        // A removal that was cut short may hold the space that the rest needs. If it fails again, the last try tells.
        self.reclaim().await.ok();
        self.reporter.report(|activity| activity.reading = Some(Default::default()));
        let scanned = block_in_place(|| self.scan(&paths, RecentFiles::Read));
        self.reporter.report(|activity| activity.reading = None);
        scanned?;

        let mut reading = JoinSet::new();
        let indexer = self.clone();
        reading.spawn(async move {
            indexer.read_queued().await?;
            // Before the discarded texts that still await a vector are embedded.
            indexer.reclaim().await.ok();
            indexer.read_scans().await
        });
        let embedded = self.embed_alongside(&mut reading).await;
        while let Some(read) = reading.join_next().await {
            read??;
        }
        let reclaimed = self.reclaim_and_clear_traces().await;
        embedded.and(reclaimed)?;

        Ok(std::mem::take(&mut self.signals.shared().report))
    }

    async fn embed_alongside(&self, reading: &mut JoinSet<Result<()>>) -> Result<()> {
        self.models.replace_fallback_model().await?;
        let mut stage = EmbedStage::default();
        let mut fetched = false;
        loop {
            let last_pass = reading.is_empty();
            if !fetched && self.database.read(|snapshot| Ok(snapshot.has_pending()?))? {
                self.models.fetch_model().await?;
                fetched = true;
            }
            self.embed_pending(&mut stage).await?;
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
