//! Times a device for a benchmark, and finds its quickest plan.

use std::time::{Duration, Instant};

use kindred_types::engine::{Error, Measurement, Timing};

use crate::contexts::{Contexts, Placed};
use crate::gpus;
use crate::plan::Plan;
use crate::trial::Sample;

/// How much quicker a plan must be to displace one that takes less memory. Timings differ by less on their own.
const CLEAR_GAIN: f64 = 1.05;
const TIME_FOR_A_PLAN: Duration = Duration::from_millis(400);
/// After this much timing, no other plan is started. Compiling shaders does not count.
const TIME_FOR_ALL: Duration = Duration::from_secs(20);
/// No larger batch is tried after one that takes this long. Windows resets a GPU that is busy for two seconds.
const LONGEST_BATCH_SECONDS: f64 = 0.5;

pub fn time_cpu(sample: &Sample, contexts: &mut Contexts) -> Result<Measurement, Error> {
    let least_cosine = sample.check(contexts)?;
    // Its one plan gets the time of several.
    let best = time(sample, contexts, 3 * TIME_FOR_A_PLAN)?;
    Ok(Measurement { best, timings: vec![best], least_cosine, gpu_bytes: None })
}

/// `plans` has a row for each number of contexts, with ever larger batches. A plan that lacks memory ends its row.
pub fn tune_gpu(sample: &Sample, placed: Placed, plans: &[Vec<Plan>]) -> Result<Measurement, Error> {
    let mut found: Option<Measurement> = None;
    let mut failure = Error::Context;
    let mut spent = Duration::ZERO;
    for row in plans {
        for &plan in row {
            if spent > TIME_FOR_ALL {
                break;
            }
            let trial = Contexts::new(placed, plan).and_then(|mut contexts| {
                // The check also compiles the shaders that this plan needs.
                let cosine = sample.check(&mut contexts)?;
                let started = Instant::now();
                let timing = time(sample, &mut contexts, TIME_FOR_A_PLAN)?;
                spent += started.elapsed();
                Ok((timing, cosine, bytes_taken(placed)))
            });
            let (new, least_cosine, gpu_bytes) = match trial {
                Ok(trial) => trial,
                Err(error @ (Error::Context | Error::Compute)) => {
                    failure = error;
                    break;
                }
                Err(error) => return Err(error),
            };
            let found = found.get_or_insert(Measurement { best: new, timings: Vec::new(), least_cosine, gpu_bytes });
            found.timings.push(new);
            found.least_cosine = found.least_cosine.min(least_cosine);
            let speed = f64::from(new.tokens_per_second);
            if speed > f64::from(found.best.tokens_per_second) * CLEAR_GAIN {
                found.best = new;
                found.gpu_bytes = gpu_bytes;
            }
            if f64::from(new.batch_tokens) / speed > LONGEST_BATCH_SECONDS {
                break;
            }
        }
    }
    found.ok_or(failure)
}

fn time(sample: &Sample, contexts: &mut Contexts, time: Duration) -> Result<Timing, Error> {
    let tokens_per_second = (sample.speed(contexts, time)?.round() as u32).max(1);
    let plan = contexts.plan();
    Ok(Timing { contexts: plan.contexts as u32, batch_tokens: plan.fill as u32, tokens_per_second })
}

fn bytes_taken(placed: Placed) -> Option<u64> {
    let before = placed.gpu?;
    let now = gpus().ok()?.into_iter().find(|gpu| gpu.index == before.index)?;
    before.free_bytes.checked_sub(now.free_bytes).filter(|&bytes| bytes > 0)
}
