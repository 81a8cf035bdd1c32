//! Builds a large library from the words and vectors of a real collection, and checks its vector search.
//!
//! usage: kindred-scale COLLECTION WORK PASSAGES
//!
//! COLLECTION is in BEIR's layout. The library and its documents are kept in WORK/PASSAGES, and are built only once.

mod corpus;
mod recall;

use std::path::PathBuf;

use anyhow::{Result, bail};
use kindred_library::Host;

#[tokio::main]
async fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from));
    let [collection, work, passages] = &arguments[..] else { bail!("usage: kindred-scale COLLECTION WORK PASSAGES") };
    let mut host = Host::from_env(std::env::current_exe()?.with_file_name("kindred"))?;
    host.device = Some(kindred_library::types::Device::Cpu);

    let corpus = corpus::Corpus::new(&host, collection, work, passages.to_string_lossy().parse()?).await?;
    let library = corpus.library(&host).await?;
    let counts = library.overview()?.counts;
    let megabytes = std::fs::metadata(library.path())?.len() / 1_000_000;
    println!("\n{} passages in {} documents, {megabytes} MB", counts.passages, counts.documents);
    recall::measure(&library, &corpus).await
}
