//! The passages that may answer a cell's question, as the library stores them.

use std::ops::Range;

use kindred_store::{CellBasis, CellFindings, RowDocument, Snapshot};
use kindred_types::Result;
use serde::{Deserialize, Serialize};

use crate::lesson::Lesson;
use crate::scoring::ranked;

/// The ranges are bytes of the passage's text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// Its position in the document.
    pub passage: u32,
    /// Its place by words and meaning, from 0. One that the search did not give comes after all that it can give.
    pub search_rank: usize,
    /// The reranker's logit, or an estimate of it.
    pub relevance: f32,
    /// The answer model's margin over "no answer", if it has read the passage.
    pub margin: Option<f32>,
    pub answer: Option<Range<usize>>,
    /// It is chosen only for a candidate that is shown.
    pub sentence: Option<Range<usize>>,
    pub lesson: Lesson,
}

/// A candidate as a cell shows it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    pub passage: u32,
    pub confidence: f32,
    pub answer: Option<Range<usize>>,
    pub sentence: Option<Range<usize>>,
}

/// Best first.
pub fn suggestions(candidates: &[Candidate]) -> impl Iterator<Item = Suggestion> {
    ranked(candidates).into_iter().map(|(at, confidence)| {
        let Candidate { passage, answer, sentence, .. } = candidates[at].clone();
        Suggestion { passage, confidence, answer, sentence }
    })
}

pub fn findings(candidates: &[Candidate]) -> CellFindings {
    CellFindings {
        suggestion: serde_json::json!(suggestions(candidates).next()).to_string(),
        candidates: serde_json::to_string(candidates).expect("candidates are plain data"),
    }
}

/// `None` unless the cell was filled from the document as it is now.
pub fn stored(snapshot: &Snapshot, column: i64, row: &RowDocument) -> Result<Option<(CellBasis, Vec<Candidate>)>> {
    let cell = snapshot.cell_candidates(column, row.document)?.filter(|(basis, _)| basis.revision == row.revision);
    Ok(cell.and_then(|(basis, json)| Some((basis, serde_json::from_str(&json).ok()?))))
}
