//! Makes a GPU fail on purpose, so that what follows can be tested on any machine.
//!
//! `KINDRED_GPU_FAULTS` holds faults such as `memory=600,nan=17`. Where it is set and there is no GPU, the CPU stands in
//! for one.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Error;
use crate::batch::{Rows, Sequence};
use crate::plan::Plan;

pub static FAULTS: LazyLock<Faults> = LazyLock::new(|| Faults(std::env::var("KINDRED_GPU_FAULTS").ok()));

pub struct Faults(Option<String>);

impl Faults {
    pub fn are_set(&self) -> bool {
        self.0.is_some()
    }

    fn get(&self, name: &str) -> Option<usize> {
        self.0.as_ref()?.split(',').find_map(|fault| fault.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
    }

    /// `memory=N`: contexts for more than N tokens in all cannot be made.
    pub fn on_reserving(&self, plan: Plan) -> Result<(), Error> {
        let lacks = self.get("memory").is_some_and(|most| plan.contexts * plan.fill > most);
        if lacks { Err(Error::Context) } else { Ok(()) }
    }

    /// `speed=N`: it seems to do N tokens a second.
    pub fn on_timing(&self, speed: f64) -> f64 {
        self.get("speed").map_or(speed, |speed| speed as f64)
    }

    /// `from=N`: the faults below start with the first text of N tokens.
    /// `full=N` and `fatal=N`: a batch of more than N tokens fails, or ends the process.
    /// `wrong=N`: the texts after a batch's first N tokens get wrong numbers.
    /// `nan=N` and `abort=N`: a text of N tokens gets NaN, or ends the process.
    pub fn on_computing(&self, sequences: &[&Sequence], mut outputs: Vec<Rows>) -> Result<Vec<Rows>, Error> {
        static STARTED: AtomicBool = AtomicBool::new(false);
        let starts = self.get("from").is_none_or(|length| sequences.iter().any(|sequence| sequence.len() == length));
        if !self.are_set() || !(STARTED.fetch_or(starts, Ordering::Relaxed) || starts) {
            return Ok(outputs);
        }
        let mut tokens = 0;
        let past = |name: &str, tokens: usize| self.get(name).is_some_and(|most| tokens > most);
        for (sequence, rows) in sequences.iter().zip(&mut outputs) {
            if past("wrong", tokens) {
                rows.iter_mut().for_each(|row| row.reverse());
            }
            if self.get("nan") == Some(sequence.len()) {
                rows.iter_mut().for_each(|row| row.fill(f32::NAN));
            }
            tokens += sequence.len();
            if self.get("abort") == Some(sequence.len()) || past("fatal", tokens) {
                std::process::abort();
            }
        }
        if past("full", tokens) { Err(Error::Compute) } else { Ok(outputs) }
    }
}
