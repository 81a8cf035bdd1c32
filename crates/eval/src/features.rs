//! Writes the features of each query's best passages with their judgements, for `scripts/fit-ranking`.

use std::io::Write;
use std::path::Path;

use kindred_search::RankedPassage;
use kindred_types::files::{Access, IfExists, write_whole};
use kindred_types::{Error, Features, Result};
use serde::Serialize;

/// How many passages of each query are written.
pub const CANDIDATES: usize = 100;

/// One line of the file.
#[derive(Serialize)]
pub struct JudgedQuery {
    pub query: String,
    /// Where documents are judged and not passages: the gain of every relevant one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gains: Option<Vec<f64>>,
    pub candidates: Vec<Candidate>,
}

#[derive(Serialize)]
pub struct Candidate {
    document: i64,
    passage: u32,
    gain: f64,
    tier: usize,
    features: Features,
}

impl Candidate {
    pub(crate) fn new(passage: &RankedPassage, gain: f64) -> Self {
        Self {
            document: passage.id.document().0,
            passage: passage.id.index(),
            gain,
            tier: passage.tier,
            features: passage.features,
        }
    }
}

pub fn write_features(path: &Path, queries: &[JudgedQuery]) -> Result<()> {
    let mut lines = Vec::new();
    for query in queries {
        writeln!(lines, "{}", serde_json::json!(query)).map_err(Error::io(path))?;
    }
    write_whole(path, IfExists::Replace, Access::Usual, |draft| std::fs::write(draft, lines)).map_err(Error::io(path))
}
