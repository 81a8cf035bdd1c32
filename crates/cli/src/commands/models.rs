//! `model`: list, get, use, cancel and remove.

use std::time::Duration;

use anyhow::Result;
use console::style;
use indicatif::{DecimalBytes, HumanCount, HumanDuration};
use kindred_library::types::{ModelChoice, ModelTask};
use serde_json::json;

use super::{Context, indexing};
use crate::args::ModelCommand;
use crate::output::line;

pub async fn run(context: &Context, command: ModelCommand) -> Result<()> {
    match command {
        ModelCommand::List => {
            let models = context.open()?.model_choices().await?;
            context.output.print(&json!({ "models": models }), |_| models.iter().flat_map(describe).collect())
        }
        ModelCommand::Get { model } => {
            let path = context.with_progress(context.host.get_model(&model)).await?.to_string_lossy().into_owned();
            context.output.print(&json!({ "path": path }), |_| vec![line(&path)])
        }
        ModelCommand::Use { model, profile } => {
            let library = context.open()?;
            indexing::report(context, async {
                library.use_model(&model, &profile.into()).await?;
                library.sync_paths(Vec::new()).await
            })
            .await
        }
        ModelCommand::Cancel => {
            let library = context.open()?;
            library.cancel_switch()?;
            context.output.done(format!("The library keeps {}.", library.overview()?.model.name))
        }
        ModelCommand::Remove { model } => {
            context.open()?.remove_model(&model)?;
            context.output.done(format!("Deleted {model}."))
        }
    }
}

fn describe(model: &ModelChoice) -> Vec<String> {
    let states = [
        (model.in_use, "in use"),
        (model.installed, "downloaded"),
        (model.reranker, "reranker"),
        (model.task == ModelTask::Answering, "answer model"),
    ];
    let states: Vec<&str> = states.into_iter().filter(|(holds, _)| *holds).map(|(_, state)| state).collect();
    let time = model
        .estimated_seconds
        .map(|seconds| format!(" · about {} for this library", HumanDuration(Duration::from_secs(seconds))));
    let mut lines = vec![
        format!("{}  {}", style(line(&model.name)).bold(), style(states.join(", ")).green()),
        format!("  {}", model.summary),
        format!(
            "  {} · {} · {}{}",
            DecimalBytes(model.bytes),
            model.languages,
            model.licence,
            time.unwrap_or_default()
        ),
    ];
    let speed = model.tokens_per_second.map(|speed| format!("{} tokens a second here.", HumanCount(speed.into())));
    lines.extend(speed.iter().chain(&model.note).map(|said| format!("  {}", line(said))));
    lines.extend(model.suggestion.iter().map(|why| format!("  {} {why}", style("Suggested:").yellow())));
    lines.push(String::new());
    lines
}
