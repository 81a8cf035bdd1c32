//! Runs a command.

mod bench;
mod details;
mod eval;
mod export;
mod indexing;
mod installation;
mod lines;
mod mcp;
mod models;
mod read;
mod remotes;
mod removal;
mod search;
mod serve;
mod settings;
mod similarity;
mod status;
mod tables;
mod upkeep;

use std::path::PathBuf;

use anyhow::Result;
use kindred_library::{Host, Library};

use crate::args::Command;
use crate::output::Output;
use crate::progress;

pub struct Context {
    host: Host,
    library: PathBuf,
    output: Output,
}

impl Context {
    pub fn new(host: Host, library: Option<PathBuf>, output: Output) -> Self {
        Self { host, library: library.or_else(Library::path_from_env).unwrap_or_else(Library::default_path), output }
    }

    fn open(&self) -> kindred_library::Result<Library> {
        let library = Library::open(&self.host, &self.library)?;
        if let Some(warning) = library.warning() {
            eprintln!("kindred: warning: {warning}");
        }
        Ok(library)
    }

    async fn with_progress<T>(&self, work: impl Future<Output = T>) -> T {
        progress::shown(&self.host, work).await
    }
}

pub async fn run(command: Command, context: &Context) -> Result<()> {
    match command {
        Command::Add { paths, model, local_only } => indexing::add(context, &paths, model, local_only).await,
        Command::Sync => indexing::report(context, context.open()?.sync()).await,
        Command::Watch => indexing::watch(context).await,
        Command::Remove { paths, with_my_work } => removal::remove(context, &paths, removal::choice(with_my_work)),
        Command::Relocate { from, to } => indexing::relocate(context, &from, &to).await,
        Command::Exclude { path, patterns: Some(patterns), .. } => {
            removal::set_patterns(context, &path, &patterns).await
        }
        Command::Exclude { path, undo: true, .. } => removal::undo_exclusion(context, &path).await,
        Command::Exclude { path, with_my_work, .. } => {
            removal::exclude(context, &path, removal::choice(with_my_work)).await
        }
        Command::Correct { path, member, title, author, date, tag, venue, doi, undo } => {
            let correction = kindred_library::types::Correction { title, authors: author, date, tags: tag, venue, doi };
            details::correct(context, &path, member.as_deref(), (!undo).then_some(correction))
        }
        Command::Include { paths } => indexing::include(context, &paths).await,
        Command::Retry { paths } => indexing::retry(context, &paths).await,
        Command::EmbedAll { paths } => indexing::embed_all(context, &paths).await,
        Command::Unlock { path } => indexing::unlock(context, &path).await,
        Command::Lock { paths } => indexing::lock(context, &paths).await,
        Command::Search { query, flags } => search::search(context, query.join(" "), &flags).await,
        Command::Read { path, password } => read::run(context, path, password).await,
        Command::Status { path: None } => status::library(context),
        Command::Status { path: Some(path) } => status::path(context, &path),
        Command::Check => upkeep::check(context),
        Command::Backup { file } => upkeep::backup(context, &file),
        Command::Rebuild => upkeep::rebuild(context).await,
        Command::Settings { changes } => settings::run(context, &changes),
        Command::Model(command) => models::run(context, command).await,
        Command::Remote(command) => remotes::run(context, command).await,
        Command::LocalOnly { paths, undo } => remotes::local_only(context, &paths, !undo),
        Command::Embed { model, purpose, jsonl, profile } => {
            lines::embed(context, &model, purpose, jsonl, &profile.into()).await
        }
        Command::Rerank { query, model, jsonl } => lines::rerank(context, &query, &model, jsonl).await,
        Command::Bench { model } => bench::run(context, model).await,
        Command::Eval { folder, model, mode, rerank, keep, features } => {
            eval::run(context, &folder, &model, (mode, rerank), keep, features).await
        }
        Command::Similar { path, flags } => similarity::similar(context, &path, &flags).await,
        Command::Table(command) => tables::run(context, command).await,
        Command::Duplicates => similarity::duplicates(context).await,
        Command::Compare { a, b, export, force } => {
            similarity::compare(context, &a, &b, export.as_deref(), force).await
        }
        Command::Serve { port, include_private } => serve::run(context, port, include_private).await,
        Command::Mcp { sources, include_private } => mcp::run(context, &sources, include_private).await,
        Command::Export { filters, include_private } => export::run(context, filters.0, include_private),
        Command::Doctor => installation::doctor(context).await,
        Command::Completions { shell } => installation::completions(shell),
        Command::Manual { folder } => installation::manual(&folder),
        Command::Worker { .. } => unreachable!("a worker starts no runtime"),
    }
}
