//! Times search: whole in a running process, its vector side with its recall, and from a cold start.

use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use kindred_library::Library;
use kindred_library::types::{Filters, SearchRequest};
use kindred_store::{AnnIndex, Filter, Role, Store};
use kindred_types::TextId;

use crate::corpus::Corpus;

/// How many queries are timed, and checked against a comparison with every vector.
const QUERIES: usize = 200;
/// How many of them are also typed, and how far.
const TYPED_QUERIES: usize = 20;
const TYPED_LETTERS: usize = 30;
/// What has the longest postings of its kind. Only the first search for each is timed, since the answer is remembered.
const BROAD_QUERIES: [&str; 9] = [
    "\"of the\"",
    "1*",
    "s*",
    "pro*",
    "\"of the cell\"",
    "\"cells in\"",
    "cells NEAR/5 cancer",
    "the NEAR of NEAR in NEAR and NEAR to",
    "cancer (title:ab OR title:c OR title:1) -title:ef",
];

/// The median and the 95th percentile.
fn summary(mut milliseconds: Vec<f64>) -> (f64, f64) {
    milliseconds.sort_by(f64::total_cmp);
    (milliseconds[milliseconds.len() / 2], milliseconds[milliseconds.len() * 95 / 100])
}

fn since(started: Instant) -> f64 {
    started.elapsed().as_secs_f64() * 1e3
}

/// Of a process and its children, where the system is Linux.
fn resident_mib(process: &str) -> Option<u64> {
    let pages: u64 = std::fs::read_to_string(format!("/proc/{process}/statm")).ok()?.split(' ').nth(1)?.parse().ok()?;
    let threads = std::fs::read_dir(format!("/proc/{process}/task")).ok()?.flatten();
    let children: String =
        threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok()).collect();
    Some(pages / 256 + children.split_whitespace().filter_map(resident_mib).sum::<u64>())
}

pub async fn measure(library: &Library, corpus: &Corpus, program: &Path) -> Result<()> {
    // The system's file cache holds the library, as it does once the app has been in use.
    std::io::copy(&mut File::open(library.path())?, &mut std::io::sink())?;
    library.warm_up().await;
    let queries = || corpus.queries.iter().take(QUERIES);
    for (name, folders) in [("no filter", 0), ("a tenth", 1), ("a half", 5)] {
        let within = (0..folders).map(|number| corpus.folder(number).to_string_lossy().into_owned()).collect();
        let request = SearchRequest { filters: Filters { within, ..Filters::default() }, ..SearchRequest::default() };
        time(library, name, queries().map(|query| SearchRequest { query: query.clone(), ..request.clone() })).await?;
    }
    let keys = queries().take(TYPED_QUERIES).flat_map(|query| {
        let ends = query.char_indices().map(|(end, _)| end).skip(2).take(TYPED_LETTERS);
        ends.map(|end| SearchRequest { query: query[..end].to_owned(), typing: true, ..SearchRequest::default() })
    });
    time(library, "at each key", keys).await?;
    for query in BROAD_QUERIES {
        let started = Instant::now();
        let found = library.search(&SearchRequest { query: query.to_owned(), ..SearchRequest::default() }).await?;
        println!("  {query}: {:.0} ms, {} documents", since(started), found.word_matches.unwrap_or(0));
    }
    println!("  memory with the worker and this benchmark's own: {} MiB", resident_mib("self").unwrap_or(0));

    let cold = |query: &String| {
        let started = Instant::now();
        let run = Command::new(program)
            .args(["search", "--device", "cpu", "--library"])
            .arg(library.path())
            .args(["--", query])
            .output()?;
        ensure!(run.status.success(), "kindred search failed");
        Ok(since(started))
    };
    println!(
        "  kindred search from a cold start: {:.0} ms",
        summary(corpus.queries.iter().take(9).map(cold).collect::<Result<_>>()?).0
    );
    vector_side(library, corpus).await
}

async fn time(library: &Library, name: &str, requests: impl Iterator<Item = SearchRequest>) -> Result<()> {
    let mut times = Vec::new();
    for request in requests {
        let started = Instant::now();
        let found = library.search(&request).await?;
        times.push(since(started));
        let full = found.results.len() == 10 || request.typing;
        ensure!(found.notice.is_none() && full, "“{}” was not answered in full", request.query);
    }
    let (median, slow) = summary(times);
    println!("  hybrid search, {name}: {median:.0} ms, p95 {slow:.0} ms");
    Ok(())
}

async fn vector_side(library: &Library, corpus: &Corpus) -> Result<()> {
    let (_, embedder) = library.embedder().await?;
    let queries = embedder.embed(corpus.queries.iter().take(QUERIES).cloned().collect(), None).await?;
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
            let mut times = Vec::new();
            let mut agreed = 0;
            for (query, truth) in queries.iter().zip(truth) {
                let started = Instant::now();
                let found = snapshot.neighbours(&mut sketches, &model, query, 10, among)?;
                times.push(since(started));
                agreed += found.iter().filter(|neighbour| truth.contains(&neighbour.text)).count();
            }
            let recall = agreed as f64 / (10 * queries.len()) as f64;
            println!("  vector side, {name}: {:.1} ms, recall@10 {recall:.3}", summary(times).0);
        }
        Ok(())
    })
}
