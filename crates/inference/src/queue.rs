//! The queue in front of one backend: urgent requests go first, and those whose caller has left never run.

use std::time::Duration;

use kindred_types::engine::{AnswerWindow, Embedding, Overflow, RunInfo, TokenCount};
use kindred_types::{Code, Error, Result};
use tokio::sync::{mpsc, oneshot, watch};
use tokio_util::task::AbortOnDropHandle;

use crate::Backend;

/// How long a backend waits for the next request before it is told that it is idle.
const LINGER: Duration = Duration::from_secs(60);
/// How many callers' texts are embedded together at most.
const MERGED_REQUESTS: usize = 16;
/// A request of this many texts is not merged. It is announced to the backend while the one before it runs.
const LARGE_REQUEST_TEXTS: usize = 64;

/// The most urgent comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// A person waits for the hits.
    Query,
    /// The hits are shown, and their snippets follow.
    Snippet,
    /// Many texts, for which a caller waits.
    Bulk,
    /// Nobody waits.
    Indexing,
}

type Responder<T> = oneshot::Sender<Result<T>>;

enum Job {
    Load(Responder<RunInfo>),
    Embed(Vec<String>, Overflow, Responder<Vec<Embedding>>),
    Rerank(String, Vec<String>, Responder<Vec<f32>>),
    Answer(String, Vec<String>, Responder<Vec<Vec<AnswerWindow>>>),
    CountTokens(Vec<String>, Responder<Vec<TokenCount>>),
}

impl Job {
    fn is_wanted(&self) -> bool {
        !match self {
            Self::Load(answer) => answer.is_closed(),
            Self::Embed(.., answer) => answer.is_closed(),
            Self::Rerank(.., answer) => answer.is_closed(),
            Self::Answer(.., answer) => answer.is_closed(),
            Self::CountTokens(_, answer) => answer.is_closed(),
        }
    }
}

/// It is as long as the number of callers that wait. Dropping it ends the backend at once.
pub struct Queue {
    jobs: mpsc::UnboundedSender<(Priority, Job)>,
    /// How the backend ran at its last job, while it is loaded.
    loaded: watch::Receiver<Option<RunInfo>>,
    _task: AbortOnDropHandle<()>,
}

impl Queue {
    pub fn new(backend: impl Backend) -> Self {
        let (jobs, inbox) = mpsc::unbounded_channel();
        let (publisher, loaded) = watch::channel(None);
        Self { jobs, loaded, _task: AbortOnDropHandle::new(tokio::spawn(serve(backend, inbox, publisher))) }
    }

    pub fn is_running(&self) -> bool {
        !self.jobs.is_closed()
    }

    /// It waits its turn only where the model must be loaded.
    pub async fn load(&self, priority: Priority) -> Result<RunInfo> {
        let loaded = self.loaded.borrow().clone();
        match loaded {
            Some(info) => Ok(info),
            None => self.ask(priority, Job::Load).await,
        }
    }

    pub async fn embed(&self, priority: Priority, texts: Vec<String>, overflow: Overflow) -> Result<Vec<Embedding>> {
        self.ask(priority, |answer| Job::Embed(texts, overflow, answer)).await
    }

    pub async fn rerank(&self, priority: Priority, query: String, documents: Vec<String>) -> Result<Vec<f32>> {
        self.ask(priority, |answer| Job::Rerank(query, documents, answer)).await
    }

    pub async fn answer(
        &self,
        priority: Priority,
        question: String,
        texts: Vec<String>,
    ) -> Result<Vec<Vec<AnswerWindow>>> {
        self.ask(priority, |answer| Job::Answer(question, texts, answer)).await
    }

    pub async fn count_tokens(&self, priority: Priority, texts: Vec<String>) -> Result<Vec<TokenCount>> {
        self.ask(priority, |answer| Job::CountTokens(texts, answer)).await
    }

    async fn ask<T>(&self, priority: Priority, job: impl FnOnce(Responder<T>) -> Job) -> Result<T> {
        let (answer, answered) = oneshot::channel();
        // A job that nobody takes is dropped with its sender, which the next line reports.
        self.jobs.send((priority, job(answer))).ok();
        answered.await.map_err(|_| Error::new(Code::Stopped, "The model has stopped. Try again."))?
    }
}

async fn serve(
    mut backend: impl Backend,
    mut inbox: mpsc::UnboundedReceiver<(Priority, Job)>,
    loaded: watch::Sender<Option<RunInfo>>,
) {
    let mut waiting: Vec<(Priority, Job)> = Vec::new();
    loop {
        if waiting.is_empty() {
            let next = match tokio::time::timeout(LINGER, inbox.recv()).await {
                Ok(next) => next,
                Err(_) => {
                    backend.idle();
                    loaded.send_replace(backend.loaded());
                    inbox.recv().await
                }
            };
            let Some(next) = next else { return };
            waiting.push(next);
        }
        waiting.extend(std::iter::from_fn(|| inbox.try_recv().ok()));
        waiting.retain(|(_, job)| job.is_wanted());
        let Some(first) = most_urgent(&waiting) else { continue };
        match waiting.remove(first) {
            (_, Job::Load(answer)) => drop(answer.send(backend.load().await)),
            (_, Job::Rerank(query, documents, answer)) => drop(answer.send(backend.rerank(query, documents).await)),
            (_, Job::Answer(question, texts, answer)) => drop(answer.send(backend.answer(question, texts).await)),
            (_, Job::CountTokens(texts, answer)) => drop(answer.send(backend.count_tokens(texts).await)),
            (_, Job::Embed(texts, overflow, answer)) if is_large(&texts) => {
                if let Some((_, Job::Embed(next, overflow, _))) = most_urgent(&waiting).map(|at| &waiting[at])
                    && is_large(next)
                {
                    backend.announce(next, *overflow);
                }
                embed_together(&mut backend, vec![(texts, answer)], overflow, &loaded).await;
            }
            (priority, Job::Embed(texts, overflow, answer)) => {
                let fits = |(own, job): &mut (Priority, Job)| {
                    *own == priority
                        && matches!(job, Job::Embed(texts, theirs, _) if *theirs == overflow && !is_large(texts))
                };
                let mut callers = vec![(texts, answer)];
                for (_, job) in waiting.extract_if(.., fits).take(MERGED_REQUESTS - 1) {
                    if let Job::Embed(texts, _, answer) = job {
                        callers.push((texts, answer));
                    }
                }
                embed_together(&mut backend, callers, overflow, &loaded).await;
            }
        }
        loaded.send_replace(backend.loaded());
    }
}

fn most_urgent(waiting: &[(Priority, Job)]) -> Option<usize> {
    (0..waiting.len()).min_by_key(|&at| waiting[at].0)
}

fn is_large(texts: &[String]) -> bool {
    texts.len() >= LARGE_REQUEST_TEXTS
}

async fn embed_together(
    backend: &mut impl Backend,
    callers: Vec<(Vec<String>, Responder<Vec<Embedding>>)>,
    overflow: Overflow,
    loaded: &watch::Sender<Option<RunInfo>>,
) {
    let (texts, answers): (Vec<Vec<String>>, Vec<Responder<Vec<Embedding>>>) = callers.into_iter().unzip();
    let counts: Vec<usize> = texts.iter().map(Vec::len).collect();
    let mut all = backend.embed(texts.into_iter().flatten().collect(), overflow).await.map(Vec::into_iter);
    // Before the answers, whose callers may ask where they were computed.
    loaded.send_replace(backend.loaded());
    for (answer, count) in answers.into_iter().zip(counts) {
        answer.send(all.as_mut().map(|all| all.take(count).collect()).map_err(|error| error.clone())).ok();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use tokio::sync::Semaphore;

    use super::*;

    /// Notes each batch, and finishes it only when the test lets it.
    struct Gated(Arc<(Mutex<Vec<String>>, Semaphore)>);

    impl Backend for Gated {
        async fn load(&mut self) -> Result<RunInfo> {
            unreachable!()
        }

        async fn embed(&mut self, texts: Vec<String>, _: Overflow) -> Result<Vec<Embedding>> {
            self.0.0.lock().unwrap().push(texts.join("+"));
            self.0.1.acquire().await.unwrap().forget();
            Ok(texts
                .iter()
                .map(|text| Embedding { vectors: vec![], tokens: text.len() as u32, truncated: false })
                .collect())
        }

        async fn rerank(&mut self, _: String, _: Vec<String>) -> Result<Vec<f32>> {
            unreachable!()
        }

        fn announce(&mut self, texts: &[String], _: Overflow) {
            self.0.0.lock().unwrap().push(format!("announced {}", texts[0]));
        }

        fn idle(&mut self) {}
    }

    #[tokio::test]
    async fn a_large_request_goes_alone_and_is_announced_before_the_one_ahead_of_it_runs() {
        let gate = Arc::new((Mutex::default(), Semaphore::new(10)));
        let queue = Queue::new(Gated(gate.clone()));
        let embed = |text: &str, count| queue.embed(Priority::Bulk, vec![text.into(); count], Overflow::Truncate);
        tokio::try_join!(embed("a", LARGE_REQUEST_TEXTS), embed("b", LARGE_REQUEST_TEXTS), embed("c", 1)).unwrap();
        let calls = gate.0.lock().unwrap();
        let starts = Vec::from_iter(calls.iter().map(|call| call.split('+').next().unwrap()));
        assert_eq!(starts, ["announced b", "a", "b", "c"]);
    }

    #[tokio::test]
    async fn a_query_goes_first_and_a_caller_that_leaves_cancels_only_its_own() {
        let gate = Arc::new((Mutex::default(), Semaphore::new(0)));
        let queue = Arc::new(Queue::new(Gated(gate.clone())));
        let mut callers = Vec::new();
        for (priority, text) in [
            (Priority::Bulk, "running"),
            (Priority::Bulk, "a"),
            (Priority::Query, "left"),
            (Priority::Bulk, "bb"),
            (Priority::Query, "query"),
        ] {
            let queue = queue.clone();
            callers
                .push(tokio::spawn(async move { queue.embed(priority, vec![text.into()], Overflow::Truncate).await }));
            for _ in 0..4 {
                tokio::task::yield_now().await;
            }
        }
        for left in [callers.remove(2), callers.remove(0)] {
            left.abort();
            assert!(left.await.is_err());
        }
        gate.1.add_permits(10);
        for (caller, tokens) in callers.into_iter().zip([1, 2, 5]) {
            assert_eq!(caller.await.unwrap().unwrap()[0].tokens, tokens);
        }
        assert_eq!(*gate.0.lock().unwrap(), ["running", "query", "a+bb"]);
    }
}
