//! Deletes discarded text and gives its space back, beside the other stages.

use std::fs::File;

use kindred_store::Reclaimer;
use kindred_types::Result;
use kindred_types::files::PrivateFolder;
use tokio::task::{block_in_place, yield_now};

use crate::Indexer;
use crate::lock::Work;

impl Indexer {
    /// Returns when nothing is left of what was removed. It blocks, and helps a process that is at it already.
    pub fn finish_forgetting(&self) -> Result<()> {
        // Where no lock can be had, on a full disk, this must go on all the more.
        let _lock = self.try_lock(Work::Reclaiming).ok();
        let reclaimed = block_in_place(|| self.database.store.reclaim());
        self.database.announce_change();
        reclaimed?;
        self.database.store.delete_salvaged_file()?;
        for damaged in self.database.store.damaged_files() {
            tracing::warn!(
                "{} still has the text of the library before its rebuild. It stays because it may hold work of yours. \
                 Delete it when you no longer need it.",
                damaged.display()
            );
        }
        Ok(())
    }

    /// Reclaims all that there is, unless another process is at it. That one goes on until nothing is left.
    pub(crate) async fn reclaim(&self) -> Result<()> {
        self.run_reclaimer(Reclaimer::default()).await
    }

    /// For when the library is idle. It also clears what deleted text has left in the library's files if that is due,
    /// and the temporary copies of processes that were killed.
    pub(crate) async fn reclaim_and_clear_traces(&self) -> Result<()> {
        self.reclaim().await?;
        block_in_place(PrivateFolder::remove_abandoned);
        if !self.database.read(|snapshot| Ok(snapshot.are_traces_due()?))? {
            return Ok(());
        }
        self.run_reclaimer(Reclaimer::clearing_traces()).await?;
        Ok(block_in_place(|| self.database.store.delete_salvaged_file())?)
    }

    async fn run_reclaimer(&self, mut reclaimer: Reclaimer) -> Result<()> {
        if !self.database.read(|snapshot| Ok(reclaimer.has_work(snapshot)?))? {
            return Ok(());
        }
        let lock: Result<Option<File>> = self.try_lock(Work::Reclaiming);
        if !matches!(lock, Ok(None)) {
            while block_in_place(|| reclaimer.step(&self.database.store))? {
                yield_now().await;
            }
        }
        Ok(())
    }
}
