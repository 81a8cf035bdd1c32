//! Has the library's servers work beside the local engine, and follows the list of them as the user changes it.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use kindred_remote::{ListedRemote, Reference, RemoteServer};
use kindred_types::{ModelId, Result};
use tokio::task::JoinSet;

use crate::Indexer;
use crate::embed::backlog::Backlog;
use crate::embed::feed::Feed;

/// What has been learnt of the servers. It lasts from one pass to the next, so that they are probed once in a run.
#[derive(Default)]
pub struct Servers {
    reference: Option<(ModelId, Reference)>,
    feeds: Vec<Feed>,
}

impl Servers {
    pub fn count(&self) -> usize {
        self.feeds.len()
    }

    pub fn passages_a_second(&self) -> f64 {
        self.feeds.iter().filter_map(Feed::passages_a_second).sum()
    }

    /// How many vectors they have stored since this was last asked.
    pub fn take_stored(&self) -> u64 {
        self.feeds.iter().map(|feed| feed.stored.swap(0, Ordering::Relaxed)).sum()
    }
}

/// The servers' work in one pass. Dropping it stops them.
#[derive(Default)]
pub struct ServerTasks {
    backlogs: HashMap<ModelId, Arc<Backlog>>,
    /// By the server's id.
    running: HashMap<u32, JoinSet<Result<()>>>,
}

impl ServerTasks {
    pub fn backlog(&mut self, model: ModelId) -> Arc<Backlog> {
        self.backlogs.entry(model).or_insert_with(|| Backlog::new(model)).clone()
    }

    /// Servers work for the model that the library has or is switching to. They start when more than `few` of its texts
    /// are pending.
    pub fn adjust(&mut self, indexer: &Indexer, servers: &mut Servers, few: usize) -> Result<()> {
        while let Some(ended) = self.running.values_mut().find_map(JoinSet::try_join_next) {
            ended??;
        }
        let (mut listed, latest) =
            indexer.database.read(|snapshot| Ok((ListedRemote::all(snapshot)?, snapshot.models()?.pop())))?;
        listed.retain(ListedRemote::has_consent);
        let latest = latest.filter(|_| !listed.is_empty());
        if servers.reference.as_ref().map(|(model, _)| *model) != latest.as_ref().map(|model| model.id) {
            self.running.clear();
            *servers = Servers::default();
            // The local engine tells of a model that cannot be used.
            if let Some(usable) = latest.and_then(|stored| indexer.models.usable(stored).ok()) {
                servers.reference = Some((usable.stored.id, Reference::new(&indexer.models, usable)?));
            }
        }
        let Some((model, reference)) = &servers.reference else { return Ok(()) };
        let is_listed = |id: u32| listed.iter().any(|listed| listed.id == id);
        servers.feeds.retain(|feed| is_listed(feed.server.listed.id));
        self.running.retain(|&id, _| is_listed(id));
        if self.running.len() == listed.len()
            || indexer.database.read(|snapshot| Ok(snapshot.pending_texts(*model, few as u32 + 1)?))?.len() <= few
        {
            return Ok(());
        }
        for listed in listed {
            if servers.feeds.iter().all(|feed| feed.server.listed.id != listed.id) {
                servers.feeds.push(Feed::new(indexer.clone(), RemoteServer::new(listed, reference.clone())));
            }
        }
        let backlog = self.backlog(*model);
        if self.running.is_empty() {
            backlog.rewind();
        }
        for feed in &servers.feeds {
            self.running.entry(feed.server.listed.id).or_insert_with(|| feed.start(&backlog));
        }
        Ok(())
    }

    /// Waits until what was stored has also been counted.
    pub async fn finish(self) {
        for mut tasks in self.running.into_values() {
            tasks.shutdown().await;
        }
    }
}
