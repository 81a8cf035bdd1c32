//! Puts full batches of known texts to a device, to see whether it is right and how quick it is.

use std::time::{Duration, Instant};

use crate::batch::{Rows, Sequence};
use crate::contexts::{Contexts, Placed};
use crate::plan::{MAX_SEQUENCES, Plan};
use crate::{Engine, Error, Overflow, Pooling};

const WORDS: &str = "Either party may end the lease with sixty days of written notice. Knead the dough, let it rise \
    overnight, and bake it for 40 minutes at 230 degrees. The night train leaves Vienna at a quarter past nine.";
/// The lengths of the texts, in words. The longest is a passage, and wider than ModernBERT's window of attention.
/// The CPU computes each once, and a batch repeats them, so a large model's check takes no longer than a passage or two.
const LENGTHS: [usize; 4] = [130, 2, 45, 11];
/// The least cosine with the CPU's output. Half-precision sums cost up to 0.001.
const LEAST_COSINE: f32 = 0.99;

/// Texts of mixed lengths, and what the CPU computes for them.
pub struct Sample {
    sequences: Vec<Sequence>,
    expected: Vec<Rows>,
    pooling: Pooling,
}

impl Sample {
    pub fn compute(cpu: &mut Engine) -> Result<Self, Error> {
        let sequence = |length: usize| {
            let text = WORDS.split(' ').cycle().skip(length).take(length).collect::<Vec<&str>>().join(" ");
            match cpu.pooling {
                Pooling::Rank => cpu.tokenizer.pair("ending a lease", &text),
                _ => Ok(cpu.tokenizer.text(&text, Overflow::Truncate)?.0.concat()),
            }
        };
        let sequences = LENGTHS.into_iter().map(sequence).collect::<Result<Vec<Sequence>, Error>>()?;
        let expected = cpu.contexts.compute(&sequences.iter().collect::<Vec<&Sequence>>())?;
        if !expected.iter().flatten().flatten().all(|value| value.is_finite()) {
            return Err(Error::NotNumbers);
        }
        Ok(Self { sequences, expected, pooling: cpu.pooling })
    }

    /// Contexts that have passed `check`, with this plan or the largest smaller one that the GPU has the memory for.
    pub fn checked<'model>(&self, placed: Placed<'model>, plan: Plan) -> Result<Contexts<'model>, Error> {
        let contexts = Contexts::new(placed, plan).and_then(|mut contexts| self.check(&mut contexts).map(|_| contexts));
        match (contexts, plan.smaller()) {
            (Err(Error::Context | Error::Compute), Some(smaller)) => self.checked(placed, smaller),
            (contexts, _) => contexts,
        }
    }

    /// Computes a full batch for each context, and returns the least cosine with the CPU if that is enough.
    pub fn check(&self, contexts: &mut Contexts) -> Result<f32, Error> {
        let (members, mut least) = (self.fill(contexts.plan()), 1f32);
        for batch in contexts.run(&self.batches(&members, contexts.plan().contexts))? {
            for (rows, &at) in batch.iter().zip(&members) {
                for (row, expected) in rows.iter().zip(&self.expected[at]) {
                    let cosine = self.cosine(row, expected);
                    least = least.min(if cosine >= LEAST_COSINE { cosine } else { return Err(Error::Disagrees) });
                }
            }
        }
        Ok(least)
    }

    /// Tokens a second, over at least `time`.
    pub fn speed(&self, contexts: &mut Contexts, time: Duration) -> Result<f64, Error> {
        let members = self.fill(contexts.plan());
        let (started, mut done, mut next) = (Instant::now(), 0, contexts.plan().contexts);
        while done == 0 || started.elapsed() < time {
            contexts.run(&self.batches(&members, next))?;
            // Contexts wait for each other at the end of a run, which a long run makes up for.
            (done, next) = (done + next, done + next);
        }
        let tokens: usize = members.iter().map(|&at| self.sequences[at].len()).sum();
        Ok((done * tokens) as f64 / started.elapsed().as_secs_f64())
    }

    /// The texts of a full batch: each in turn, for as long as any fits.
    fn fill(&self, plan: Plan) -> Vec<usize> {
        let (mut members, mut room) = (Vec::new(), plan.fill);
        for at in (0..LENGTHS.len()).cycle().take(LENGTHS.len() * MAX_SEQUENCES) {
            let length = self.sequences[at].len();
            if members.is_empty() || length <= room && members.len() < MAX_SEQUENCES {
                members.push(at);
                room = room.saturating_sub(length);
            }
        }
        members
    }

    fn batches(&self, members: &[usize], count: usize) -> Vec<Vec<&Sequence>> {
        vec![members.iter().map(|&at| &self.sequences[at]).collect(); count]
    }

    /// A reranker's output has no direction, so its relative error counts as the distance between unit vectors.
    fn cosine(&self, row: &[f32], expected: &[f32]) -> f32 {
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let (own, theirs, shared) = (dot(row, row), dot(expected, expected), dot(row, expected));
        match self.pooling {
            Pooling::Rank => 1.0 - (own + theirs - 2.0 * shared) / theirs.max(1.0) / 2.0,
            _ => shared / (own * theirs).sqrt(),
        }
    }
}
