//! Remembers how each device has done with each model, in a file among the models. The latest word counts, whether it
//! comes from a benchmark or from real work.
//!
//! It only spares mistakes, so a file that cannot be read or written is no error.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use kindred_models::Folder;
use kindred_types::engine::{RunInfo, Timing};
use serde::{Deserialize, Serialize};

const DAY: Duration = Duration::from_secs(24 * 3600);
const RECORD_LIFETIME: Duration = DAY.saturating_mul(90);
/// A GPU may have been slow only because another program had it, so it is soon tried again.
const SLOWNESS_LIFETIME: Duration = DAY;
/// A crash may take the screen with it, so that is risked less often.
const FAILURE_LIFETIME: Duration = DAY.saturating_mul(7);
/// An integrated GPU that indexes beside the CPU is worth its feeding from this share of the CPU's speed on.
const LEAST_SHARED_SPEED: f64 = 0.25;

#[derive(Clone, Serialize, Deserialize)]
struct Record {
    key: String,
    at: SystemTime,
    finding: Finding,
}

#[derive(Clone, Serialize, Deserialize)]
enum Finding {
    /// In tokens a second.
    CpuSpeed(u32),
    GpuSpeed {
        gpu: String,
        integrated: bool,
        tokens_per_second: u32,
    },
    /// The quickest plan of a benchmark.
    GpuPlan {
        gpu: String,
        best: Timing,
    },
    /// Why work left the GPU. A worker that crashes while it loads has not told the GPU's name.
    GpuFailure(String),
}

impl Finding {
    fn replaces(&self, older: &Self) -> bool {
        match (self, older) {
            (Self::CpuSpeed(_), Self::CpuSpeed(_)) => true,
            (Self::GpuSpeed { gpu, .. }, Self::GpuSpeed { gpu: same, .. }) => gpu == same,
            (Self::GpuPlan { gpu, .. }, Self::GpuPlan { gpu: same, .. }) => gpu == same,
            (Self::GpuFailure(_) | Self::GpuPlan { .. }, Self::GpuFailure(_)) => true,
            _ => false,
        }
    }
}

/// What is known of one model on this machine.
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

    /// The tokens a second of the quickest device.
    pub fn best(&self) -> Option<u32> {
        let speed = |record: Record| match record.finding {
            Finding::CpuSpeed(tokens_per_second) | Finding::GpuSpeed { tokens_per_second, .. } => {
                Some(tokens_per_second)
            }
            _ => None,
        };
        self.own_records().filter_map(speed).max()
    }

    pub(crate) fn cpu(&self) -> Option<u32> {
        self.own_records()
            .find_map(|record| if let Finding::CpuSpeed(speed) = record.finding { Some(speed) } else { None })
    }

    pub(crate) fn tuned_plans(&self) -> HashMap<String, Timing> {
        let plan =
            |record: Record| if let Finding::GpuPlan { gpu, best } = record.finding { Some((gpu, best)) } else { None };
        self.own_records().filter_map(plan).collect()
    }

    /// Why the device `auto` should be the CPU. `is_shared` tells that the CPU would work beside an integrated GPU.
    pub(crate) fn reason_to_avoid_gpu(&self, is_shared: bool) -> Option<String> {
        let mut speeds = Vec::new();
        for Record { at, finding, .. } in self.own_records() {
            match finding {
                Finding::GpuFailure(cause) if is_younger(at, FAILURE_LIFETIME) => {
                    return Some(format!("{cause}. `kindred bench` tries the GPU again"));
                }
                Finding::GpuSpeed { gpu, integrated, tokens_per_second } if is_younger(at, SLOWNESS_LIFETIME) => {
                    speeds.push((tokens_per_second, integrated, gpu));
                }
                _ => {}
            }
        }
        let (speed, integrated, gpu) = speeds.into_iter().max()?;
        let cpu = self.cpu()?;
        let least = f64::from(cpu) * if integrated && is_shared { LEAST_SHARED_SPEED } else { 1.0 };
        (f64::from(speed) < least)
            .then(|| format!("{gpu} is slower with this model than the CPU: {speed} tokens a second against {cpu}"))
    }

    /// Of the device that `info` names.
    pub(crate) fn remember_speed(&self, info: &RunInfo, tokens_per_second: u32) {
        match info.gpu.clone() {
            Some(gpu) => self.remember(Finding::GpuSpeed { gpu, integrated: info.integrated, tokens_per_second }),
            None => self.remember_cpu(tokens_per_second),
        }
    }

    pub(crate) fn remember_cpu(&self, tokens_per_second: u32) {
        self.remember(Finding::CpuSpeed(tokens_per_second));
    }

    /// A GPU that has come through a benchmark is trusted again.
    pub(crate) fn remember_benchmark(&self, info: &RunInfo, best: Timing) {
        self.remember_speed(info, best.tokens_per_second);
        if let Some(gpu) = info.gpu.clone() {
            self.remember(Finding::GpuPlan { gpu, best });
        }
    }

    pub(crate) fn remember_failure(&self, cause: &str) {
        self.remember(Finding::GpuFailure(cause.to_owned()));
    }

    fn remember(&self, finding: Finding) {
        let mut records = self.records();
        records.retain(|old| old.key != self.key || !finding.replaces(&old.finding));
        records.push(Record { key: self.key.clone(), at: SystemTime::now(), finding });
        self.write(&records).unwrap_or_else(|cause| tracing::debug!("{}: {cause}", self.file.display()));
    }

    fn write(&self, records: &[Record]) -> std::io::Result<()> {
        let folder = self.file.parent().unwrap_or(&self.file);
        std::fs::create_dir_all(folder)?;
        let draft = tempfile::NamedTempFile::new_in(folder)?;
        std::fs::write(&draft, serde_json::to_vec(records)?)?;
        Ok(draft.persist(&self.file).map(drop)?)
    }

    fn own_records(&self) -> impl Iterator<Item = Record> {
        self.records().into_iter().filter(|record| record.key == self.key)
    }

    fn records(&self) -> Vec<Record> {
        let records = std::fs::read(&self.file).ok().and_then(|json| serde_json::from_slice::<Vec<Record>>(&json).ok());
        records.into_iter().flatten().filter(|record| is_younger(record.at, RECORD_LIFETIME)).collect()
    }
}

fn is_younger(at: SystemTime, lifetime: Duration) -> bool {
    at.elapsed().is_ok_and(|age| age < lifetime)
}

pub(crate) fn cores() -> u32 {
    std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gpu(integrated: bool) -> RunInfo {
        RunInfo { gpu: Some("Card".into()), integrated, ..RunInfo::default() }
    }

    fn timing(tokens_per_second: u32) -> Timing {
        Timing { contexts: 2, batch_tokens: 512, tokens_per_second }
    }

    fn empty() -> (tempfile::TempDir, Speeds) {
        let folder = tempfile::tempdir().unwrap();
        let speeds = Speeds::of(&Folder(folder.path().to_owned()), Path::new("model.gguf"));
        (folder, speeds)
    }

    fn age(speeds: &Speeds, days: u32) {
        let older = |record: Record| Record { at: record.at - DAY * days, ..record };
        speeds.write(&Vec::from_iter(speeds.records().into_iter().map(older))).unwrap();
    }

    #[test]
    fn real_work_overrules_a_benchmark_and_keeps_its_plan() {
        let (_folder, speeds) = empty();
        speeds.remember_cpu(1000);
        speeds.remember_benchmark(&gpu(false), timing(9000));
        assert_eq!(speeds.reason_to_avoid_gpu(false), None);
        speeds.remember_speed(&gpu(false), 500);
        assert!(speeds.reason_to_avoid_gpu(true).unwrap().contains("500 tokens a second against 1000"));
        assert_eq!(speeds.tuned_plans()["Card"], timing(9000));
        assert_eq!(speeds.best(), Some(1000));
        age(&speeds, 1);
        assert_eq!(speeds.reason_to_avoid_gpu(false), None);
    }

    #[test]
    fn an_integrated_gpu_that_is_somewhat_slower_still_works_beside_the_cpu() {
        let (_folder, speeds) = empty();
        speeds.remember_cpu(1000);
        speeds.remember_speed(&gpu(true), 500);
        assert_eq!([true, false].map(|is_shared| speeds.reason_to_avoid_gpu(is_shared).is_some()), [false, true]);
    }

    #[test]
    fn a_failure_holds_for_a_week_or_until_a_benchmark() {
        let (_folder, speeds) = empty();
        speeds.remember_failure("It crashed");
        age(&speeds, 6);
        assert!(speeds.reason_to_avoid_gpu(false).unwrap().starts_with("It crashed"));
        age(&speeds, 1);
        assert_eq!(speeds.reason_to_avoid_gpu(false), None);
        speeds.remember_failure("It crashed");
        speeds.remember_benchmark(&gpu(false), timing(9000));
        assert_eq!(speeds.reason_to_avoid_gpu(false), None);
    }
}
