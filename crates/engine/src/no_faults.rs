//! Takes the place of `faults.rs` in the programs that are shipped. No GPU fails on purpose there.

use std::time::Duration;

use kindred_types::engine::Error;

use crate::batch::{Rows, Sequence};
use crate::plan::Plan;

pub fn are_set() -> bool {
    false
}

pub fn is_integrated() -> bool {
    false
}

pub fn on_reserving(_plan: Plan) -> Result<(), Error> {
    Ok(())
}

pub fn on_timing(_on_gpu: bool, _tokens: usize, taken: Duration) -> Duration {
    taken
}

pub fn on_computing(_on_gpu: bool, _sequences: &[&Sequence], outputs: Vec<Rows>) -> Result<Vec<Rows>, Error> {
    Ok(outputs)
}
