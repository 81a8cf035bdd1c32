//! Runs a model on this machine. When a GPU fails, this finds out whether its memory, one text or the GPU is to blame.

use kindred_engine::{Embedding, Facts, Overflow, TokenCount};
use kindred_error::Result;
use kindred_worker::{Reply, Request};

use crate::Backend;
use crate::process::{Failure, ModelProcess};

/// How many texts a GPU may fail on that the CPU computes, before it is given up. Finding each costs a dozen requests.
const FORGIVEN_TEXTS: usize = 3;
/// It is forgiven one more for this many that it has computed.
const TEXTS_FOR_ONE_MORE: usize = 10_000;

pub struct LocalWorker {
    process: ModelProcess,
    /// On the CPU it stays loaded while it is idle, because a person waits for its next answer.
    resident: bool,
    /// The texts that it has computed, and those that only the CPU could.
    done: usize,
    rescued: usize,
}

impl Backend for LocalWorker {
    async fn facts(&mut self) -> Result<Facts> {
        self.process.facts().await
    }

    async fn embed(&mut self, texts: Vec<String>, overflow: Overflow) -> Result<Vec<Embedding>> {
        let answers = |reply| if let Reply::Embeddings(embeddings) = reply { Some(embeddings) } else { None };
        self.compute(&texts, |texts| Request::Embed { texts, overflow }, answers).await
    }

    async fn rerank(&mut self, query: String, documents: Vec<String>) -> Result<Vec<f32>> {
        let answers = |reply| if let Reply::Scores(scores) = reply { Some(scores) } else { None };
        self.compute(&documents, |documents| Request::Rerank { query: query.clone(), documents }, answers).await
    }

    async fn count_tokens(&mut self, texts: Vec<String>) -> Result<Vec<TokenCount>> {
        match self.process.ask(&Request::CountTokens(texts)).await?.map_err(|failure| failure.error)? {
            Reply::TokenCounts(counts) => Ok(counts),
            _ => Err(self.process.out_of_turn()),
        }
    }

    fn idle(&mut self) {
        self.process.end_if(|facts| !self.resident || facts.gpu.is_some());
    }
}

impl LocalWorker {
    pub fn new(process: ModelProcess, resident: bool) -> Self {
        Self { process, resident, done: 0, rescued: 0 }
    }

    /// A worker that dies on a GPU is first started again with the smallest batches. A request that still fails is
    /// halved until one text is left, which goes to the CPU. If it fails there too, the error is that text's.
    async fn compute<T>(
        &mut self,
        texts: &[String],
        request: impl Fn(Vec<String>) -> Request,
        answers: impl Fn(Reply) -> Option<Vec<T>>,
    ) -> Result<Vec<T>> {
        let (mut all, mut waiting) = (Vec::with_capacity(texts.len()), vec![texts]);
        let (was_frugal, mut cpu) = (self.process.placement.frugal, None);
        while let Some(texts) = waiting.pop() {
            let request = request(texts.to_vec());
            let reply = match self.process.ask(&request).await? {
                Ok(reply) => reply,
                Err(Failure { error, gpu: None, .. }) => return Err(error),
                Err(Failure { died: true, .. }) if !self.process.placement.frugal && cpu.is_none() => {
                    self.process.placement.frugal = true;
                    waiting.push(texts);
                    continue;
                }
                Err(_) if texts.len() > 1 => {
                    let (first, second) = texts.split_at(texts.len() / 2);
                    waiting.extend([second, first]);
                    continue;
                }
                Err(Failure { gpu: Some(cause), .. }) => {
                    // It was not for lack of memory, then.
                    self.process.placement.frugal = was_frugal;
                    let rescue = cpu.get_or_insert_with(|| self.process.on_cpu()).ask(&request).await?;
                    let reply = rescue.map_err(|failure| failure.error)?;
                    self.rescued += 1;
                    if self.rescued > FORGIVEN_TEXTS + self.done / TEXTS_FOR_ONE_MORE {
                        self.process.leave_gpu(cause);
                    }
                    reply
                }
            };
            self.done += texts.len();
            all.extend(answers(reply).ok_or_else(|| self.process.out_of_turn())?);
        }
        Ok(all)
    }
}
