//! Puts full batches of known texts to a device, to see whether it is right and how quick it is.

use std::time::{Duration, Instant};

use kindred_types::Pooling;
use kindred_types::engine::{Error, LEAST_COSINE, Overflow};

use crate::batch::{MAX_TEXTS, Rows, Sequence};
use crate::contexts::{Contexts, Placed};
use crate::plan::Plan;
use crate::{Engine, faults};

const WORDS: &str = "Either party may end the lease with sixty days of written notice. Knead the dough, let it rise \
    overnight, and bake it for 40 minutes at 230 degrees. The night train leaves Vienna at a quarter past nine.";
/// The lengths of the texts, in words. The longest is a passage, and wider than ModernBERT's window of attention.
/// The CPU computes each once, and a batch repeats them, so a large model's check takes no longer than a passage or
/// two.
const LENGTHS: [usize; 4] = [130, 2, 45, 11];

/// Texts of mixed lengths, and what the CPU computes for them.
pub struct Sample {
    sequences: Vec<Sequence>,
    expected: Vec<Rows>,
    pooling: Pooling,
}

impl Sample {
    pub fn compute(cpu: &mut Engine) -> Result<Self, Error> {
        let pooling = cpu.contexts.placed().pooling;
        let sequence = |length: usize| {
            let text = WORDS.split(' ').cycle().skip(length).take(length).collect::<Vec<&str>>().join(" ");
            match pooling {
                Pooling::Rank => cpu.tokenizer.pair("ending a lease", &text),
                _ => Ok(cpu.tokenizer.text(&text, Overflow::Truncate)?.0.concat()),
            }
        };
        let sequences = LENGTHS.into_iter().map(sequence).collect::<Result<Vec<Sequence>, Error>>()?;
        let expected = cpu.contexts.compute(&sequences.iter().collect::<Vec<&Sequence>>())?;
        if !expected.iter().flatten().flatten().all(|value| value.is_finite()) {
            return Err(Error::NotNumbers);
        }
        Ok(Self { sequences, expected, pooling })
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
        let members = self.fill(contexts.plan());
        let batch: Vec<&Sequence> = members.iter().map(|&at| &self.sequences[at]).collect();
        let mut least = 1f32;
        for outputs in contexts.run(&vec![batch; contexts.plan().contexts])? {
            let expected = members.iter().flat_map(|&at| &self.expected[at]);
            for (row, expected) in outputs.iter().flatten().zip(expected) {
                let cosine = self.cosine(row, expected);
                if cosine.is_nan() || cosine < LEAST_COSINE {
                    return Err(Error::Disagrees);
                }
                least = least.min(cosine);
            }
        }
        Ok(least)
    }

    /// Tokens a second in the quickest of the rounds that start within `time`, since others may have shared the
    /// machine. The first round may compile shaders, and its time does not count.
    pub fn speed(&self, contexts: &mut Contexts, time: Duration) -> Result<f64, Error> {
        let tokens: usize = self.sequences.iter().map(Vec::len).sum();
        let mut copies = (contexts.plan().contexts * contexts.plan().fill).div_ceil(tokens);
        let mut best = 0f64;
        contexts.compute(&Vec::from_iter(&self.sequences).repeat(copies))?;
        let started = Instant::now();
        while best == 0.0 || started.elapsed() < time {
            let round = Instant::now();
            contexts.compute(&Vec::from_iter(&self.sequences).repeat(copies))?;
            let taken = faults::on_timing(contexts.placed().gpu.is_some(), copies * tokens, round.elapsed());
            best = best.max((copies * tokens) as f64 / taken.as_secs_f64());
            // Contexts wait for each other at the end of a round, which a long round makes up for.
            if round.elapsed() < time / 4 {
                copies *= 2;
            }
        }
        Ok(best)
    }

    /// The texts of a full batch: each in turn, for as long as any fits. The first is the longest.
    fn fill(&self, plan: Plan) -> Vec<usize> {
        let mut members = Vec::new();
        let mut room = plan.fill;
        for at in (0..LENGTHS.len()).cycle().take(LENGTHS.len() * MAX_TEXTS) {
            let needed = plan.layout.room(self.sequences[at].len(), self.sequences[0].len());
            if members.is_empty() || needed <= room && members.len() < MAX_TEXTS {
                members.push(at);
                room = room.saturating_sub(needed);
            }
        }
        members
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
