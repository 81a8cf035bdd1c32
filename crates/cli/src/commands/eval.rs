//! `eval`: the scores of each mode on a judged collection.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use kindred_library::types::files::PrivateFolder;
use kindred_library::types::{Mode, Rerank, SearchRequest};
use kindred_library::{JudgedDocuments, JudgedPassages, Library, write_features};
use serde::Serialize;

use super::Context;

#[derive(Serialize)]
struct Table<Row> {
    #[serde(flatten)]
    chosen: Row,
    modes: BTreeMap<&'static str, Row>,
}

pub async fn run(
    context: &Context,
    collection: &Path,
    model: &str,
    chosen: (Mode, bool),
    keep: Option<PathBuf>,
    features: Option<PathBuf>,
) -> Result<()> {
    let scratch = PrivateFolder::new()?;
    let work = keep.as_deref().unwrap_or(scratch.path());
    let index = async |documents: &Path| {
        let path = work.join("library.db");
        let library = context.with_progress(Library::of_folder(&context.host, &path, documents, model)).await?;
        if chosen.1 {
            context.with_progress(library.fetch_reranker()).await?;
        }
        anyhow::Ok(library)
    };
    let asked = |request: SearchRequest, (mode, rerank): (Mode, bool)| SearchRequest {
        mode,
        rerank: if rerank { Rerank::On } else { Rerank::Off },
        ..request
    };
    if JudgedPassages::fits(collection) {
        let judged = JudgedPassages::load(collection)?;
        let library = index(&judged.documents).await?;
        if let Some(path) = features {
            let queries = judged.features(async |request| library.candidates(asked(request, chosen)).await).await?;
            return Ok(write_features(&path, &queries)?);
        }
        let score = async |mode, rerank| {
            judged.score(async |request| library.search(&asked(request, (mode, rerank))).await).await
        };
        let table = table(chosen, score).await?;
        context.output.print(&table, |table| describe(table, ["first", "shown"], |row| [row.first, row.shown]))
    } else {
        let judged = JudgedDocuments::load(collection, work)?;
        let library = index(&judged.documents).await?;
        if let Some(path) = features {
            let queries = judged.features(async |request| library.candidates(asked(request, chosen)).await).await?;
            return Ok(write_features(&path, &queries)?);
        }
        let score = async |mode, rerank| {
            judged.score(async |request| library.search(&asked(request, (mode, rerank))).await).await
        };
        let table = table(chosen, score).await?;
        context.output.print(&table, |table| describe(table, ["nDCG@10", "recall@100"], |row| [row.ndcg, row.recall]))
    }
}

async fn table<Row: Copy + Default>(
    (mode, rerank): (Mode, bool),
    score: impl AsyncFn(Mode, bool) -> kindred_library::Result<Row>,
) -> Result<Table<Row>> {
    let mut table = Table { chosen: Row::default(), modes: BTreeMap::new() };
    for each in [Mode::Words, Mode::Meaning, Mode::Hybrid] {
        let scores = score(each, false).await?;
        table.modes.insert(each.into(), scores);
        table.chosen = if each == mode { scores } else { table.chosen };
    }
    if rerank {
        table.chosen = score(mode, true).await?;
        table.modes.insert("reranked", table.chosen);
    }
    Ok(table)
}

fn describe<Row>(table: &Table<Row>, [left, right]: [&str; 2], cells: fn(&Row) -> [f64; 2]) -> Vec<String> {
    let rows = table.modes.iter().map(|(name, row)| (name, cells(row)));
    let rows = rows.map(|(name, [left, right])| format!("{name:<10}{left:>8.3}{right:>12.3}"));
    [format!("{:<10}{left:>8}{right:>12}", "")].into_iter().chain(rows).collect()
}
