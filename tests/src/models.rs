//! The real models that the tests use, and what their makers' own code gives for them.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::answers::text;
use crate::places::{downloaded_models, program, project_file};

pub const MINILM: &str = "all-MiniLM-L6-v2";
pub const GRANITE: &str = "granite-embedding-30m-english";
pub const GRANITE_MULTILINGUAL: &str = "granite-embedding-97m-multilingual-r2";
pub const E5: &str = "e5-small-v2";
pub const MULTILINGUAL: &str = "paraphrase-multilingual-MiniLM-L12-v2";
pub const CROSS_ENCODER: &str = "ms-marco-MiniLM-L6-v2";
/// The values of `KINDRED_KERNELS`. For one that this CPU lacks, its best runs.
pub const KERNELS: [&str; 6] = ["amx", "avx512-vnni", "avx-vnni", "avx2", "neon-i8mm", "neon-dotprod"];

/// The GGUF of a model of the catalogue, which `kindred` downloads and imports the first time.
pub fn downloaded(name: &str) -> PathBuf {
    let mut get = Command::new(program("kindred"));
    let output =
        get.args(["--json", "model", "get", name]).env("KINDRED_MODELS", downloaded_models()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    text(&serde_json::from_slice::<Value>(&output.stdout).unwrap()["path"]).into()
}

/// The rows of `tests/reference/<model>.jsonl`.
pub fn reference(model: &str) -> Vec<Value> {
    let rows = std::fs::read_to_string(project_file(&format!("tests/reference/{model}.jsonl"))).unwrap();
    rows.lines().map(|row| serde_json::from_str(row).unwrap()).collect()
}
