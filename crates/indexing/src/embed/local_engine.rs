//! One worker that embeds for indexing, with its requests in flight and the speed that sizes them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use kindred_inference::Embedder;
use kindred_types::Result;
use kindred_types::engine::RunInfo;

use crate::embed::backlog::Claim;

/// How long one request should take: long enough to keep every context busy, and short enough that a pause or a crash
/// loses little, and that a new note waits little behind those in flight.
pub const REQUEST_TIME: Duration = Duration::from_millis(700);
/// A request that took longer has spanned the computer's sleep, or a fall from the GPU.
const LONGEST_TIME: Duration = Duration::from_secs(120);
/// About what a passage has, for sizing the first request.
const PASSAGE_TOKENS: usize = 128;
const MAX_REQUEST_TEXTS: usize = 4096;
/// The weight that earlier requests keep in the speed, each time one is added.
const DECAY: f64 = 0.98;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EngineKind {
    /// On the library's device.
    Main,
    /// On the CPU: beside an integrated GPU, or alone for a few texts.
    Cpu,
}

pub struct LocalEngine {
    pub kind: EngineKind,
    pub info: RunInfo,
    embedder: Embedder,
    /// Each request holds a clone until it is answered or dropped.
    requests: Arc<()>,
    last_sent: Option<Instant>,
    last_answered: Instant,
    passages: f64,
    time: Duration,
}

pub struct Embedded {
    pub kind: EngineKind,
    pub embedder: Embedder,
    /// It has at least one text.
    pub claim: Claim,
    pub vectors: Result<Vec<Vec<f32>>>,
    sent: Instant,
    answered: Instant,
    /// A request counts as in flight until its answer is taken up, so that answers cannot pile up before a slow disk.
    request: Option<Arc<()>>,
}

impl LocalEngine {
    pub async fn load(kind: EngineKind, embedder: Embedder) -> Result<Self> {
        let info = embedder.load().await?;
        tracing::debug!("Embedding on {}", info.gpu.as_deref().unwrap_or("the CPU"));
        Ok(Self {
            kind,
            info,
            embedder,
            requests: Arc::default(),
            last_sent: None,
            last_answered: Instant::now(),
            passages: 0.0,
            time: Duration::ZERO,
        })
    }

    pub fn in_flight(&self) -> usize {
        Arc::strong_count(&self.requests) - 1
    }

    pub fn was_sent_within(&self, time: Duration) -> bool {
        self.last_sent.is_some_and(|sent| sent.elapsed() < time)
    }

    pub fn time_worked(&self) -> Duration {
        self.time
    }

    pub fn passages_a_second(&self) -> Option<f64> {
        (!self.time.is_zero()).then(|| self.passages / self.time.as_secs_f64())
    }

    /// How many texts the next request should have. At most `share`, if that still fills the batches.
    pub fn request_texts(&self, share: usize) -> usize {
        let least = 2 * self.info.parallel_tokens as usize / PASSAGE_TOKENS;
        let in_time = self.passages_a_second().map_or(0, |speed| (speed * REQUEST_TIME.as_secs_f64()) as usize);
        in_time.min(share).min(MAX_REQUEST_TEXTS).max(least)
    }

    pub fn request(&mut self, claim: Claim) -> impl Future<Output = Embedded> + use<> {
        let sent = *self.last_sent.insert(Instant::now());
        let kind = self.kind;
        let embedder = self.embedder.clone();
        let request = Some(self.requests.clone());
        async move {
            let vectors = embedder.passages(claim.inputs()).await;
            Embedded { kind, embedder, claim, vectors, sent, answered: Instant::now(), request }
        }
    }

    /// Makes room for another request. The time that this one waited behind others does not count toward the speed.
    pub fn note(&mut self, answer: &mut Embedded) {
        answer.request = None;
        let taken = answer.answered.saturating_duration_since(answer.sent.max(self.last_answered));
        self.last_answered = self.last_answered.max(answer.answered);
        self.passages = self.passages * DECAY + answer.claim.texts.len() as f64;
        self.time = self.time.mul_f64(DECAY) + taken.min(LONGEST_TIME);
    }
}
