//! Keeps one server supplied with texts, and stores its vectors once samples of them have proved right.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use kindred_inference::Backend;
use kindred_remote::{ListedRemote, RemoteServer};
use kindred_store::Change;
use kindred_types::{Code, Result, TextId};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use crate::Indexer;
use crate::embed::backlog::{Backlog, Claim, input};

/// How long a server's answers gather. Each gathering costs two passages on the local model, and a transaction.
const SAMPLE_INTERVAL: Duration = Duration::from_secs(1);
/// Requests stop while this many answers await their samples.
const HELD_ANSWERS: usize = 128;
/// So many are stored in some 100 ms, for which other writers wait.
const VECTORS_A_WRITE: usize = 2048;
/// How often a server with nothing to draw looks again, for as long as the local engine still works.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// A server that has stored nothing for this long no longer counts toward the time that is left.
const RATE_LIFETIME: Duration = Duration::from_secs(30);

/// Clones share the counts.
#[derive(Clone)]
pub struct Feed {
    indexer: Indexer,
    pub server: RemoteServer,
    /// The vectors that it has stored since this was last taken.
    pub stored: Arc<AtomicU64>,
    rate: Arc<Mutex<Option<Rate>>>,
}

/// Passages and seconds, with the older ones fading.
#[derive(Clone, Copy)]
struct Rate {
    passages: f64,
    seconds: f64,
    at: Instant,
}

struct Unverified {
    claim: Claim,
    vectors: Vec<Vec<f32>>,
    asked: Instant,
}

impl Feed {
    pub fn new(indexer: Indexer, server: RemoteServer) -> Self {
        Self { indexer, server, stored: Arc::default(), rate: Arc::default() }
    }

    /// The tasks run until they are dropped, and end only if the library fails.
    pub fn start(&self, backlog: &Arc<Backlog>) -> JoinSet<Result<()>> {
        let (answers, answered) = mpsc::channel(HELD_ANSWERS);
        let mut tasks = JoinSet::new();
        tasks.spawn(self.clone().keep_asking(backlog.clone(), answers));
        tasks.spawn(self.clone().keep_storing(backlog.clone(), answered));
        tasks
    }

    pub fn passages_a_second(&self) -> Option<f64> {
        let rate = *self.rate.lock().unwrap_or_else(PoisonError::into_inner);
        rate.filter(|rate| rate.at.elapsed() < RATE_LIFETIME).map(|rate| rate.passages / rate.seconds)
    }

    async fn keep_asking(mut self, backlog: Arc<Backlog>, answers: mpsc::Sender<Unverified>) -> Result<()> {
        let mut requests = JoinSet::new();
        loop {
            while let Some(ended) = requests.try_join_next() {
                ended??;
            }
            let Some(room) = self.server.room() else {
                self.server.load().await.ok();
                self.note_state()?;
                continue;
            };
            if requests.len() >= room.requests {
                requests.join_next().await.transpose()?.transpose()?;
                continue;
            }
            let drawn = self.indexer.database.read(|snapshot| {
                // Another process may have removed it.
                let is_listed = ListedRemote::all(snapshot)?.iter().any(|listed| listed.id == self.server.listed.id);
                if is_listed { backlog.for_server(snapshot, room.rows) } else { Ok(None) }
            })?;
            match drawn {
                Some(claim) if claim.texts.is_empty() => tokio::task::yield_now().await,
                Some(claim) => drop(requests.spawn(self.clone().ask(claim, answers.clone()))),
                None => sleep(POLL_INTERVAL).await,
            }
        }
    }

    async fn ask(mut self, mut claim: Claim, answers: mpsc::Sender<Unverified>) -> Result<()> {
        let asked = Instant::now();
        let vectors = async {
            let trusted = self.server.screen(&claim.inputs()).await?;
            claim.keep(trusted.into_iter());
            if claim.texts.is_empty() { Ok(Vec::new()) } else { self.server.passages(&claim.inputs()).await }
        };
        match vectors.await {
            Ok(vectors) if vectors.is_empty() => {}
            Ok(vectors) => drop(answers.send(Unverified { claim, vectors, asked }).await),
            Err(error) => {
                tracing::debug!("{}: {error}", self.server.listed.url);
                claim.give_back(!error.is(Code::Stopped));
                self.note_state()?;
            }
        }
        Ok(())
    }

    async fn keep_storing(self, backlog: Arc<Backlog>, mut answered: mpsc::Receiver<Unverified>) -> Result<()> {
        loop {
            let mut held = Vec::new();
            if answered.recv_many(&mut held, HELD_ANSWERS).await == 0 {
                return Ok(());
            }
            match self.wrong_sample(&held).await {
                None => self.store(&backlog, held)?,
                Some(wrong) => {
                    for Unverified { mut claim, .. } in held {
                        claim.keep(Vec::from_iter(claim.texts.iter().map(|text| text.id != wrong)).into_iter());
                        claim.give_back(true);
                    }
                    self.note_state()?;
                }
            }
            timeout(SAMPLE_INTERVAL, backlog.dry.notified()).await.ok();
        }
    }

    /// Checks the longest passage, which a new limit would cut first, and any one of the last request.
    async fn wrong_sample(&self, held: &[Unverified]) -> Option<TextId> {
        let all = held.iter().flat_map(|answer| answer.claim.texts.iter().zip(&answer.vectors));
        let longest = all.max_by_key(|(text, _)| text.context.len() + text.body.len())?;
        let Unverified { claim, vectors, .. } = held.iter().max_by_key(|answer| answer.asked)?;
        let any = fastrand::usize(..vectors.len());
        for (text, vector) in [longest, (&claim.texts[any], &vectors[any])] {
            if self.server.verify(&input(text), vector).await.is_err() {
                return Some(text.id);
            }
        }
        None
    }

    fn store(&self, backlog: &Backlog, mut held: Vec<Unverified>) -> Result<()> {
        let since = held.iter().map(|answer| answer.asked).min().unwrap_or_else(Instant::now);
        let mut vectors = Vec::new();
        for answer in &mut held {
            vectors.extend(answer.claim.texts.iter().map(|text| text.id).zip(answer.vectors.drain(..)));
        }
        self.note_rate(vectors.len(), since);
        for vectors in vectors.chunks(VECTORS_A_WRITE) {
            let added = self.indexer.database.write(|change| {
                let added = change.add_vectors(backlog.model, vectors)?;
                self.write_health(change, added).map(|()| added)
            })?;
            self.indexer.signals.shared().report.passages_embedded += added;
            self.stored.fetch_add(added, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Time in which it had no request does not count.
    fn note_rate(&self, passages: usize, since: Instant) {
        let mut rate = self.rate.lock().unwrap_or_else(PoisonError::into_inner);
        let last = rate.unwrap_or(Rate { passages: 0.0, seconds: 0.0, at: since });
        *rate = Some(Rate {
            passages: last.passages * 0.9 + passages as f64,
            seconds: last.seconds * 0.9 + since.max(last.at).elapsed().as_secs_f64(),
            at: Instant::now(),
        });
    }

    /// Writes only a change, since every write has the window count the library again.
    fn note_state(&self) -> Result<()> {
        let all = self.indexer.database.read(ListedRemote::all)?;
        let Some(before) = all.into_iter().find(|listed| listed.id == self.server.listed.id) else { return Ok(()) };
        let mut now = before.clone();
        self.server.describe(&mut now);
        if now == before { Ok(()) } else { self.indexer.database.write(|change| self.write_health(change, 0)) }
    }

    fn write_health(&self, change: &Change, added: u64) -> Result<()> {
        ListedRemote::change(change, |all| {
            for listed in all.iter_mut().filter(|listed| listed.id == self.server.listed.id) {
                let state = listed.health.state;
                self.server.describe(listed);
                if let Some(message) = listed.health.message.as_ref().filter(|_| listed.health.state != state) {
                    tracing::warn!("{}: {message} Indexing goes on.", listed.url);
                }
                listed.health.passages += added;
                listed.health.passages_a_second = self.passages_a_second().or(listed.health.passages_a_second);
            }
        })
    }
}
