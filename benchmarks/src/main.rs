//! Times Kindred on libraries of growing size, which are made from the words and vectors of a real collection.
//!
//! usage: kindred-scale [--search] COLLECTION WORK [PASSAGES...]
//!
//! COLLECTION is in BEIR's layout. WORK keeps what is built, so a second run at the largest size only measures.
//! `--search` leaves out duplicates, the map and compare.

mod corpus;
mod search;
mod similarity;

use std::path::PathBuf;

use anyhow::{Context, Result};
use kindred_library::Host;

#[tokio::main]
async fn main() -> Result<()> {
    let all = std::env::args_os().all(|arg| arg != "--search");
    let mut args = std::env::args_os().skip(1).filter(|arg| arg != "--search").map(PathBuf::from);
    let (collection, work) =
        args.next().zip(args.next()).context("usage: kindred-scale [--search] COLLECTION WORK [PASSAGES...]")?;
    let sizes = args.map(|size| size.to_string_lossy().parse()).collect::<Result<Vec<u64>, _>>()?;
    let program = std::env::current_exe()?.with_file_name("kindred");
    let mut host = Host::from_env(program.clone())?;
    host.device = Some(kindred_library::types::Device::Cpu);

    let corpus = corpus::Corpus::new(&host, &collection, &work).await?;
    for size in if sizes.is_empty() { vec![10_000, 100_000, 1_000_000] } else { sizes } {
        let library = corpus.grow_to(&host, size).await?;
        let counts = library.overview()?.counts;
        let megabytes = std::fs::metadata(library.path())?.len() / 1_000_000;
        println!("\n{} passages in {} documents, {megabytes} MB", counts.passages, counts.documents);
        search::measure(&library, &corpus, &program).await?;
        if all {
            similarity::measure(&library)?;
        }
    }
    if all { similarity::compare(&host, &corpus).await } else { Ok(()) }
}
