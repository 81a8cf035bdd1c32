//! What a host tells Kindred about the machine.

use std::path::PathBuf;

use kindred_inference::Inference;
use kindred_models::{Folder, Spec};
use kindred_types::Reporter;
use kindred_types::paths::resolve;
use kindred_worker::Launcher;
use tokio::sync::watch;

use crate::types::{Activity, Device};
use crate::{Code, Error, Result};

/// What does not depend on any library.
#[derive(Debug, Clone)]
pub struct Host {
    /// The `kindred` program, which also serves as the workers.
    pub(crate) program: PathBuf,
    pub(crate) models: Folder,
    /// Overrides the library's setting.
    pub device: Option<Device>,
    /// Whether llama.cpp's log goes to standard error.
    pub verbose: bool,
    pub(crate) reporter: Reporter,
}

impl Host {
    /// Reads `KINDRED_MODELS` and `KINDRED_DEVICE`.
    pub fn from_env(program: PathBuf) -> Result<Self> {
        let device = std::env::var("KINDRED_DEVICE").ok().filter(|name| !name.is_empty());
        let device = device.map(|name| {
            let wrong = format!("KINDRED_DEVICE is “{name}”. Set it to auto, cpu or gpu.");
            serde_json::from_value(name.to_lowercase().into()).map_err(|_| Error::new(Code::Usage, wrong))
        });
        Ok(Self {
            // Its libraries lie beside the real file, and macOS tells a program only the link that started it.
            program: resolve(&program),
            models: Folder::from_env(),
            device: device.transpose()?,
            verbose: false,
            reporter: Reporter::default(),
        })
    }

    /// Follows what this process is doing.
    pub fn activity(&self) -> watch::Receiver<Activity> {
        self.reporter.subscribe()
    }

    /// Downloads and imports a model unless it is here, and returns the path of its GGUF.
    pub async fn get_model(&self, name: &str) -> Result<PathBuf> {
        Ok(self.inference().fetch(&Spec::parse(name)?).await?.path)
    }

    pub(crate) fn launcher(&self) -> Launcher {
        Launcher { program: self.program.clone(), verbose: self.verbose }
    }

    /// A new owner of models, which has loaded none yet.
    pub(crate) fn inference(&self) -> Inference {
        Inference::new(self.launcher(), self.models.clone(), self.device, self.reporter.clone())
    }
}
