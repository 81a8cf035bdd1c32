//! One server as a backend: whether it is trusted, how much it takes, and when it may be asked again.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use kindred_inference::{Backend, pooled};
use kindred_types::engine::{Embedding, Overflow, RunInfo};
use kindred_types::{Code, Error, RemoteHealth, RemoteState, Result};

use crate::address::Address;
use crate::client::Client;
use crate::fault::Fault;
use crate::list::ListedRemote;
use crate::pace::{Load, Pace};
use crate::probes::{PLAIN, Probing, Trust};
use crate::reference::{Reference, agree};

/// The local engine takes over an overdue request long before this, so it only frees the connection.
const PATIENCE: Duration = Duration::from_secs(120);
/// The rest after a failure. It doubles with each, until the server's vectors are taken again.
const FIRST_REST: Duration = Duration::from_millis(250);
const LONGEST_REST: Duration = Duration::from_secs(60);
/// The rest after a wrong vector from a server that had passed the probes. It doubles for the whole run.
const FIRST_SUSPENSION: Duration = Duration::from_secs(30);

/// Clones share all that is known of it, and each can have a request in flight.
#[derive(Clone)]
pub struct RemoteServer {
    pub listed: Arc<ListedRemote>,
    reference: Reference,
    standing: Arc<Mutex<Standing>>,
}

#[derive(Default)]
struct Standing {
    connection: Option<Arc<Connection>>,
    pace: Pace,
    fault: Option<Fault>,
    exceptions: Option<Vec<String>>,
    failures: u32,
    suspensions: u32,
    rests_until: Option<Instant>,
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
        while let Some(rest) = self.rest() {
            tokio::time::sleep(rest).await;
        }
        if self.standing().connection.is_none() {
            let connection = self.connect().await.map_err(|fault| self.fail(fault, None))?;
            let mut standing = self.standing();
            (standing.fault, standing.exceptions) = (None, Some(connection.trust.exceptions.clone()));
            standing.connection = Some(Arc::new(connection));
        }
        let Load { rows, requests } = self.standing().pace.load();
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
        let (rows, started) = (texts.len(), Instant::now());
        let answer = connection.client.embed(texts, PATIENCE).await;
        let mut vectors = answer.map_err(|fault| self.fail(fault, Some((load, rows))))?;
        if !vectors.pop().is_some_and(|given| agree(&expected, &given))
            || vectors.iter().any(|vector| vector.len() != expected.len())
        {
            return Err(self.suspend());
        }
        self.standing().pace.answered(load, rows, started.elapsed());
        Ok(vectors.into_iter().map(|vector| Embedding { vectors: vec![vector], tokens: 0, truncated: false }).collect())
    }

    async fn rerank(&mut self, _: String, _: Vec<String>) -> Result<Vec<f32>> {
        Err(Error::new(Code::Usage, "Queries never go to a server."))
    }

    fn idle(&mut self) {
        self.standing().connection = None;
    }
}

impl RemoteServer {
    /// It connects to nothing yet.
    pub fn new(listed: ListedRemote, reference: Reference) -> Self {
        let standing = Standing { not_before: listed.not_before, ..Standing::default() };
        Self { listed: Arc::new(listed), reference, standing: Arc::new(Mutex::new(standing)) }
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
        if !agree(&local, given) || self.standing().is_foreign() {
            return Err(self.suspend());
        }
        let mut standing = self.standing();
        if standing.connection.is_some() && standing.rest().is_none() {
            (standing.failures, standing.fault) = (0, None);
        }
        Ok(())
    }

    /// Brings what the library keeps of it up to date, if anything has been seen of it.
    pub fn describe(&self, listed: &mut ListedRemote) {
        let standing = self.standing();
        let RemoteHealth { state, message, embedded_here, .. } = &mut listed.health;
        if standing.fault.is_some() || standing.connection.is_some() {
            *state = standing.fault.as_ref().map_or(RemoteState::Ready, Fault::state);
            *message = standing.fault.as_ref().map(Fault::message);
        }
        standing.exceptions.iter().for_each(|exceptions| embedded_here.clone_from(exceptions));
        listed.not_before = standing.not_before;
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
        let standing = self.standing();
        let connection = standing.connection.clone().filter(|_| standing.rest().is_none());
        let connection = connection.ok_or_else(|| Error::new(Code::Stopped, "The server is resting."))?;
        Ok((connection, standing.pace.load()))
    }

    fn rest(&self) -> Option<Duration> {
        self.standing().rest()
    }

    /// The error is `Stopped` where no text of the request is to blame.
    fn fail(&self, fault: Fault, request: Option<(Load, usize)>) -> Error {
        let (error, mut standing) = (Error::new(fault.code(), fault.message()), self.standing());
        let is_busy = fault.state() == RemoteState::Busy;
        standing.not_before = standing.not_before.max(fault.retry_after().map(|wait| SystemTime::now() + wait));
        match request {
            Some((load, rows)) if fault.may_be_size() && rows > 2 => {
                standing.pace.too_large(load, rows);
                return if matches!(fault, Fault::Status(413, _)) {
                    Error::new(Code::Stopped, error.message)
                } else {
                    error
                };
            }
            Some((load, _)) if is_busy => standing.pace.overloaded(load),
            Some((load, _)) if fault == Fault::TooSlow => standing.pace.too_large(load, load.rows),
            _ => {}
        }
        // Requests that were in flight together fail together, and that is one failure.
        if standing.rests_until.is_none_or(|until| until <= Instant::now()) {
            standing.rests_until = Some(Instant::now() + doubled(FIRST_REST, standing.failures).min(LONGEST_REST));
            standing.failures += 1;
        }
        // It may come back with another model, or another limit.
        standing.connection.take_if(|_| !is_busy);
        if request.is_none() || !standing.is_foreign() {
            standing.fault = Some(fault);
        }
        if is_busy && request.is_some() { Error::new(Code::Stopped, error.message) } else { error }
    }

    fn suspend(&self) -> Error {
        let (fault, mut standing) = (self.reference.foreign(), self.standing());
        if !standing.is_foreign() {
            standing.rests_until = Some(Instant::now() + doubled(FIRST_SUSPENSION, standing.suspensions));
            standing.suspensions += 1;
        }
        standing.connection = None;
        Error::new(fault.code(), standing.fault.insert(fault).message())
    }

    fn standing(&self) -> MutexGuard<'_, Standing> {
        self.standing.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Standing {
    fn is_foreign(&self) -> bool {
        matches!(self.fault, Some(Fault::Foreign(_)))
    }

    fn rest(&self) -> Option<Duration> {
        let own = self.rests_until.and_then(|until| until.checked_duration_since(Instant::now()));
        own.max(self.not_before.and_then(|until| until.duration_since(SystemTime::now()).ok()))
    }
}

fn doubled(first: Duration, times: u32) -> Duration {
    first * (1 << times.min(12))
}
