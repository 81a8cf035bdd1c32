//! Tells a device's speed from its real work.

use std::time::Duration;

use kindred_types::engine::RunInfo;

/// Work that keeps a device busy this long tells its speed.
const TELLING_TIME: Duration = Duration::from_secs(2);
/// A GPU's first jobs also compile shaders.
const TELLING_GPU_JOBS: u32 = 3;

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
    /// On the CPU, `time` is the CPU time of all threads. Indexing gives way to every other program, and by the clock
    /// would seem slow whenever one runs. A GPU has only the clock, so its quickest job counts.
    pub fn add(&mut self, info: &RunInfo, tokens: u64, time: Duration) -> Option<u32> {
        // Less does not fill the batches.
        if tokens < u64::from(info.parallel_tokens) {
            return None;
        }
        let time = if info.gpu.is_some() { time } else { time / info.threads.max(1) };
        self.jobs += 1;
        self.tokens += tokens;
        self.time += time;
        self.best = self.best.max(tokens as f64 / time.as_secs_f64());
        let speed = match info.gpu {
            _ if self.time < TELLING_TIME => return None,
            Some(_) if self.jobs < TELLING_GPU_JOBS => return None,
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
        assert_eq!([3000, 10, 5000].map(|tokens| meter.add(&cpu, tokens, 4 * SECOND)), [None, None, Some(4000)]);
    }

    #[test]
    fn compiling_shaders_does_not_make_a_gpu_seem_slow() {
        let gpu = RunInfo { gpu: Some("Card".into()), ..RunInfo::default() };
        let mut meter = Speedometer::default();
        assert_eq!([30, 1, 5].map(|seconds| meter.add(&gpu, 9000, seconds * SECOND)), [None, None, Some(9000)]);
    }
}
