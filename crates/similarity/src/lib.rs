//! Documents as queries: similar ones, a comparison, duplicates, and the map.

mod boilerplate;
mod compare;
mod duplicates;
mod labels;
mod landmarks;
mod layout;
mod map;
mod minhash;
mod pairing;
mod paragraphs;
mod progress;
mod redline;
mod similar;
mod subject;
mod templates;

use kindred_inference::LibraryModels;
use kindred_store::Database;
use kindred_types::{Reporter, Result};
use kindred_worker::Launcher;
pub use redline::{Revised, Revision, redline};

/// What the operations of this crate work with.
pub struct Similarity {
    pub database: Database,
    pub models: LibraryModels,
    /// Reads a file that the library does not have.
    pub launcher: Launcher,
    pub reporter: Reporter,
}

/// Up to `most` of the numbers below `count`, evenly spread.
fn spread(count: usize, most: usize) -> impl Iterator<Item = usize> {
    let taken = count.min(most);
    (0..taken).map(move |step| step * count / taken)
}

/// Runs `work` on stretches of `items`, on all cores, and returns the results in the items' order.
fn on_all_cores<Item: Sync, Out: Send>(
    items: &[Item],
    work: impl Fn(&[Item]) -> Result<Vec<Out>> + Sync,
) -> Result<Vec<Out>> {
    use rayon::prelude::*;
    Ok(items.par_chunks(256).map(&work).collect::<Result<Vec<Vec<Out>>>>()?.into_iter().flatten().collect())
}
