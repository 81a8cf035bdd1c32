//! `eval`: the scores of each mode on a judged collection.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use kindred_library::types::Mode;
use kindred_library::{Evaluation, Host, Scores};
use serde::Serialize;

use super::Context;

#[derive(Serialize)]
struct Table {
    #[serde(flatten)]
    chosen: Scores,
    modes: BTreeMap<&'static str, Scores>,
}

pub async fn run(
    context: &Context,
    collection: &Path,
    model: &str,
    (mode, rerank): (Mode, bool),
    keep: Option<PathBuf>,
) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let work = keep.as_deref().unwrap_or(scratch.path());
    let evaluation = context.with_progress(Evaluation::index(&context.host, collection, work, model)).await?;
    let mut table = Table { chosen: Scores::default(), modes: BTreeMap::new() };
    for (name, each) in [("words", Mode::Words), ("meaning", Mode::Meaning), ("hybrid", Mode::Hybrid)] {
        let scores = evaluation.score(each, false).await?;
        table.modes.insert(name, scores);
        table.chosen = if each == mode { scores } else { table.chosen };
    }
    if rerank {
        context.with_progress(context.host.get_model(Host::default_reranker())).await?;
        table.chosen = evaluation.score(mode, true).await?;
        table.modes.insert("reranked", table.chosen);
    }
    context.output.print(&table, |table| {
        let rows =
            table.modes.iter().map(|(name, scores)| format!("{name:<10}{:>8.3}{:>12.3}", scores.ndcg, scores.recall));
        [format!("{:<10}{:>8}{:>12}", "", "nDCG@10", "recall@100")].into_iter().chain(rows).collect()
    })
}
