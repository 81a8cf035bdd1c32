//! Times a model on every device.

use kindred_models::Model;
use kindred_types::engine::{Gpu, Timing, Workload};
use kindred_types::{Device, Result};
use kindred_worker::Priority;
use serde::Serialize;

use crate::Inference;
use crate::process::ModelProcess;

/// How one device did. One that failed has only its `error`.
#[derive(Debug, Clone, Default, Serialize)]
pub struct DeviceSpeed {
    /// `CPU` or the name of a GPU.
    pub device: String,
    /// With the quickest plan.
    #[serde(flatten)]
    pub best: Option<Timing>,
    pub timings: Vec<Timing>,
    /// Against what the CPU computes for the same texts in a small batch.
    pub least_cosine: Option<f32>,
    /// Of the worker's process.
    pub memory_bytes: Option<u64>,
    pub gpu_memory_bytes: Option<u64>,
    pub error: Option<String>,
}

impl Inference {
    /// Each device has a worker of its own, so one that crashes spoils only its own row. The results are remembered.
    pub async fn benchmark(&self, model: &Model) -> Result<Vec<DeviceSpeed>> {
        let gpus = match self.device {
            Some(Device::Cpu) => Vec::new(),
            _ => self.launcher.abilities().await?.gpus.unwrap_or_default(),
        };
        let wanted = |gpu: &Gpu| !gpu.software || self.device == Some(Device::Gpu);
        let mut speeds = Vec::new();
        for gpu in [None].into_iter().chain(gpus.into_iter().filter(wanted).map(Some)) {
            let device = gpu.as_ref().map_or("CPU", |gpu| &gpu.name).to_owned();
            let run = (if gpu.is_some() { Device::Gpu } else { Device::Cpu }, Workload::Bulk);
            let mut process = ModelProcess::new(&self.launcher, &self.folder, model.clone(), run, Priority::Waited);
            process.placement.gpu = gpu;
            speeds.push(match process.benchmark().await {
                Ok((measured, memory_bytes)) => DeviceSpeed {
                    device,
                    best: Some(measured.best),
                    timings: measured.timings,
                    least_cosine: Some(measured.least_cosine),
                    memory_bytes: Some(memory_bytes),
                    gpu_memory_bytes: measured.gpu_bytes,
                    error: None,
                },
                // The CPU is what the others are held to.
                Err(error) if speeds.is_empty() => return Err(error),
                Err(error) => DeviceSpeed { device, error: Some(error.message), ..DeviceSpeed::default() },
            });
        }
        Ok(speeds)
    }
}
