//! The commands that change what is indexed.

use std::path::{Path, PathBuf};

use anyhow::Result;
use kindred_library::types::{LeftOut, Remedy, Report};
use kindred_library::{Code, Sharing};

use super::Context;
use crate::output::{counted, plain, secret};

/// Waits for a run of indexing, and prints what it did.
pub async fn report(context: &Context, run: impl Future<Output = kindred_library::Result<Report>>) -> Result<()> {
    context.output.print(&context.with_progress(run).await?, describe)
}

pub fn describe(report: &Report) -> Vec<String> {
    let Report { indexed, unchanged, removed, problems, passages_embedded } = *report;
    let mut lines = vec![format!(
        "Indexed {}, {unchanged} unchanged, {removed} removed. Embedded {}.",
        counted(indexed, "file"),
        counted(passages_embedded, "passage")
    )];
    if problems > 0 {
        lines.push(format!("{}: see `kindred status`.", counted(problems, "problem")));
    }
    lines
}

pub async fn add(context: &Context, paths: &[PathBuf], model: Option<String>, local_only: bool) -> Result<()> {
    let library = context.open()?;
    report(context, async {
        if let Some(model) = model {
            library.start_with_model(&model).await?;
        }
        let sharing = if local_only { Sharing::LocalOnly } else { Sharing::Default };
        library.sync_paths(library.add_sources(paths, sharing)?).await
    })
    .await?;
    if !context.output.json {
        tell_of_left_out(&library.left_out()?);
    }
    Ok(())
}

/// Nobody expects these to be missing, as they do hidden files.
fn tell_of_left_out(rules: &[LeftOut]) {
    let count = |remedy: Remedy| rules.iter().filter(|rule| rule.remedy == Some(remedy)).map(|rule| rule.count).sum();
    let kinds = [(count(Remedy::Include), "secret"), (count(Remedy::AddTarget), "link")];
    let named =
        Vec::from_iter(kinds.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)));
    if !named.is_empty() {
        eprintln!("The library leaves out {}: see `kindred status`.", named.join(" and "));
    }
}

pub async fn include(context: &Context, paths: &[PathBuf]) -> Result<()> {
    let library = context.open()?;
    let included = paths.iter().map(|path| library.include_path(path)).collect::<kindred_library::Result<_>>()?;
    report(context, library.sync_paths(included)).await
}

pub async fn watch(context: &Context) -> Result<()> {
    let library = context.open()?;
    eprintln!("Following the sources of {}. Stop with Ctrl+C.", library.path().display());
    let mut told = Vec::new();
    let tell = library.publish_overviews(|overview| {
        let unwatched = overview
            .sources
            .iter()
            .filter_map(|source| Some(format!("{}: {}", source.path, source.unwatched.as_ref()?)));
        let offline = overview
            .sources
            .iter()
            .filter(|source| source.offline)
            .map(|source| format!("{} is offline.", source.path));
        let notes: Vec<String> =
            unwatched.chain(offline).chain(overview.activity.error.iter().map(|error| error.message.clone())).collect();
        notes.iter().filter(|note| !told.contains(*note)).for_each(|note| eprintln!("{}", plain(note)));
        told = notes;
    });
    let follow = async {
        let model =
            async { library.fetch_model().await.unwrap_or_else(|error| eprintln!("Indexing by words alone. {error}")) };
        tokio::join!(library.follow(), model, tell)
    };
    tokio::select! {
        _ = context.with_progress(follow) => {}
        stopped = tokio::signal::ctrl_c() => stopped?,
    }
    context.output.done("Stopped.".to_owned())
}

pub async fn relocate(context: &Context, from: &Path, to: &Path) -> Result<()> {
    let library = context.open()?;
    let moved = library.relocate_source(library.source_at(from)?, to)?;
    report(context, library.sync_paths(vec![moved])).await
}

pub async fn retry(context: &Context, paths: &[PathBuf]) -> Result<()> {
    let library = context.open()?;
    let problems = library.problems()?;
    // Retrying one of the first downloads it.
    let (in_cloud, others): (Vec<_>, Vec<_>) = problems.iter().partition(|problem| problem.code == Code::OnlineOnly);
    let mut files = Vec::new();
    if paths.is_empty() {
        files.extend(others.iter().filter_map(|problem| problem.file));
    }
    for path in paths {
        let folder = library.full_path(path)?;
        let inside = in_cloud.iter().filter(|problem| Path::new(&problem.path).starts_with(&folder));
        let inside = Vec::from_iter(inside.filter_map(|problem| problem.file));
        if inside.is_empty() { files.push(library.file_at(path)?) } else { files.extend(inside) }
    }
    library.retry(&files)?;
    report(context, library.sync()).await
}

pub async fn embed_all(context: &Context, paths: &[PathBuf]) -> Result<()> {
    let library = context.open()?;
    let files = paths.iter().map(|path| library.file_at(path)).collect::<kindred_library::Result<Vec<i64>>>()?;
    library.embed_all(&files)?;
    report(context, library.sync_paths(Vec::new())).await
}

pub async fn lock(context: &Context, paths: &[PathBuf]) -> Result<()> {
    let library = context.open()?;
    let files = paths.iter().map(|path| library.file_at(path)).collect::<kindred_library::Result<Vec<i64>>>()?;
    library.lock(&files)?;
    let paths = files.iter().map(|&file| library.path_of(file)).collect::<kindred_library::Result<_>>()?;
    report(context, library.sync_paths(paths)).await
}

pub async fn unlock(context: &Context, path: &Path) -> Result<()> {
    let library = context.open()?;
    let file = library.file_at(path)?;
    let password = secret("The text will be stored in the library, for you alone. The password will not.\nPassword: ")?;
    library.unlock(file, &password).await?;
    report(context, library.sync_paths(vec![library.path_of(file)?])).await
}
