//! `status`: what is searched, and why the rest is not.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use console::style;
use indicatif::{DecimalBytes, HumanDuration};
use kindred_library::Code;
use kindred_library::types::{LeftOut, ModelOffer, ProblemGroup, Remedy, Status, Unlocked, WordsOnly};
use serde::Serialize;

use super::Context;
use crate::output::{counted, line, origin, plain};

/// How many files of each cause people are shown.
const EXAMPLES: usize = 10;

#[derive(Serialize)]
struct Listing {
    #[serde(flatten)]
    status: Status,
    rules: Vec<LeftOut>,
}

pub fn library(context: &Context) -> Result<()> {
    let library = context.open()?;
    let unsearched = (!context.output.json).then(|| library.unsearched()).transpose()?;
    let status = library.status()?;
    if !context.output.json
        && let Some(offer) = &status.offer
    {
        // People are told once. A library that cannot be written tells them again.
        library.decline_offer(&offer.name).ok();
    }
    context.output.print(&Listing { status, rules: library.left_out()? }, |Listing { status, rules }| {
        let mut lines = summary(status);
        for unsearched in unsearched.iter().filter(|all| !all.groups.is_empty()) {
            lines.push(style("\nNot searched, or not wholly").bold().to_string());
            lines.extend(unsearched.groups.iter().flat_map(group));
        }
        lines.extend(words_only(&status.words_only));
        lines.extend(unlocked(&status.unlocked));
        if !rules.is_empty() {
            lines.push(format!("\n{} (`kindred status PATH` tells of one file)", style("Left out").bold()));
            lines.extend(rules.iter().flat_map(left_out));
        }
        lines
    })
}

fn summary(status: &Status) -> Vec<String> {
    let counts = status.counts;
    let state =
        if status.model_ready { format!("on {}", status.device) } else { "not downloaded, or missing".to_owned() };
    let mut lines = vec![
        format!("Library  {}", line(&status.library)),
        format!("Holds    {}, {}", counted(counts.documents, "document"), counted(counts.passages, "passage")),
        format!("Model    {}, {state}", line(&status.model)),
    ];
    let switching = status.switching_to.iter().map(|name| format!("Switching to {name}."));
    lines.extend(switching.chain(status.device_fallback.clone()).map(|note| format!("         {}", line(&note))));
    lines.extend(status.offer.iter().flat_map(offer));
    lines.extend((counts.unread + counts.pending > 0).then(|| {
        format!("To do    read {}, embed {}", counted(counts.unread, "file"), counted(counts.pending, "passage"))
    }));
    lines.extend(status.remotes.iter().flat_map(|remote| super::remotes::describe(remote, "Server   ")));
    for source in &status.sources {
        lines.push(format!(
            "Source   {} ({}{}{})",
            line(&source.path),
            counted(source.documents, "document"),
            if source.offline { ", offline" } else { "" },
            if source.local_only { ", never leaves this computer" } else { "" }
        ));
    }
    lines
}

fn offer(offer: &ModelOffer) -> [String; 2] {
    let download = (offer.bytes > 0).then(|| format!("downloads {}", DecimalBytes(offer.bytes)));
    let time = offer.seconds.map(|seconds| format!("takes about {}", HumanDuration(Duration::from_secs(seconds))));
    let costs: Vec<String> = download.into_iter().chain(time).chain(["keeps search working".to_owned()]).collect();
    [
        format!("Better   {}. {}", offer.name, line(&offer.reason)),
        format!("         `kindred model use {}` {}.", offer.name, costs.join(", ")),
    ]
}

fn words_only(files: &[WordsOnly]) -> Vec<String> {
    let heading = format!("\n{} (`kindred embed-all PATH` embeds the rest)", style("Found by words only").bold());
    let listed = files
        .iter()
        .take(EXAMPLES)
        .map(|file| format!("  {} of {} in {}", file.passages, counted(file.total, "passage"), line(&file.path)));
    let more =
        (files.len() > EXAMPLES).then(|| format!("  and in {} more, which --json lists", files.len() - EXAMPLES));
    (!files.is_empty()).then_some(heading).into_iter().chain(listed).chain(more).collect()
}

fn unlocked(files: &[Unlocked]) -> Vec<String> {
    let heading = format!("\n{} (`kindred lock PATH` forgets the text)", style("Unlocked, and private").bold());
    let listed = files.iter().map(|file| format!("  {}", line(&file.path)));
    (!files.is_empty()).then_some(heading).into_iter().chain(listed).collect()
}

/// Only the entries that the user may want to bring in are named.
fn left_out(rule: &LeftOut) -> Vec<String> {
    let heading = format!("  {:>6}  {}", rule.count, line(&rule.rule));
    let mut lines = match rule.remedy {
        None => return vec![heading],
        Some(Remedy::Include) => vec![format!("{heading} (`kindred include PATH` brings one in)")],
        Some(Remedy::AddTarget) => vec![format!("{heading} (`kindred add PATH` adds what one leads to)")],
    };
    for entry in rule.entries.iter().take(EXAMPLES) {
        let note = match &entry.target {
            Some(target) => format!(" -> {}", line(target)),
            None if entry.in_part => " (the rest of it is searched)".to_owned(),
            None => String::new(),
        };
        lines.push(format!("            {}{note}", origin(&entry.path, entry.member.as_deref())));
    }
    if rule.count > EXAMPLES as u64 {
        lines.push(format!("            and {} more, of which --json lists the first", rule.count - EXAMPLES as u64));
    }
    lines
}

fn group(group: &ProblemGroup) -> Vec<String> {
    if let Some(file_type) = &group.file_type {
        let kind =
            if file_type.is_empty() { "with no extension".to_owned() } else { format!("of type .{}", line(file_type)) };
        return vec![format!("  {}: {} {kind}", group.code, counted(group.count, "file"))];
    }
    let hint = if group.code == Code::Password { " (`kindred unlock PATH`)" } else { "" };
    let mut lines = vec![format!("  {}: {}{hint}", group.code, counted(group.count, "file"))];
    for problem in group.problems.iter().take(EXAMPLES) {
        let origin = origin(&problem.path, problem.member.as_deref());
        lines.push(format!("    {origin}\n      {}", style(line(&problem.message)).dim()));
    }
    if group.count > EXAMPLES as u64 {
        lines.push(format!("    and {} more, which --json lists", group.count - EXAMPLES as u64));
    }
    lines
}

pub fn path(context: &Context, path: &Path) -> Result<()> {
    context.output.print(&context.open()?.path_status(path)?, |status| {
        vec![format!("{}: {}", line(&status.path), plain(&status.message))]
    })
}
