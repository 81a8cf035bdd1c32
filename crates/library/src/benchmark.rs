//! Times a model on this machine's devices.

use kindred_inference::DeviceSpeed;
use kindred_models::Spec;
use serde::Serialize;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::types::{ModelTask, ProfileOverrides};
use crate::{Host, Result};

#[derive(Debug, Clone, Serialize)]
pub struct Benchmark {
    pub version: &'static str,
    pub system: String,
    pub cpu: String,
    pub cores: usize,
    /// The GPU backends of this build.
    pub backends: Vec<String>,
    /// The instruction set of Kindred's CPU kernels. `None` where llama.cpp's own run.
    pub kernels: Option<String>,
    pub model: String,
    /// The CPU, then each GPU.
    pub devices: Vec<DeviceSpeed>,
}

impl Host {
    /// Later runs go by what it finds.
    pub async fn benchmark(&self, model: &str) -> Result<Benchmark> {
        let spec = Spec::parse(model)?;
        let inference = self.inference();
        let model = inference.fetch(&spec).await?;
        let model = match model.task() {
            ModelTask::Answering => model,
            ModelTask::Reranking => model.into_reranker()?,
            ModelTask::Embedding => inference.embedding_model(&spec, &ProfileOverrides::default()).await?,
        };
        let machine = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let build = self.launcher().abilities().await?.build;
        Ok(Benchmark {
            version: env!("CARGO_PKG_VERSION"),
            system: format!("{} ({})", System::long_os_version().unwrap_or_default(), std::env::consts::ARCH),
            cpu: machine.cpus().first().map(|cpu| cpu.brand().trim().to_owned()).unwrap_or_default(),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            backends: build.gpu_backends,
            kernels: build.kernels,
            model: spec.name(),
            devices: inference.benchmark(&model).await?,
        })
    }
}
