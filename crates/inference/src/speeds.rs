//! Remembers how quick each device is with each model, in a file among the models.
//!
//! It only spares measurements, so a file that cannot be read or written is no error.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use kindred_engine::{Measurement, Timing};
use kindred_models::Folder;
use serde::{Deserialize, Serialize};

/// Drivers improve, and a device may have been busy with something else when it was timed.
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 3600);
/// Work that keeps all cores busy this long tells the CPU's speed.
const TELLING_TIME: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
struct Record {
    key: String,
    at: SystemTime,
    measurement: Measurement,
}

/// The speeds of one model on this machine.
#[derive(Clone)]
pub struct Speeds {
    file: PathBuf,
    key: String,
}

impl Speeds {
    pub fn of(folder: &Folder, model: &Path) -> Self {
        let name = model.file_name().unwrap_or_default().to_string_lossy();
        let bytes = std::fs::metadata(model).map_or(0, |file| file.len());
        let key = format!("{name}, {bytes} bytes, {} cores, Kindred {}", cores(), env!("CARGO_PKG_VERSION"));
        Self { file: folder.0.join("speeds.json"), key }
    }

    pub fn recall(&self) -> Vec<Measurement> {
        self.records().into_iter().filter(|record| record.key == self.key).map(|record| record.measurement).collect()
    }

    /// Each takes the place of what was known of its device.
    pub fn remember(&self, measured: &[Measurement]) {
        if measured.is_empty() {
            return;
        }
        let mut records = self.records();
        records.retain(|old| old.key != self.key || measured.iter().all(|new| new.gpu != old.measurement.gpu));
        let record =
            |new: &Measurement| Record { key: self.key.clone(), at: SystemTime::now(), measurement: new.clone() };
        records.extend(measured.iter().map(record));
        let write = || -> std::io::Result<()> {
            let folder = self.file.parent().unwrap_or(&self.file);
            std::fs::create_dir_all(folder)?;
            let draft = tempfile::NamedTempFile::new_in(folder)?;
            std::fs::write(&draft, serde_json::to_vec(&records)?)?;
            Ok(draft.persist(&self.file).map(drop)?)
        };
        write().unwrap_or_else(|cause| tracing::debug!("{}: {cause}", self.file.display()));
    }

    /// A speed of the CPU that real work has shown. It takes the place only of a lower one that was found in that way.
    pub(crate) fn remember_work(&self, tokens_per_second: u32, batch_tokens: u32) {
        let is_outdone = |cpu: &Measurement| cpu.timings.is_empty() && cpu.best.tokens_per_second < tokens_per_second;
        if self.recall().iter().filter(|known| known.gpu.is_none()).all(is_outdone) {
            let best = Timing { contexts: 1, batch_tokens, tokens_per_second };
            self.remember(&[Measurement { gpu: None, best, timings: Vec::new(), least_cosine: 1.0, gpu_bytes: None }]);
        }
    }

    fn records(&self) -> Vec<Record> {
        let records = std::fs::read(&self.file).ok().and_then(|json| serde_json::from_slice::<Vec<Record>>(&json).ok());
        let is_fresh = |record: &Record| record.at.elapsed().is_ok_and(|age| age < LIFETIME);
        records.into_iter().flatten().filter(is_fresh).collect()
    }
}

/// The speed of a worker that uses all cores. It goes by CPU time, since indexing gives way to every other program, and
/// by the clock would seem slow whenever one runs.
#[derive(Default)]
pub(crate) struct Pace {
    tokens: u64,
    cpu_time: Duration,
}

impl Pace {
    /// Counts a request, and gives the tokens a second once there has been enough work to tell.
    pub fn add(&mut self, tokens: u64, cpu_time: Duration) -> Option<u32> {
        (self.tokens, self.cpu_time) = (self.tokens + tokens, self.cpu_time + cpu_time);
        let time = self.cpu_time / cores();
        (time >= TELLING_TIME).then(|| (self.tokens as f64 / time.as_secs_f64()) as u32)
    }
}

fn cores() -> u32 {
    std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn enough_work_tells_the_speed_of_all_cores() {
        let (mut pace, second) = (Pace::default(), Duration::from_secs(1) * cores());
        assert_eq!([pace.add(3000, second), pace.add(5000, second)], [None, Some(4000)]);
    }

    #[test]
    fn real_work_raises_what_work_has_shown_and_leaves_a_benchmark_alone() {
        let folder = tempfile::tempdir().unwrap();
        let speeds = Speeds::of(&Folder(folder.path().to_owned()), Path::new("model.gguf"));
        let after = |speed: u32| {
            speeds.remember_work(speed, 256);
            speeds.recall()[0].best.tokens_per_second
        };
        assert_eq!([after(100), after(900), after(500)], [100, 900, 900]);
        let known = speeds.recall().remove(0);
        speeds.remember(&[Measurement { timings: vec![known.best], ..known }]);
        assert_eq!(after(2000), 900);
    }
}
