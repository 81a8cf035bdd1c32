//! Deals one model's pending texts out to the local engine and the servers.
//!
//! Servers draw from a cursor that runs ahead. The local engine takes from the head of the queue, where all that they
//! may not have, or did not embed, is left. A claim is only in memory, so no failure can lose a text.

use std::collections::{HashMap, VecDeque};
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use kindred_store::{PendingCursor, PendingText, Snapshot};
use kindred_types::{ModelId, Result, SourceId, TextId};
use tokio::sync::Notify;

/// With nothing else to do, the local engine also embeds what a server has had for this long.
const OVERDUE: Duration = Duration::from_secs(4);
/// A text that was in this many requests that failed may be the cause, and is left to the local engine.
const MAX_FAILURES: u8 = 3;

pub struct Backlog {
    pub model: ModelId,
    /// A server has found nothing more to draw.
    pub dry: Notify,
    claims: Mutex<Claims>,
}

#[derive(Default)]
struct Claims {
    cursor: PendingCursor,
    /// The sources that were marked when the cursor started.
    local_only: Vec<SourceId>,
    claimed: HashMap<TextId, Instant>,
    returned: VecDeque<TextId>,
    failures: HashMap<TextId, u8>,
}

/// Texts that nobody else takes, until it is dropped.
pub struct Claim {
    backlog: Arc<Backlog>,
    pub texts: Vec<PendingText>,
}

impl Backlog {
    pub fn new(model: ModelId) -> Arc<Self> {
        Arc::new(Self { model, dry: Notify::new(), claims: Mutex::default() })
    }

    /// Up to `wanted.end()` texts, or none if there are fewer than `wanted.start()`. It is empty while others have all
    /// that is left. An idle engine also takes what servers are slow with.
    pub fn for_local(
        self: &Arc<Self>,
        snapshot: &Snapshot,
        wanted: RangeInclusive<usize>,
        is_idle: bool,
    ) -> Result<Claim> {
        let mut claims = self.claims();
        let (least, most) = wanted.into_inner();
        let head = snapshot.next_pending(self.model, &mut PendingCursor::default(), most + claims.claimed.len())?;
        let mut texts = Vec::from_iter(head.iter().copied().filter(|text| !claims.claimed.contains_key(text)));
        if texts.is_empty() && is_idle {
            texts.extend(head.iter().filter(|text| claims.claimed[text].elapsed() > OVERDUE));
        }
        texts.truncate(if texts.len() < least { 0 } else { most });
        self.claim(&mut claims, snapshot, &texts)
    }

    /// `None` where there is nothing to draw just now. A claim may be empty though more is to come.
    pub fn for_server(self: &Arc<Self>, snapshot: &Snapshot, count: usize) -> Result<Option<Claim>> {
        if snapshot.is_sharing_undecided()? {
            return Ok(None);
        }
        let local_only = snapshot.local_only_sources()?;
        let mut claims = self.claims();
        if claims.local_only != local_only {
            claims.local_only = local_only;
            claims.cursor = PendingCursor::default();
        }
        let again = claims.returned.len().min(count);
        let mut texts = Vec::from_iter(claims.returned.drain(..again));
        texts.extend(snapshot.next_pending(self.model, &mut claims.cursor, count - again)?);
        if texts.is_empty() {
            self.dry.notify_waiters();
            return Ok(None);
        }
        texts.retain(|text| !claims.claimed.contains_key(text));
        self.claim(&mut claims, snapshot, &snapshot.shareable(&texts)?).map(Some)
    }

    /// Has the servers start at the head of the queue again.
    pub fn rewind(&self) {
        self.claims().cursor = PendingCursor::default();
    }

    fn claim(self: &Arc<Self>, claims: &mut Claims, snapshot: &Snapshot, texts: &[TextId]) -> Result<Claim> {
        let texts = snapshot.pending_among(self.model, texts)?;
        let now = Instant::now();
        claims.claimed.extend(texts.iter().map(|text| (text.id, now)));
        Ok(Claim { backlog: self.clone(), texts })
    }

    fn claims(&self) -> MutexGuard<'_, Claims> {
        self.claims.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Claim {
    /// What the model is given for each.
    pub fn inputs(&self) -> Vec<String> {
        self.texts.iter().map(input).collect()
    }

    /// Leaves the texts whose flag is false to the local engine.
    pub fn keep(&mut self, mut flags: impl Iterator<Item = bool>) {
        let texts = self.texts.extract_if(.., |_| flags.next() != Some(true)).collect();
        drop(Self { backlog: self.backlog.clone(), texts });
    }

    /// Offers its texts to the servers again.
    pub fn give_back(mut self, failed: bool) {
        let texts = std::mem::take(&mut self.texts);
        let mut claims = self.backlog.claims();
        for PendingText { id, .. } in texts {
            claims.claimed.remove(&id);
            let failures = claims.failures.remove(&id).unwrap_or(0) + u8::from(failed);
            if failures < MAX_FAILURES {
                claims.failures.extend((failures > 0).then_some((id, failures)));
                claims.returned.push_back(id);
            }
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let mut claims = self.backlog.claims();
        for text in &self.texts {
            claims.claimed.remove(&text.id);
            claims.failures.remove(&text.id);
        }
    }
}

pub fn input(text: &PendingText) -> String {
    [&*text.context, &text.body].concat()
}
