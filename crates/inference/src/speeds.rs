//! Remembers how quick each device is with each model, in a file among the models.
//!
//! It only spares measurements, so a file that cannot be read or written is no error.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use kindred_engine::Measurement;
use kindred_models::Folder;
use serde::{Deserialize, Serialize};

/// Drivers improve, and a device may have been busy with something else when it was timed.
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 3600);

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
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let key = format!("{name}, {bytes} bytes, {cores} cores, Kindred {}", env!("CARGO_PKG_VERSION"));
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

    fn records(&self) -> Vec<Record> {
        let records = std::fs::read(&self.file).ok().and_then(|json| serde_json::from_slice::<Vec<Record>>(&json).ok());
        let is_fresh = |record: &Record| record.at.elapsed().is_ok_and(|age| age < LIFETIME);
        records.into_iter().flatten().filter(is_fresh).collect()
    }
}
