//! Compares samples of a GPU's vectors with the CPU's, all through a run. A driver's fault or an overflow in half
//! precision can give a vector that is finite and wrong.

use std::time::{Duration, Instant};

use kindred_store::dot;
use kindred_types::Result;
use kindred_types::engine::{Embedding, Job, LEAST_COSINE, Output, Overflow};

use crate::process::ModelProcess;
use crate::speeds::cores;

/// For a caller that waits, a check is made after at least this many texts.
const LEAST_TEXTS_BETWEEN: usize = 64;
/// And after this many times the time that the last check took.
const LEAST_TIME_BETWEEN: u32 = 8;

pub struct SpotCheck {
    /// A library keeps its vectors, so each of its jobs is checked before it is stored.
    checks_every_job: bool,
    unchecked_texts: usize,
    next_due: Instant,
    /// The most tokens a second that the CPU would do with all its cores, going by the samples.
    pub cpu_estimate: u32,
}

impl SpotCheck {
    pub fn new(checks_every_job: bool) -> Self {
        Self { checks_every_job, unchecked_texts: 0, next_due: Instant::now(), cpu_estimate: 0 }
    }

    /// Counts the texts of a job, and tells whether to check it.
    pub fn is_due(&mut self, texts: usize) -> bool {
        self.unchecked_texts += texts;
        let is_time = self.unchecked_texts >= LEAST_TEXTS_BETWEEN && Instant::now() >= self.next_due;
        texts > 0 && (self.checks_every_job || is_time)
    }

    /// Checks the longest text, whose sums are the largest, one at random, and the shortest. That one is computed last,
    /// so it shows a GPU that has turned wrong in the midst of the job.
    pub async fn passes(
        &mut self,
        cpu: &mut ModelProcess,
        texts: &[String],
        overflow: Overflow,
        given: &[Embedding],
    ) -> Result<bool> {
        let longest = (0..given.len()).max_by_key(|&at| given[at].tokens).unwrap_or(0);
        let shortest = (0..given.len()).rev().min_by_key(|&at| given[at].tokens).unwrap_or(0);
        let samples = [longest, fastrand::usize(..given.len()), shortest];
        let job = Job::Embed { texts: Vec::from(samples.map(|at| texts[at].clone())), overflow };
        let threads = cpu.load().await?.threads;
        let Output::Embeddings(expected, time) = cpu.ask(&job, None).await?.map_err(|failure| failure.error)? else {
            return Err(cpu.out_of_turn());
        };
        self.unchecked_texts = 0;
        self.next_due = Instant::now() + time * LEAST_TIME_BETWEEN;
        self.estimate_cpu(expected.iter().map(|embedding| embedding.tokens).sum(), time, threads);
        Ok(samples.iter().zip(&expected).all(|(&at, expected)| agree(&given[at], expected)))
    }

    /// Two threads often share a core, so only half of them are counted on.
    fn estimate_cpu(&mut self, tokens: u32, time: Duration, threads: u32) {
        let scale = (f64::from(cores()) / 2.0 / f64::from(threads)).max(1.0);
        self.cpu_estimate = self.cpu_estimate.max((f64::from(tokens) / time.as_secs_f64() * scale) as u32);
    }
}

/// With no pooling, the tokens' mean cosine counts.
fn agree(given: &Embedding, expected: &Embedding) -> bool {
    let cosines: f32 = given.vectors.iter().zip(&expected.vectors).map(|(a, b)| dot(a, b)).sum();
    cosines >= LEAST_COSINE * expected.vectors.len() as f32
}
