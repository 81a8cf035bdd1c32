//! Prints an answer, for people or as JSON.

use std::io::Write;

use kindred_library::Code;
use serde::Serialize;

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// `describe` gives the lines for people. It must pass what comes from a file through `plain`.
    pub fn print<T: Serialize>(self, value: &T, describe: impl FnOnce(&T) -> Vec<String>) -> anyhow::Result<()> {
        let lines = if self.json { vec![serde_json::to_string(value)?] } else { describe(value) };
        let mut out = std::io::stdout().lock();
        Ok(lines.iter().try_for_each(|line| writeln!(out, "{line}"))?)
    }

    /// For a command whose whole answer is that it is done.
    pub fn done(self, message: String) -> anyhow::Result<()> {
        self.print(&serde_json::json!({ "message": message }), |_| vec![plain(&message)])
    }

    pub fn json_error(self, code: Code, message: &str) {
        self.print(&serde_json::json!({ "error": { "code": code, "message": message } }), |_| Vec::new()).ok();
    }
}

/// Reads a line of standard input. On a terminal it prompts, and shows nothing of what is typed.
pub fn secret(prompt: &str) -> std::io::Result<String> {
    if std::io::IsTerminal::is_terminal(&std::io::stdin()) {
        let terminal = console::Term::stderr();
        return terminal.write_str(prompt).and_then(|()| terminal.read_secure_line());
    }
    std::io::stdin().lines().next().transpose().map(Option::unwrap_or_default)
}

/// Text that cannot move the cursor or recolour a terminal.
pub fn plain(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'), "\u{FFFD}")
}

/// Like [`plain`], with line ends and tabs as spaces.
pub fn line(text: &str) -> String {
    plain(&text.replace(['\n', '\t'], " "))
}

/// A file, or a member of it, on one line.
pub fn origin(path: &str, member: Option<&str>) -> String {
    line(&member.map_or_else(|| path.to_owned(), |member| format!("{path} › {member}")))
}

/// `1 file`, `2,048 files`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}
