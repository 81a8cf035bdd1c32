//! `check`, `backup` and `rebuild`.

use std::path::Path;

use anyhow::Result;
use kindred_library::types::files::IfExists;
use kindred_library::{Code, Error, Library};

use super::{Context, indexing};

pub fn check(context: &Context) -> Result<()> {
    if !context.library.exists() {
        return context.output.done(format!("There is no library at {} yet.", context.library.display()));
    }
    let faults = context.open()?.check()?;
    if faults.is_empty() {
        return context.output.done("The library is sound.".to_owned());
    }
    let next = "Make it again from its sources with `kindred rebuild`, which takes over your work.";
    Err(Error::new(
        Code::DamagedLibrary,
        format!("{} is damaged:\n  {}\n{next}", context.library.display(), faults.join("\n  ")),
    )
    .into())
}

pub fn backup(context: &Context, file: &Path) -> Result<()> {
    if !context.library.exists() {
        return Err(Error::new(
            Code::NotFound,
            format!("There is no library at {}. Check its name.", context.library.display()),
        )
        .into());
    }
    context.open()?.backup(file, IfExists::Refuse)?;
    context.output.done(format!("Copied the library to {}.", file.display()))
}

pub async fn rebuild(context: &Context) -> Result<()> {
    let (library, damaged) = context.with_progress(Library::rebuild(&context.host, &context.library)).await?;
    let old = damaged.path.display();
    if damaged.holds_unread_work {
        eprintln!(
            "Some sources, settings, quotes or corrections could not be read. The old file is kept as {old}, with \
             all its text, until you delete it."
        );
    } else {
        eprintln!(
            "Your sources and your work were taken over. The old file is kept as {old} until text next leaves \
             the library."
        );
    }
    if library.overview()?.sources.is_empty() {
        eprintln!("No source could be read from it. Add them again with `kindred add`.");
    }
    indexing::report(context, library.sync()).await
}
