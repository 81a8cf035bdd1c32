//! One server as a backend: whether it is trusted, how much it takes, and when it may be asked again.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use kindred_inference::{Backend, pooled};
use kindred_types::engine::{Embedding, Overflow, RunInfo};
use kindred_types::{Code, Error, RemoteState, Result};

use crate::address::Address;
use crate::client::Client;
use crate::fault::Fault;
use crate::list::ListedRemote;
use crate::pace::{Load, Pace};
use crate::probes::{PLAIN, Probing, Trust};
use crate::reference::{Reference, agree};

/// The local engine takes over an overdue request long before this, so it only frees the connection.
const TIMEOUT: Duration = Duration::from_secs(120);
/// The backoff after a failure. It doubles with each, until the server's vectors are taken again.
const FIRST_BACKOFF: Duration = Duration::from_millis(250);
const LONGEST_BACKOFF: Duration = Duration::from_secs(60);
/// The backoff after a wrong vector from a server that had passed the probes. It doubles for the whole run.
const FIRST_SUSPENSION: Duration = Duration::from_secs(30);

/// Clones share all that is known of it, and each can have a request in flight.
#[derive(Clone)]
pub struct RemoteServer {
    pub listed: Arc<ListedRemote>,
    reference: Reference,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    connection: Option<Arc<Connection>>,
    pace: Pace,
    fault: Option<Fault>,
    exceptions: Option<Vec<String>>,
    failures: u32,
    suspensions: u32,
    backoff_until: Option<Instant>,
    /// What `Retry-After` has asked for, which also binds later runs.
    not_before: Option<SystemTime>,
}

struct Connection {
    client: Client,
    trust: Trust,
}

impl Backend for RemoteServer {
    /// Waits until it may be asked, and probes it unless it is trusted.
    async fn load(&mut self) -> Result<RunInfo> {
        while let Some(backoff) = self.backoff() {
            tokio::time::sleep(backoff).await;
        }
        if self.state().connection.is_none() {
            let connection = self.connect().await.map_err(|fault| self.fail(fault, None))?;
            let mut state = self.state();
            state.fault = None;
            state.exceptions = Some(connection.trust.exceptions.clone());
            state.connection = Some(Arc::new(connection));
        }
        let Load { rows, requests } = self.state().pace.load();
        let parallel_tokens = (rows * requests) as u32 * self.reference.model.profile.token_limit;
        Ok(RunInfo { dimensions: self.reference.dimensions as u32, parallel_tokens, ..RunInfo::default() })
    }

    /// For texts that it is trusted with, so none overflows. A probe goes last: one model answers one request, so
    /// a swap shows in the first answer that it touches, also where one address has several machines behind it.
    async fn embed(&mut self, mut texts: Vec<String>, _: Overflow) -> Result<Vec<Embedding>> {
        let probe = self.reference.prefixed(PLAIN[fastrand::usize(..PLAIN.len())]);
        let expected = self.reference.probe_vector(&probe).await?;
        texts.push(probe);
        let (connection, load) = self.available()?;
        let rows = texts.len();
        let started = Instant::now();
        let answer = connection.client.embed(texts, TIMEOUT).await;
        let mut vectors = answer.map_err(|fault| self.fail(fault, Some((load, rows))))?;
        if !vectors.pop().is_some_and(|given| agree(&expected, &given))
            || vectors.iter().any(|vector| vector.len() != expected.len())
        {
            return Err(self.suspend());
        }
        self.state().pace.answered(load, rows, started.elapsed());
        Ok(vectors.into_iter().map(|vector| Embedding { vectors: vec![vector], tokens: 0, truncated: false }).collect())
    }

    async fn rerank(&mut self, _: String, _: Vec<String>) -> Result<Vec<f32>> {
        Err(Error::new(Code::Usage, "Queries never go to a server."))
    }

    fn idle(&mut self) {
        self.state().connection = None;
    }
}

impl RemoteServer {
    /// It connects to nothing yet.
    pub fn new(listed: ListedRemote, reference: Reference) -> Self {
        let state = State { not_before: listed.not_before, ..State::default() };
        Self { listed: Arc::new(listed), reference, state: Arc::new(Mutex::new(state)) }
    }

    /// How many passages a request may have, and how many requests may be in flight. `None` until `info` succeeds.
    pub fn room(&self) -> Option<Load> {
        self.available().ok().map(|(_, load)| Load { rows: load.rows - 1, ..load })
    }

    /// Whether it is trusted with each of these passages.
    pub async fn screen(&self, passages: &[String]) -> Result<Vec<bool>> {
        let texts = Vec::from_iter(passages.iter().map(|passage| self.reference.prefixed(passage)));
        let counts = self.reference.count(texts.clone()).await?;
        let (connection, _) = self.available()?;
        Ok(texts.iter().zip(counts).map(|(text, count)| connection.trust.covers(text, count)).collect())
    }

    /// Its vectors for passages that were screened. They are not to be stored before a sample of them is verified.
    pub async fn passages(&mut self, passages: &[String]) -> Result<Vec<Vec<f32>>> {
        let texts = passages.iter().map(|passage| self.reference.prefixed(passage)).collect();
        self.embed(texts, Overflow::Windows).await.map(pooled)
    }

    /// Embeds a passage here too. After a wrong vector, nothing passes until the server has been probed again.
    pub async fn verify(&self, passage: &str, given: &[f32]) -> Result<()> {
        let local = self.reference.vector(&self.reference.prefixed(passage)).await?;
        if !agree(&local, given) || self.state().is_foreign() {
            return Err(self.suspend());
        }
        let mut state = self.state();
        if state.connection.is_some() && state.backoff().is_none() {
            state.failures = 0;
            state.fault = None;
        }
        Ok(())
    }

    /// Brings what the library keeps of it up to date, if anything has been seen of it.
    pub fn describe(&self, listed: &mut ListedRemote) {
        let state = self.state();
        let health = &mut listed.health;
        if state.fault.is_some() || state.connection.is_some() {
            health.state = state.fault.as_ref().map_or(RemoteState::Ready, Fault::state);
            health.message = state.fault.as_ref().map(Fault::message);
        }
        state.exceptions.iter().for_each(|exceptions| health.embedded_here.clone_from(exceptions));
        listed.not_before = state.not_before;
    }

    async fn connect(&self) -> std::result::Result<Connection, Fault> {
        let listed = self.listed.clone();
        let key = tokio::task::spawn_blocking(move || listed.key.as_ref().map(|place| place.read()).transpose());
        let key = key.await.map_err(Error::from)??;
        let model = self.listed.model.clone().unwrap_or_default();
        let client = Client::new(&Address::parse(&self.listed.url)?, model, key, self.reference.dimensions);
        let trust = Probing { client: &client, reference: &self.reference }.run().await?;
        Ok(Connection { client, trust })
    }

    fn available(&self) -> Result<(Arc<Connection>, Load)> {
        let state = self.state();
        let connection = state.connection.clone().filter(|_| state.backoff().is_none());
        let connection = connection.ok_or_else(|| Error::new(Code::Stopped, "The server is resting."))?;
        Ok((connection, state.pace.load()))
    }

    fn backoff(&self) -> Option<Duration> {
        self.state().backoff()
    }

    /// The error is `Stopped` where no text of the request is to blame.
    fn fail(&self, fault: Fault, request: Option<(Load, usize)>) -> Error {
        let error = Error::new(fault.code(), fault.message());
        let mut state = self.state();
        let is_busy = fault.state() == RemoteState::Busy;
        state.not_before = state.not_before.max(fault.retry_after().map(|wait| SystemTime::now() + wait));
        match request {
            Some((load, rows)) if fault.may_be_size() && rows > 2 => {
                state.pace.too_large(load, rows);
                return if matches!(fault, Fault::Status(413, _)) {
                    Error::new(Code::Stopped, error.message)
                } else {
                    error
                };
            }
            Some((load, _)) if is_busy => state.pace.overloaded(load),
            Some((load, _)) if fault == Fault::TooSlow => state.pace.too_large(load, load.rows),
            _ => {}
        }
        // Requests that were in flight together fail together, and that is one failure.
        if state.backoff_until.is_none_or(|until| until <= Instant::now()) {
            state.backoff_until = Some(Instant::now() + doubled(FIRST_BACKOFF, state.failures).min(LONGEST_BACKOFF));
            state.failures += 1;
        }
        // It may come back with another model, or another limit.
        state.connection.take_if(|_| !is_busy);
        if request.is_none() || !state.is_foreign() {
            state.fault = Some(fault);
        }
        if is_busy && request.is_some() { Error::new(Code::Stopped, error.message) } else { error }
    }

    fn suspend(&self) -> Error {
        let fault = self.reference.foreign();
        let mut state = self.state();
        if !state.is_foreign() {
            state.backoff_until = Some(Instant::now() + doubled(FIRST_SUSPENSION, state.suspensions));
            state.suspensions += 1;
        }
        state.connection = None;
        Error::new(fault.code(), state.fault.insert(fault).message())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn is_foreign(&self) -> bool {
        matches!(self.fault, Some(Fault::Foreign(_)))
    }

    fn backoff(&self) -> Option<Duration> {
        let own = self.backoff_until.and_then(|until| until.checked_duration_since(Instant::now()));
        own.max(self.not_before.and_then(|until| until.duration_since(SystemTime::now()).ok()))
    }
}

fn doubled(first: Duration, times: u32) -> Duration {
    first * (1 << times.min(12))
}
