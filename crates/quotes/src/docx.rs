//! What every Word file that Kindred writes needs: users' text as runs, and the package.

use std::io::Cursor;

use docx_rs::{BreakType, Docx, Run};
use kindred_types::{Code, Error, Result};

pub fn run(text: &str) -> Run {
    run_by(text, Run::add_text)
}

/// Inside a tracked deletion, text has an element of its own.
pub fn deleted_run(text: &str) -> Run {
    run_by(text, Run::add_delete_text)
}

/// Word refuses a whole file for one character that XML forbids.
fn run_by(text: &str, add: fn(Run, String) -> Run) -> Run {
    let is_allowed = |letter: &char| *letter >= ' ' && !matches!(letter, '\u{FFFE}' | '\u{FFFF}');
    text.split_inclusive(['\n', '\t']).fold(Run::new(), |run, piece| {
        let run = add(run, piece.chars().filter(is_allowed).collect());
        match piece.chars().last() {
            Some('\n') => run.add_break(BreakType::TextWrapping),
            Some('\t') => run.add_tab(),
            _ => run,
        }
    })
}

pub fn pack(document: Docx) -> Result<Vec<u8>> {
    let mut package = Cursor::new(Vec::new());
    let packed = document.build().pack(&mut package);
    packed.map_err(|cause| Error::new(Code::Io, format!("The export failed: {cause}.")))?;
    Ok(package.into_inner())
}
