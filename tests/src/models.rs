//! The real models that the tests use, and what their makers' own code gives for them.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::Kindred;
use crate::answers::text;
use crate::places::{downloaded_models, program, project_file};

pub const MINILM: &str = "all-MiniLM-L6-v2";
pub const GRANITE: &str = "granite-embedding-30m-english";
pub const GRANITE_MULTILINGUAL: &str = "granite-embedding-97m-multilingual-r2";
pub const E5: &str = "e5-small-v2";
pub const MULTILINGUAL: &str = "paraphrase-multilingual-MiniLM-L12-v2";
pub const CROSS_ENCODER: &str = "ms-marco-MiniLM-L6-v2";
pub const ETTIN: &str = "ettin-reranker-32m-v1";
pub const MULTILINGUAL_RERANKER: &str = "mmarco-mMiniLMv2-L12-H384-v1";
pub const ANSWER_MODEL: &str = "tinyroberta-squad2";
/// The values of `KINDRED_KERNELS` for this architecture.
const KERNELS: &[&str] = if cfg!(target_arch = "x86_64") {
    &["amx", "avx512-vnni", "avx-vnni", "avx2"]
} else {
    &["neon-i8mm", "neon-dotprod"]
};

/// The values of `KINDRED_KERNELS` that this CPU can run. The run says that the others were skipped.
pub fn runnable_kernels() -> Vec<&'static str> {
    let mut kindred = Kindred::without_model();
    let mut runnable = Vec::new();
    for &name in KERNELS {
        kindred.set_env("KINDRED_KERNELS", name);
        if kindred.run(&["doctor"]).stdout.contains(&format!("Kindred's {name} kernels")) {
            runnable.push(name);
        } else {
            say_skipped(&format!("this CPU or build lacks the {name} kernels"));
        }
    }
    assert!(!runnable.is_empty(), "no kernels were built for this CPU");
    runnable
}

fn say_skipped(reason: &str) {
    let thread = std::thread::current();
    // The harness hides what `eprintln!` writes in a test that passes.
    writeln!(std::io::stderr(), "SKIPPED {}: {reason}", thread.name().unwrap_or_default()).ok();
}

/// The GGUF of a model of the catalogue, which `kindred` downloads and imports the first time.
pub fn downloaded(name: &str) -> PathBuf {
    download(name).unwrap_or_else(|failure| panic!("{}", text(&failure["message"])))
}

/// `None` where the hub cannot be reached or does not give the model. The run then says that the test was skipped.
pub fn downloaded_or_skipped(name: &str) -> Option<PathBuf> {
    let failure = match download(name) {
        Ok(path) => return Some(path),
        Err(failure) => failure,
    };
    let message = text(&failure["message"]);
    assert!(["model-not-found", "no-network", "download-failed"].contains(&text(&failure["code"])), "{message}");
    say_skipped(message);
    None
}

fn download(name: &str) -> Result<PathBuf, Value> {
    let mut get = Command::new(program("kindred"));
    get.args(["--json", "model", "get", name]).env("KINDRED_MODELS", downloaded_models());
    let output = get.output().unwrap();
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    if output.status.success() { Ok(text(&answer["path"]).into()) } else { Err(answer["error"].clone()) }
}

/// The rows of `tests/reference/<model>.jsonl`.
pub fn reference(model: &str) -> Vec<Value> {
    let rows = std::fs::read_to_string(project_file(&format!("tests/reference/{model}.jsonl"))).unwrap();
    rows.lines().map(|row| serde_json::from_str(row).unwrap()).collect()
}

/// Copies the files of `tests/reference/<model>` into a folder of the test's, over any that are there.
pub fn copy_reference_model(kindred: &Kindred, model: &str, folder: impl AsRef<Path>) {
    for entry in std::fs::read_dir(project_file(&format!("tests/reference/{model}"))).unwrap().map(Result::unwrap) {
        let copy = folder.as_ref().join(entry.file_name());
        if entry.path().is_dir() {
            copy_reference_model(kindred, &format!("{model}/{}", entry.file_name().display()), copy);
        } else {
            kindred.write(kindred.path(copy), std::fs::read(entry.path()).unwrap());
        }
    }
}
