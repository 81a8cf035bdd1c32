//! Finds the quickest plan for a device by timing it.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::contexts::{Contexts, Placed};
use crate::faults::FAULTS;
use crate::plan::Plan;
use crate::trial::Sample;
use crate::{Error, gpus};

/// How much quicker a plan must be to displace one that takes less memory. Timings differ by less on their own.
const CLEAR_GAIN: f64 = 1.05;

/// How one device did with one model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    /// `None` for the CPU.
    pub gpu: Option<String>,
    pub best: Timing,
    /// Every plan that was timed.
    pub timings: Vec<Timing>,
    /// Against the CPU's vectors, over all that was timed.
    pub least_cosine: f32,
    /// The GPU's memory that the model takes with the best plan, where the driver tells.
    pub gpu_bytes: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timing {
    pub contexts: u32,
    pub batch_tokens: u32,
    pub tokens_per_second: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Search {
    /// While somebody waits for their vectors.
    Quick,
    /// For a benchmark.
    Full,
}

impl Search {
    /// How long one plan is timed, and after how long no other is started.
    fn times(self) -> (Duration, Duration) {
        match self {
            Self::Quick => (Duration::from_millis(100), Duration::from_millis(1500)),
            Self::Full => (Duration::from_millis(400), Duration::from_secs(20)),
        }
    }
}

fn timing(plan: Plan, speed: f64) -> Timing {
    Timing { contexts: plan.contexts as u32, batch_tokens: plan.fill as u32, tokens_per_second: speed.ceil() as u32 }
}

pub fn time_cpu(sample: &Sample, contexts: &mut Contexts, search: Search) -> Result<Measurement, Error> {
    let least_cosine = if search == Search::Full { sample.check(contexts)? } else { 1.0 };
    // Its one plan gets the time of several.
    let best = timing(contexts.plan(), sample.speed(contexts, 3 * search.times().0)?);
    Ok(Measurement { gpu: None, best, timings: vec![best], least_cosine, gpu_bytes: None })
}

/// `plans` has a row for each number of contexts, with ever larger batches. A quick search leaves a row once a larger
/// batch gains nothing, and ends once more contexts gain nothing. A plan that lacks memory ends its row.
pub fn tune_gpu(sample: &Sample, placed: Placed, plans: &[Vec<Plan>], search: Search) -> Result<Measurement, Error> {
    let (each, all) = search.times();
    let (mut found, mut failure, mut started): (Option<Measurement>, Error, _) =
        (None, Error::Context, None::<Instant>);
    let gains =
        |new: Timing, old: Timing| f64::from(new.tokens_per_second) > f64::from(old.tokens_per_second) * CLEAR_GAIN;
    'rows: for row in plans {
        let (before, mut last) = (found.as_ref().map(|found| found.best), None);
        for &plan in row {
            if started.is_some_and(|started| started.elapsed() > all) {
                break 'rows;
            }
            let trial = Contexts::new(placed, plan).and_then(|mut contexts| {
                let cosine = sample.check(&mut contexts)?;
                // The first batch of all compiles the shaders, which can take longer than the whole search.
                started.get_or_insert_with(Instant::now);
                Ok((timing(plan, FAULTS.on_timing(sample.speed(&mut contexts, each)?)), cosine, bytes_taken(placed)))
            });
            let (new, least_cosine, gpu_bytes) = match trial {
                Ok(trial) => trial,
                Err(error @ (Error::Context | Error::Compute)) => {
                    failure = error;
                    break;
                }
                Err(error) => return Err(error),
            };
            let gpu = placed.gpu.map(|gpu| gpu.name.clone());
            let found =
                found.get_or_insert(Measurement { gpu, best: new, timings: Vec::new(), least_cosine, gpu_bytes });
            found.timings.push(new);
            found.least_cosine = found.least_cosine.min(least_cosine);
            if gains(new, found.best) {
                (found.best, found.gpu_bytes) = (new, gpu_bytes);
            }
            if search == Search::Quick && last.replace(new).is_some_and(|last| !gains(new, last)) {
                break;
            }
        }
        if search == Search::Quick && before.is_some() && before == found.as_ref().map(|found| found.best) {
            break;
        }
    }
    found.ok_or(failure)
}

fn bytes_taken(placed: Placed) -> Option<u64> {
    let before = placed.gpu?;
    let now = gpus().ok()?.into_iter().find(|gpu| gpu.index == before.index)?;
    before.free_bytes.checked_sub(now.free_bytes).filter(|&bytes| bytes > 0)
}
