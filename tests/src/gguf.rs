//! The two tiny Qwen3 models in `tests/reference`, and ways to spoil them.

use std::io::Read;

use crate::places::project_file;

pub const QWEN3_EMBEDDER: &str = "tiny-qwen3-embedding";
pub const QWEN3_RERANKER: &str = "tiny-qwen3-reranker";

pub fn unpacked(name: &str) -> Vec<u8> {
    let packed = std::fs::File::open(project_file(&format!("tests/reference/{name}.gguf.gz"))).unwrap();
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(packed).read_to_end(&mut bytes).unwrap();
    bytes
}

/// Hides a key or a tensor, by giving it another name of the same length.
pub fn without(mut model: Vec<u8>, name: &str) -> Vec<u8> {
    let at = model.windows(name.len()).position(|window| window == name.as_bytes()).expect("the model has that name");
    model[at] = b'x';
    model
}

/// Overwrites the last weights of the file with bytes that are NaN in every float format.
pub fn with_nan_weights(mut model: Vec<u8>) -> Vec<u8> {
    let end = model.len();
    model[end - 4096..].fill(0xFF);
    model
}
