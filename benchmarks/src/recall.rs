//! Holds the vector search against a comparison with every vector.

use std::time::Instant;

use anyhow::{Context, Result};
use kindred_library::Library;
use kindred_store::{AnnIndex, Filter, Role, Store};
use kindred_types::TextId;

use crate::corpus::Corpus;

/// The collection's last queries are asked.
const QUERIES: usize = 100;

pub async fn measure(library: &Library, corpus: &Corpus) -> Result<()> {
    let (_, embedder) = library.embedder().await?;
    let queries = embedder.embed(corpus.queries.iter().rev().take(QUERIES).cloned().collect(), None).await?;
    Store::open(library.path())?.read(|snapshot| {
        let model = snapshot.model(Role::Current)?.context("the library has no model")?;
        let mut sketches = AnnIndex::default();
        let texts_in = |filter: Filter| {
            let texts = snapshot.documents_in(&filter)?.into_iter().map(|document| snapshot.texts_of(document));
            let mut texts = texts.collect::<Result<Vec<Vec<TextId>>, _>>()?.concat();
            texts.sort_unstable();
            anyhow::Ok(texts)
        };
        let all = texts_in(Filter::default())?;
        let tenth = texts_in(Filter { within: vec![vec![corpus.folder(0)]], ..Filter::default() })?;
        let queries = Vec::from_iter(queries.iter().map(|query| query.vectors[0].clone()));
        let truth = corpus.truly_nearest(snapshot, &queries, &[&all, &tenth])?;
        snapshot.neighbours(&mut sketches, &model, &queries[0], 10, None)?;
        for ((name, among), truth) in [("no filter", None), ("a tenth", Some(&tenth[..]))].into_iter().zip(truth) {
            let started = Instant::now();
            let mut agreed = 0;
            for (query, truth) in queries.iter().zip(truth) {
                let found = snapshot.neighbours(&mut sketches, &model, query, 10, among)?;
                agreed += found.iter().filter(|neighbour| truth.contains(&neighbour.text)).count();
            }
            let recall = agreed as f64 / (10 * queries.len()) as f64;
            let mean = started.elapsed() / queries.len() as u32;
            println!("  vector search, {name}: {mean:.1?}, recall@10 {recall:.3}");
        }
        Ok(())
    })
}
