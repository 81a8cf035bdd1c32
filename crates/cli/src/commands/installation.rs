//! `doctor`, and the files that a package installs for the shell.

use std::path::Path;

use anyhow::Result;
use clap::CommandFactory;
use console::style;
use serde_json::json;

use super::Context;
use crate::args::Args;
use crate::output::line;

pub async fn doctor(context: &Context) -> Result<()> {
    let findings = context.host.doctor(&context.library).await?;
    context.output.print(&json!({ "findings": findings }), |_| {
        let describe = |finding: &kindred_library::Finding| {
            let next = finding.next_step.iter().map(|step| format!("{:<11}{}", "", style(line(step)).yellow()));
            [format!("{:<11}{}", finding.name, line(&finding.state))].into_iter().chain(next).collect::<Vec<String>>()
        };
        findings.iter().flat_map(describe).collect()
    })
}

pub fn completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "kindred", &mut script);
    Ok(std::io::Write::write_all(&mut std::io::stdout(), &script)?)
}

pub fn manual(folder: &Path) -> Result<()> {
    Ok(clap_mangen::generate_to(Args::command(), folder)?)
}
