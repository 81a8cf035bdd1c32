//! `eval`: the scores of each mode on a judged collection.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use kindred_library::types::Mode;
use kindred_library::types::files::PrivateFolder;
use kindred_library::{Evaluation, Host, PassageEvaluation};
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
) -> Result<()> {
    let scratch = PrivateFolder::new()?;
    let (host, work) = (&context.host, keep.as_deref().unwrap_or(scratch.path()));
    if PassageEvaluation::fits(collection) {
        let evaluation = context.with_progress(PassageEvaluation::index(host, collection, work, model)).await?;
        let table = table(context, chosen, async |mode, rerank| evaluation.score(mode, rerank).await).await?;
        context.output.print(&table, |table| describe(table, ["first", "shown"], |row| [row.first, row.shown]))
    } else {
        let evaluation = context.with_progress(Evaluation::index(host, collection, work, model)).await?;
        let table = table(context, chosen, async |mode, rerank| evaluation.score(mode, rerank).await).await?;
        context.output.print(&table, |table| describe(table, ["nDCG@10", "recall@100"], |row| [row.ndcg, row.recall]))
    }
}

async fn table<Row: Copy + Default>(
    context: &Context,
    (mode, rerank): (Mode, bool),
    score: impl AsyncFn(Mode, bool) -> kindred_library::Result<Row>,
) -> Result<Table<Row>> {
    let mut table = Table { chosen: Row::default(), modes: BTreeMap::new() };
    for (name, each) in [("words", Mode::Words), ("meaning", Mode::Meaning), ("hybrid", Mode::Hybrid)] {
        let scores = score(each, false).await?;
        table.modes.insert(name, scores);
        table.chosen = if each == mode { scores } else { table.chosen };
    }
    if rerank {
        context.with_progress(context.host.get_model(Host::default_reranker())).await?;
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
