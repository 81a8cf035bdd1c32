//! `remote` and `local-only`: embedding servers, and what is kept from them.

use std::path::PathBuf;

use anyhow::Result;
use kindred_library::plain_http_warning;
use kindred_library::types::{NewRemote, Remote};
use serde_json::json;

use super::Context;
use crate::args::RemoteCommand;
use crate::output::{counted, line, secret};

const STATEMENT: &str = "Indexing sends the text of this library's passages to each server that you add, but for \
                         unlocked files and sources marked with `kindred local-only`. Queries stay on \
                         this computer.";

pub async fn run(context: &Context, command: RemoteCommand) -> Result<()> {
    let library = context.open()?;
    match command {
        RemoteCommand::Add { url, model, key_env, key_stdin, allow_plain_http } => {
            eprintln!("{STATEMENT}");
            plain_http_warning(&url).inspect(|warning| eprintln!("Warning: {warning}"));
            let key = key_stdin.then(|| secret("The key goes into the system's keychain.\nKey: ")).transpose()?;
            let add = async {
                library.fetch_model().await?;
                library.add_remote(NewRemote { url, model, key_env, key, allow_plain_http }).await
            };
            context.output.print(&context.with_progress(add).await?, |added| describe(added, "Added    "))
        }
        RemoteCommand::List => {
            let remotes = library.remotes()?;
            context.output.print(&json!({ "remotes": remotes }), |_| match remotes.is_empty() {
                true => vec!["There is no server, so no text leaves this computer.".to_owned()],
                false => remotes.iter().flat_map(|remote| describe(remote, "")).collect(),
            })
        }
        RemoteCommand::Remove { url } => {
            library.remove_remote(&url)?;
            context.output.done("Removed. It gets no more text.".to_owned())
        }
    }
}

pub fn local_only(context: &Context, paths: &[PathBuf], marked: bool) -> Result<()> {
    let library = context.open()?;
    let source = |path: &PathBuf| {
        library.source_at(path).map_err(|error| kindred_library::Error {
            message: format!("{} is not a source. `kindred add --local-only` makes it a marked one.", path.display()),
            ..error
        })
    };
    let sources = paths.iter().map(source).collect::<kindred_library::Result<Vec<i64>>>()?;
    sources.iter().try_for_each(|&source| library.set_local_only(source, marked))?;
    let what =
        if marked { "From now on no server or other program gets" } else { "Servers and other programs may now get" };
    context.output.done(format!("{what} the text of {}.", counted(sources.len() as u64, "source")))
}

pub fn describe(Remote { url, warning, health, .. }: &Remote, label: &str) -> Vec<String> {
    let state = health.state.to_string().replace('-', " ");
    let rate = health.passages_a_second.map(|rate| {
        format!(", {} at {rate:.*} a second", counted(health.passages, "passage"), usize::from(rate < 10.0))
    });
    let here =
        (!health.embedded_here.is_empty()).then(|| format!("Embedded here: {}.", health.embedded_here.join(", ")));
    let notes = health.message.iter().chain(warning).chain(&here);
    let notes = notes.map(|note| format!("{:1$}{2}", "", label.len().max(2), line(note)));
    [format!("{label}{} ({state}{})", line(url), rate.unwrap_or_default())].into_iter().chain(notes).collect()
}
