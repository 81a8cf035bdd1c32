//! Measures a device's speed from its real work.

use std::time::Duration;

use kindred_types::engine::RunInfo;

/// How long a device must have been busy before its speed is known.
const MEASURING_TIME: Duration = Duration::from_secs(2);
/// A GPU's first jobs also compile shaders.
const MEASURED_GPU_JOBS: u32 = 3;

#[derive(Default)]
pub struct Speedometer {
    jobs: u32,
    tokens: u64,
    time: Duration,
    /// The tokens a second of the quickest job.
    best: f64,
}

impl Speedometer {
    /// Counts a job, and gives the tokens a second once there has been enough work to tell.
    ///
    /// On the CPU, the `cpu_time` of all threads counts. Indexing gives way to every other program, and by the clock
    /// would seem slow whenever one runs. A GPU has only the clock, so its quickest job counts.
    pub fn add(&mut self, info: &RunInfo, tokens: u64, elapsed: Duration, cpu_time: Duration) -> Option<u32> {
        // Less does not fill the batches.
        if tokens < u64::from(info.parallel_tokens) {
            return None;
        }
        let time = if info.gpu.is_some() { elapsed } else { cpu_time / info.threads.max(1) };
        self.jobs += 1;
        self.tokens += tokens;
        self.time += time;
        self.best = self.best.max(tokens as f64 / time.as_secs_f64());
        let speed = match info.gpu {
            _ if self.time < MEASURING_TIME => return None,
            Some(_) if self.jobs < MEASURED_GPU_JOBS => return None,
            Some(_) => self.best,
            None => self.tokens as f64 / self.time.as_secs_f64(),
        };
        Some(speed.round() as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn the_cpus_speed_is_that_of_all_threads_over_full_jobs() {
        let cpu = RunInfo { threads: 4, parallel_tokens: 1024, ..RunInfo::default() };
        let mut meter = Speedometer::default();
        assert_eq!(
            [3000, 10, 5000].map(|tokens| meter.add(&cpu, tokens, SECOND, 4 * SECOND)),
            [None, None, Some(4000)]
        );
    }

    #[test]
    fn a_wait_for_a_core_is_not_taken_for_the_speed_of_the_model() {
        let cpu = RunInfo { threads: 1, ..RunInfo::default() };
        let mut meter = Speedometer::default();
        assert_eq!([1, 1].map(|busy| meter.add(&cpu, 3000, 60 * SECOND, busy * SECOND)), [None, Some(3000)]);
    }

    #[test]
    fn compiling_shaders_does_not_make_a_gpu_seem_slow() {
        let gpu = RunInfo { gpu: Some("Card".into()), ..RunInfo::default() };
        let mut meter = Speedometer::default();
        assert_eq!([30, 1, 5].map(|seconds| meter.add(&gpu, 9000, seconds * SECOND, SECOND)), [None, None, Some(9000)]);
    }
}
