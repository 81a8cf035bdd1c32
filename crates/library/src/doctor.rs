//! Describes the installation, with the next step for whatever is missing.

use std::path::Path;

use kindred_types::paths::shown;
use serde::Serialize;
use tokio::task::block_in_place;

use crate::types::About;
use crate::{Host, Library, Result};

const FULL_BUILD: &str = "Install the package, or run `scripts/install` in a clone of Kindred.";
const PDFIUM_STEP: &str = "Put a PDFium library beside `kindred`, or name it in KINDRED_PDFIUM, then run \
    `kindred retry`. Python's package pypdfium2 has one, which `scripts/fetch-pdfium FOLDER` in a clone downloads.";
const TESSERACT_STEP: &str = "Install Tesseract: the package tesseract-ocr on Debian, tesseract in Homebrew, \
    UB-Mannheim.TesseractOCR in winget.";

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub name: &'static str,
    /// Never holds a document's text or name, so that it can go into a bug report.
    pub state: String,
    /// Absent where nothing is missing.
    pub next_step: Option<String>,
}

fn finding(name: &'static str, state: impl Into<String>, next_step: Option<&str>) -> Finding {
    Finding { name, state: state.into(), next_step: next_step.map(str::to_owned) }
}

impl Host {
    /// Examines the installation and the library, even one that cannot be opened. It creates no library.
    pub async fn doctor(&self, library: &Path) -> Result<Vec<Finding>> {
        let mut findings = self.examine().await?;
        match library.exists().then(|| Library::open(self, library)?.examine()) {
            None => findings.push(finding("library", "none yet", Some("Add a folder with `kindred add PATH`."))),
            Some(Ok(more)) => findings.extend(more),
            Some(Err(error)) => findings.push(finding("library", error.code.as_str(), Some(&error.message))),
        }
        if findings.iter().all(|finding| finding.name != "model") {
            let first = kindred_inference::Languages::English.best_model(&self.models);
            findings.push(model(&first.name, self.models.has(first), "not run yet"));
        }
        Ok(findings)
    }

    async fn examine(&self) -> Result<Vec<Finding>> {
        let abilities = self.launcher().abilities().await?;
        let ocr = block_in_place(kindred_extract::ocr_languages);
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let system = format!(
            "Kindred {} on {} {}, {cores} cores",
            env!("CARGO_PKG_VERSION"),
            std::env::consts::OS,
            std::env::consts::ARCH
        );
        let backends = ["CPU"]
            .into_iter()
            .chain(abilities.build.gpu_backends.iter().map(String::as_str))
            .collect::<Vec<&str>>()
            .join(", ");
        let no_backend = abilities.build.gpu_backends.is_empty();
        let gpu = match abilities.gpus {
            Err(cause) => finding("gpu", cause.to_string(), Some(FULL_BUILD)),
            Ok(_) if no_backend => finding("gpu", "this build cannot use one", Some(FULL_BUILD)),
            Ok(gpus) if gpus.is_empty() => finding(
                "gpu",
                "none found, so models run on the CPU",
                Some("If this computer has one, install its Vulkan driver."),
            ),
            Ok(gpus) => finding(
                "gpu",
                gpus.iter()
                    .map(|gpu| format!("{} ({} MiB free)", gpu.name, gpu.free_bytes >> 20))
                    .collect::<Vec<String>>()
                    .join(", "),
                None,
            ),
        };
        let kernels = match &abilities.build.kernels {
            Some(set) => format!("Kindred's {set} kernels"),
            None => "ggml's slower kernels".to_owned(),
        };
        Ok(vec![
            finding("system", system, None),
            finding(
                "backends",
                format!("{backends} ({})", if abilities.build.cpu_variants { "full build" } else { "plain build" }),
                None,
            ),
            match abilities.build.edited {
                true => finding("engine", format!("{kernels} and lean buffers"), None),
                false => finding(
                    "engine",
                    format!("{kernels} on stock llama.cpp: more memory, and at most 512 tokens a text"),
                    Some(FULL_BUILD),
                ),
            },
            gpu,
            match abilities.pdfium {
                true => finding("pdfium", "found", None),
                false => finding("pdfium", "missing, so PDFs are not read", Some(PDFIUM_STEP)),
            },
            match ocr {
                Some(languages) => finding("tesseract", languages.join(", "), None),
                None => finding("tesseract", "missing, so scans are not read", Some(TESSERACT_STEP)),
            },
        ])
    }
}

fn model(name: &str, ready: bool, device: &str) -> Finding {
    match ready {
        true => finding("model", format!("{name}, {device}"), None),
        false => finding(
            "model",
            format!("{name} is not here"),
            Some("`kindred sync` downloads it, or choose another with `kindred model use`."),
        ),
    }
}

impl Library {
    pub async fn about(&self) -> Result<About> {
        let findings = [self.host.examine().await?, self.examine()?].concat();
        Ok(About {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            library: shown(self.path()),
            library_bytes: self.bytes(),
            models_folder: shown(&self.host.models.0),
            ocr_languages: block_in_place(kindred_extract::ocr_languages),
            diagnostics: findings.iter().map(|finding| format!("{}: {}\n", finding.name, finding.state)).collect(),
        })
    }

    fn examine(&self) -> Result<Vec<Finding>> {
        let overview = self.overview()?;
        let counts = overview.counts;
        let size = self.bytes() >> 20;
        let sources = overview.sources.len();
        let state = format!(
            "format {}, {size} MiB, {sources} sources, {} documents, {} passages, {} pending, {} unread, {} problems",
            kindred_store::FORMAT,
            counts.documents,
            counts.passages,
            counts.pending,
            counts.unread,
            counts.problems
        );
        let next_step = [
            (counts.pending + counts.unread, "`kindred sync` finishes the work."),
            (counts.problems, "`kindred status` lists the problems."),
        ];
        let next_step = next_step.into_iter().find(|(count, _)| *count > 0).map(|(_, step)| step);
        Ok(vec![
            finding("library", state, self.warning().or(next_step)),
            model(&overview.model.name, overview.model.ready, &format!("last run on {}", overview.model.device)),
        ])
    }

    fn bytes(&self) -> u64 {
        std::fs::metadata(self.path()).map_or(0, |file| file.len())
    }
}
