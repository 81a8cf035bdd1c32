//! Scores search on judged collections. The caller indexes a collection's documents, and passes the search to score.

mod documents;
mod input;
mod passages;

pub use documents::{DocumentScores, JudgedDocuments};
pub use passages::{JudgedPassages, PassageScores};
