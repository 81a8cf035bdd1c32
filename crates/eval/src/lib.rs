//! Scores search on judged collections. The caller indexes a collection's documents, and passes the search to score.

mod documents;
mod features;
mod input;
mod passages;

pub use documents::{DocumentScores, JudgedDocuments};
pub use features::{CANDIDATES, JudgedQuery, write_features};
pub use passages::{JudgedPassages, PassageScores};
