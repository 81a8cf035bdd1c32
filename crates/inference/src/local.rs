//! Runs a model on this machine. When a GPU fails, this finds out whether its memory, one text or the GPU is to blame.

use kindred_types::Result;
use kindred_types::engine::{AnswerWindow, Embedding, Job, Output, Overflow, RunInfo, TokenCount};

use crate::Backend;
use crate::process::{Failure, ModelProcess};
use crate::spot_check::SpotCheck;

/// How many texts a GPU may fail on that the CPU computes, before it is given up. Finding each costs a dozen requests.
const FORGIVEN_TEXTS: usize = 3;
/// It is forgiven one more for this many that it has computed.
const TEXTS_FOR_ONE_MORE: usize = 10_000;

pub struct LocalWorker {
    process: ModelProcess,
    /// Checks a GPU's vectors, and computes the texts that the GPU fails on. It starts when it is first asked.
    cpu: ModelProcess,
    spot_check: Option<SpotCheck>,
    /// The job that the worker may start on while it computes the next one that it is given.
    announced: Option<Job>,
    /// On the CPU it stays loaded while it is idle, because a person waits for its next answer.
    resident: bool,
    /// The texts that it has computed, and those that only the CPU could.
    done: usize,
    rescued: usize,
}

impl Backend for LocalWorker {
    async fn load(&mut self) -> Result<RunInfo> {
        self.process.load().await
    }

    fn loaded(&self) -> Option<RunInfo> {
        self.process.loaded().cloned()
    }

    fn announce(&mut self, texts: &[String], overflow: Overflow) {
        self.announced = Some(Job::Embed { texts: texts.to_vec(), overflow });
    }

    async fn embed(&mut self, texts: Vec<String>, overflow: Overflow) -> Result<Vec<Embedding>> {
        let job = |texts| Job::Embed { texts, overflow };
        let answers = |output| if let Output::Embeddings(embeddings, _) = output { Some(embeddings) } else { None };
        let embeddings = self.compute(&texts, job, answers).await?;
        let gpu = self.process.loaded().and_then(|info| info.gpu.clone());
        let (Some(gpu), Some(check)) = (gpu, &mut self.spot_check) else { return Ok(embeddings) };
        if check.is_due(texts.len()) && !check.passes(&mut self.cpu, &texts, overflow, &embeddings).await? {
            self.process.give_up_gpu(format!("{gpu} failed: it gives other numbers than the CPU"));
            return self.compute(&texts, job, answers).await;
        }
        self.process.leave_gpu_if_slow(check.cpu_estimate);
        Ok(embeddings)
    }

    async fn rerank(&mut self, query: String, documents: Vec<String>) -> Result<Vec<f32>> {
        let answers = |output| if let Output::Logits(logits) = output { Some(logits) } else { None };
        self.compute(&documents, |documents| Job::Rerank { query: query.clone(), documents }, answers).await
    }

    async fn answer(&mut self, question: String, texts: Vec<String>) -> Result<Vec<Vec<AnswerWindow>>> {
        let answers = |output| if let Output::Answers(windows) = output { Some(windows) } else { None };
        self.compute(&texts, |texts| Job::Answer { question: question.clone(), texts }, answers).await
    }

    async fn count_tokens(&mut self, texts: Vec<String>) -> Result<Vec<TokenCount>> {
        match self.process.ask(&Job::CountTokens(texts), None).await?.map_err(|failure| failure.error)? {
            Output::TokenCounts(counts) => Ok(counts),
            _ => Err(self.process.out_of_turn()),
        }
    }

    fn idle(&mut self) {
        self.process.end_if(|info| !self.resident || info.gpu.is_some());
        self.cpu.end_if(|_| true);
    }
}

impl LocalWorker {
    pub fn new(process: ModelProcess, resident: bool, spot_check: Option<SpotCheck>) -> Self {
        Self { cpu: process.on_cpu(), process, spot_check, announced: None, resident, done: 0, rescued: 0 }
    }

    /// A worker that dies on a GPU is first started again with the smallest batches. A job that still fails is halved
    /// until one text is left, which goes to the CPU. If it fails there too, the error is that text's.
    async fn compute<T>(
        &mut self,
        texts: &[String],
        job: impl Fn(Vec<String>) -> Job,
        answers: impl Fn(Output) -> Option<Vec<T>>,
    ) -> Result<Vec<T>> {
        let mut all = Vec::with_capacity(texts.len());
        let mut waiting = vec![texts];
        let was_frugal = self.process.placement.frugal;
        let rescued_before = self.rescued;
        while let Some(texts) = waiting.pop() {
            let job = job(texts.to_vec());
            let next = self.announced.take();
            let had_company = next.is_some();
            let output = match self.process.ask(&job, next).await? {
                Ok(output) => output,
                // The next job may have killed it.
                Err(Failure { died: true, .. }) if had_company => {
                    waiting.push(texts);
                    continue;
                }
                Err(Failure { error, gpu: None, .. }) => return Err(error),
                Err(Failure { died: true, .. }) if !self.process.placement.frugal && self.rescued == rescued_before => {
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
                    let output = self.cpu.ask(&job, None).await?.map_err(|failure| failure.error)?;
                    self.rescued += 1;
                    if self.rescued > FORGIVEN_TEXTS + self.done / TEXTS_FOR_ONE_MORE {
                        self.process.give_up_gpu(cause);
                    }
                    output
                }
            };
            self.done += texts.len();
            all.extend(answers(output).ok_or_else(|| self.process.out_of_turn())?);
        }
        Ok(all)
    }
}
