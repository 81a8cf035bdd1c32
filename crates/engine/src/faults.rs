//! Makes a GPU fail on purpose, so that what follows can be tested on any machine. Only the feature `faults` has it.
//!
//! `KINDRED_GPU_FAULTS` holds faults such as `memory=600,nan=17`. Where it is set and there is no GPU, the CPU stands
//! in for one.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use kindred_types::engine::Error;

use crate::batch::{Rows, Sequence};
use crate::plan::Plan;

static FAULTS: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("KINDRED_GPU_FAULTS").ok());

fn get(name: &str) -> Option<usize> {
    FAULTS.as_ref()?.split(',').find_map(|fault| fault.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
}

pub fn are_set() -> bool {
    FAULTS.is_some()
}

/// `integrated=1`: the simulated GPU is an integrated one.
pub fn is_integrated() -> bool {
    get("integrated").is_some()
}

/// `memory=N`: contexts for more than N tokens in all cannot be made.
pub fn on_reserving(plan: Plan) -> Result<(), Error> {
    let lacks = get("memory").is_some_and(|most| plan.contexts * plan.fill > most);
    if lacks { Err(Error::Context) } else { Ok(()) }
}

/// `speed=N`: it seems to do N tokens a second.
pub fn on_timing(on_gpu: bool, tokens: usize, taken: Duration) -> Duration {
    match get("speed") {
        Some(speed) if on_gpu => Duration::from_secs_f64(tokens as f64 / speed as f64),
        _ => taken,
    }
}

/// `from=N`: the faults below start with the first text of N tokens.
/// `full=N` and `fatal=N`: a batch of more than N tokens fails, or ends the process.
/// `wrong=N`: the texts after a batch's first N tokens get wrong numbers.
/// `nan=N` and `abort=N`: a text of N tokens gets NaN, or ends the process.
pub fn on_computing(on_gpu: bool, sequences: &[&Sequence], mut outputs: Vec<Rows>) -> Result<Vec<Rows>, Error> {
    static STARTED: AtomicBool = AtomicBool::new(false);
    if !on_gpu || !are_set() {
        return Ok(outputs);
    }
    if get("from").is_none_or(|length| sequences.iter().any(|sequence| sequence.len() == length)) {
        STARTED.store(true, Ordering::Relaxed);
    }
    if !STARTED.load(Ordering::Relaxed) {
        return Ok(outputs);
    }
    let mut tokens = 0;
    let past = |name: &str, tokens: usize| get(name).is_some_and(|most| tokens > most);
    for (sequence, rows) in sequences.iter().zip(&mut outputs) {
        if past("wrong", tokens + 1) {
            rows.iter_mut().for_each(|row| row.reverse());
        }
        if get("nan") == Some(sequence.len()) {
            rows.iter_mut().for_each(|row| row.fill(f32::NAN));
        }
        tokens += sequence.len();
        if get("abort") == Some(sequence.len()) || past("fatal", tokens) {
            std::process::abort();
        }
    }
    if past("full", tokens) { Err(Error::Compute) } else { Ok(outputs) }
}
