//! One task owns the model, and fills its batches from all callers.

use std::time::Duration;

use kindred_library::{Embedder, Error, Library, TextVectors};
use tokio::sync::{mpsc, oneshot};

/// A caller's texts queue in pieces of about this size, one at a time. So a large request holds up no small one, and a
/// caller that leaves has cost at most one piece more.
const PIECE_BYTES: usize = 32 << 10;
/// How long the model, and so the GPU's memory, is kept for the next request.
const LINGER: Duration = Duration::from_secs(120);

struct Job {
    texts: Vec<String>,
    answer: oneshot::Sender<Result<(String, Vec<TextVectors>), Error>>,
}

/// Its queue is as short as the number of requests that are let in.
pub struct Batcher(mpsc::UnboundedSender<Job>);

/// Cuts texts into pieces, in order.
pub fn pieces(texts: Vec<String>) -> Vec<Vec<String>> {
    let mut texts = texts.into_iter();
    let piece = || {
        let (mut piece, mut bytes) = (Vec::new(), 0);
        while bytes < PIECE_BYTES
            && let Some(text) = texts.next()
        {
            // Even an empty text costs its special tokens.
            bytes += text.len() + 16;
            piece.push(text);
        }
        (!piece.is_empty()).then_some(piece)
    };
    std::iter::from_fn(piece).collect()
}

impl Batcher {
    /// The future does the work.
    pub fn new(library: Library) -> (Self, impl Future<Output = ()>) {
        let (sender, jobs) = mpsc::unbounded_channel();
        (Self(sender), work(library, jobs))
    }

    /// The model's name, and one embedding for each text.
    pub async fn embed(&self, texts: Vec<String>) -> Result<(String, Vec<TextVectors>), Error> {
        let (mut model, mut all): (Option<String>, Vec<TextVectors>) = (None, Vec::new());
        for texts in pieces(texts) {
            let (answer, answered) = oneshot::channel();
            self.0.send(Job { texts, answer }).ok();
            let (name, embeddings) =
                answered.await.map_err(|_| Error::new("stopped", "The server has been switched off."))??;
            if *model.get_or_insert(name.clone()) != name {
                return Err(Error::new(
                    "model-changed",
                    "The library switched its model during this request. Send it again.",
                ));
            }
            all.extend(embeddings);
        }
        Ok((model.unwrap_or_default(), all))
    }
}

async fn work(library: Library, mut jobs: mpsc::UnboundedReceiver<Job>) {
    let mut embedder: Option<Embedder> = None;
    loop {
        let mut batch = Vec::new();
        match tokio::time::timeout(LINGER, jobs.recv_many(&mut batch, 16)).await {
            Ok(0) => return,
            Ok(_) => batch.retain(|job| !job.answer.is_closed()),
            Err(_) => embedder = None,
        }
        if batch.is_empty() {
            continue;
        }
        let texts = batch.iter().flat_map(|job| job.texts.iter().cloned()).collect();
        let embedded = async {
            let current = library.embedder(embedder.take()).await?;
            let current = embedder.insert(current);
            Ok::<_, Error>((current.name.clone(), current.embed(texts, None).await?.into_iter()))
        };
        let mut embedded = embedded.await;
        for job in batch {
            let own = embedded.as_mut().map(|(name, all)| (name.clone(), all.by_ref().take(job.texts.len()).collect()));
            job.answer.send(own.map_err(|error| error.clone())).ok();
        }
    }
}
