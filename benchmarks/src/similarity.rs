//! Times duplicates, the map and compare.

use std::time::Instant;

use anyhow::Result;
use kindred_library::types::{Change, Subject};
use kindred_library::{Host, Library, Sharing};

use crate::corpus::Corpus;

/// About a hundred pages.
const CONTRACT_PARAGRAPHS: u64 = 700;

pub fn measure(library: &Library) -> Result<()> {
    let started = Instant::now();
    let groups = library.duplicates()?.groups.len();
    println!("  duplicates: {groups} groups in {:.1?}", started.elapsed());
    for (name, afresh) in [("laid out", true), ("kept", false)] {
        let started = Instant::now();
        let points = library.map(afresh)?.points.len();
        println!("  map, {name}: {points} points in {:.1?}", started.elapsed());
    }
    Ok(())
}

/// The second contract has a word changed in one paragraph of ten, and one of twenty replaced.
pub async fn compare(host: &Host, corpus: &Corpus) -> Result<()> {
    let revised = |number: u64| match number % 20 {
        0 => corpus.passage(number + CONTRACT_PARAGRAPHS),
        5 | 15 => corpus.passage(number).replacen(' ', " not ", 1),
        _ => corpus.passage(number),
    };
    let paths = ["first.txt", "second.txt"].map(|name| corpus.work.join(name));
    std::fs::write(
        &paths[0],
        (0..CONTRACT_PARAGRAPHS).map(|number| corpus.passage(number) + "\n\n").collect::<String>(),
    )?;
    std::fs::write(&paths[1], (0..CONTRACT_PARAGRAPHS).map(|number| revised(number) + "\n\n").collect::<String>())?;
    let library = Library::open(host, &corpus.work.join("contracts.db"))?;
    library.sync_paths(library.add_sources(&paths, Sharing::Default)?).await?;

    let [a, b] = paths.map(|path| Subject::File { path });
    let started = Instant::now();
    let changes = library.compare(&a, &b).await?.pairs.iter().filter(|pair| pair.change != Change::Same).count();
    println!("\ncompare, {CONTRACT_PARAGRAPHS} paragraphs: {changes} changes in {:.1?}", started.elapsed());
    Ok(())
}
