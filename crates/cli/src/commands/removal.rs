//! `remove` and `exclude`, and what they say of the user's work.

use std::path::{Path, PathBuf};

use anyhow::Result;
use kindred_library::WorkChoice;
use kindred_library::types::{Report, UserWork};
use serde::Serialize;

use super::{Context, indexing};
use crate::output::{counted, line};

#[derive(Serialize)]
struct RemovalReport {
    #[serde(flatten)]
    report: Report,
    work_kept: UserWork,
    work_deleted: UserWork,
}

pub fn choice(with_my_work: bool) -> WorkChoice {
    if with_my_work { WorkChoice::Delete } else { WorkChoice::Keep }
}

pub fn remove(context: &Context, paths: &[PathBuf], choice: WorkChoice) -> Result<()> {
    let library = context.open()?;
    let mut sources = Vec::new();
    let mut former_sources = Vec::new();
    for path in paths {
        match library.source_at(path) {
            Ok(source) => sources.push(source),
            Err(_) if choice == WorkChoice::Delete && library.has_kept_work(path)? => former_sources.push(path),
            Err(error) => return Err(error.into()),
        }
    }
    let mut removal = library.remove_sources(&sources, choice)?;
    for path in former_sources {
        removal.work += library.delete_work_in(path)?;
    }
    let report = Report { removed: removal.files, ..Report::default() };
    print(context, report, vec![format!("Forgot {}.", counted(removal.files, "file"))], removal.work, choice)
}

pub async fn exclude(context: &Context, path: &Path, choice: WorkChoice) -> Result<()> {
    let library = context.open()?;
    let work = library.exclude_path(&library.full_path(path)?, choice)?;
    let report = context.with_progress(library.sync_paths(Vec::new())).await?;
    print(context, report, indexing::describe(&report), work, choice)
}

pub async fn set_patterns(context: &Context, path: &Path, patterns: &[String]) -> Result<()> {
    let library = context.open()?;
    let still_out = library.replace_patterns(library.source_at(&library.full_path(path)?)?, patterns)?;
    if !still_out.is_empty() {
        eprintln!(
            "These stay out: {}. Bring one back with `kindred exclude --undo PATH`.",
            line(&still_out.join(", "))
        );
    }
    indexing::report(context, library.sync_paths(Vec::new())).await
}

pub async fn undo_exclusion(context: &Context, path: &Path) -> Result<()> {
    let library = context.open()?;
    library.undo_exclusion(&library.full_path(path)?)?;
    indexing::report(context, library.sync_paths(Vec::new())).await
}

fn print(context: &Context, report: Report, mut lines: Vec<String>, work: UserWork, choice: WorkChoice) -> Result<()> {
    let kinds = [
        (work.quotes, "quote"),
        (work.notes, "note"),
        (work.corrections, "correction"),
        (work.decisions, "decided cell"),
    ];
    let counts = kinds.into_iter().filter(|(count, _)| *count > 0).map(|(count, kind)| counted(count, kind));
    let counts = Vec::from_iter(counts).join(", ");
    let mut answer = RemovalReport { report, work_kept: UserWork::default(), work_deleted: UserWork::default() };
    let said = match choice {
        WorkChoice::Keep => {
            answer.work_kept = work;
            format!(
                "Kept {counts}, for when the documents return. Run this again with --with-my-work to delete that too."
            )
        }
        WorkChoice::Delete => {
            answer.work_deleted = work;
            format!("Deleted {counts}.")
        }
    };
    if !work.is_empty() {
        lines.push(said);
    }
    context.output.print(&answer, |_| lines)
}
