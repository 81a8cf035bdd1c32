//! `similar`, `duplicates` and `compare`.

use std::path::Path;

use anyhow::Result;
use console::{Style, style};
use kindred_library::types::files::IfExists;
use kindred_library::types::{Change, ComparisonFormat, DuplicateGroup, Pair, Span, Subject};
use kindred_library::{Code, Error, Host};

use super::{Context, search};
use crate::args::SearchFlags;
use crate::output::{line, origin, plain};

fn file(path: &Path) -> Subject {
    Subject::File { path: path.to_owned() }
}

pub async fn similar(context: &Context, path: &Path, flags: &SearchFlags) -> Result<()> {
    let library = context.open()?;
    let similar = async || library.similar(&file(path), flags.request(), None).await;
    let results = search::with_reranker(context, &library, flags, similar).await?;
    context.output.print(&results, |results| search::describe(results, flags))
}

pub async fn duplicates(context: &Context) -> Result<()> {
    let describe = |group: &DuplicateGroup| {
        let files = group.files.iter().map(|file| {
            let newest = if file.newest && !group.identical { "  (newest)" } else { "" };
            format!("  {}{newest}", origin(&file.path, file.member.as_deref()))
        });
        let heading = match group {
            DuplicateGroup { identical: true, .. } => "Identical",
            DuplicateGroup { alike: true, .. } => "Alike, with other names, places or amounts",
            _ => "Versions",
        };
        [style(heading).bold().to_string()].into_iter().chain(files).collect::<Vec<String>>()
    };
    let library = context.open()?;
    let duplicates = context.with_progress(async { library.duplicates() }).await?;
    context.output.print(&duplicates, |all| match &all.groups[..] {
        [] => vec!["There are no duplicates.".to_owned()],
        groups => groups.iter().flat_map(describe).collect(),
    })
}

fn format_of(export: &Path) -> Result<ComparisonFormat, Error> {
    match export.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("html" | "htm") => Ok(ComparisonFormat::Html),
        Some("docx") => Ok(ComparisonFormat::Docx),
        _ => Err(Error::new(Code::Usage, "The name after --export must end in .html or .docx.")),
    }
}

pub async fn compare(context: &Context, a: &Path, b: &Path, export: Option<&Path>, force: bool) -> Result<()> {
    let if_exists = if force { IfExists::Replace } else { IfExists::Refuse };
    let export = export.zip(export.map(format_of).transpose()?);
    let library = context.open()?;
    if library.model_name()? == Host::default_model() {
        // Without it the comparison goes by words alone, and says so.
        context.with_progress(context.host.get_model(Host::default_model())).await.ok();
    }
    let comparison = match export {
        Some((to, format)) => library.export_comparison(&file(a), &file(b), format, to, if_exists).await?,
        None => library.compare(&file(a), &file(b)).await?,
    };
    context.output.print(&comparison, |comparison| {
        let count = |change: Change| comparison.pairs.iter().filter(|pair| pair.change == change).count();
        let [same, edited, added, removed] = [Change::Same, Change::Edited, Change::Added, Change::Removed].map(count);
        let summary = format!("Paragraphs: {same} the same, {edited} edited, {added} added, {removed} removed.");
        comparison
            .pairs
            .iter()
            .flat_map(describe_pair)
            .chain([summary])
            .chain(comparison.notice.as_deref().map(plain))
            .collect()
    })
}

fn describe_pair(pair: &Pair) -> Vec<String> {
    let side = |sign: char, colour: Style, text: &Option<String>, spans: &[Span]| {
        let marked = spans.iter().map(|span| {
            if span.word { colour.apply_to(line(&span.text)).reverse().to_string() } else { line(&span.text) }
        });
        text.as_ref().map(|text| {
            format!("{} {}", colour.apply_to(sign), if spans.is_empty() { line(text) } else { marked.collect() })
        })
    };
    let lines = match pair.change {
        Change::Same if pair.moved => vec![side('~', Style::new().cyan(), &pair.b, &[])],
        Change::Same => return Vec::new(),
        _ => vec![
            side('-', Style::new().red(), &pair.a, &pair.a_spans),
            side('+', Style::new().green(), &pair.b, &pair.b_spans),
        ],
    };
    lines.into_iter().flatten().chain([String::new()]).collect()
}
