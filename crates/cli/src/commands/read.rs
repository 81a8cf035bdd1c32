//! `read`: the text that Kindred reads in a file.

use std::path::{Path, PathBuf};

use anyhow::Result;
use console::style;
use kindred_library::{Code, Error};

use super::Context;
use crate::output::{line, plain, secret};

pub async fn run(context: &Context, path: Option<PathBuf>, password: Option<String>) -> Result<()> {
    let (path, password) = match (path, password) {
        (Some(path), password) => (path, password),
        // In `read --password FILE`, the parser takes the file for the flag's value.
        (None, Some(file)) if Path::new(&file).exists() => (file.into(), Some("-".to_owned())),
        // The value may be a password, so it is not repeated.
        (None, _) => return Err(Error::new(Code::Usage, "Give the path of a file that exists.").into()),
    };
    let password = match password.as_deref() {
        Some("-") => Some(secret("Password: ")?),
        _ => password,
    };
    let hinted = |error: Error| {
        if error.is(Code::Password) {
            Error::new(error.code, format!("{error} Add `--password -`, and give the password on standard input."))
        } else {
            error
        }
    };
    let text = context.host.read_file(&path, password).await.map_err(hinted)?;
    for problem in &text.problems {
        eprintln!("{}: {}", line(problem.member.as_ref().unwrap_or(&problem.path)), plain(&problem.message));
    }
    context.output.print(&text, |text| {
        let mut lines = Vec::new();
        let mut last = String::new();
        for part in &text.parts {
            let page = part.place.page.map(|page| format!("page {page}"));
            let place = [part.member.clone(), part.place.section.clone(), page]
                .into_iter()
                .flatten()
                .collect::<Vec<String>>()
                .join(", ");
            lines.extend(
                (place != last && !place.is_empty()).then(|| style(format!("[{}]\n", line(&place))).dim().to_string()),
            );
            lines.push(plain(&part.text) + "\n");
            last = place;
        }
        lines
    })
}
