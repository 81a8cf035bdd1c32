//! Tables of documents by questions. A cell is a quotation: Kindred suggests it, and the user decides.
//!
//! ```text
//! rows -> find each cell's candidates -> learn from the column -> read the best one -> show, with the user's decisions
//! ```
//!
//! The library holds the outcome of each step, so `filling` can take up any of them after a kill.

mod asking;
mod candidates;
mod cells;
mod decisions;
mod filling;
mod finder;
mod learning;
mod lesson;
mod likeness;
mod limits;
mod order;
mod rows;
mod scoring;
mod sheet;
mod showing;
mod tables;

pub use tables::Tables;
