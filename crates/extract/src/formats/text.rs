//! Plain text: paragraphs between blank lines, the first of which may be the title.

use std::io::Read;
use std::path::Path;

use kindred_types::part::{Kind, PageUnit, Place};

use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::run::Run;
use crate::{Problem, decode, title};

pub(crate) const READER: Reader = Reader {
    name: "text",
    version: 2,
    extensions: &["txt", "text", "rst", "adoc", "asciidoc", "org", "textile", "wiki", "nfo"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Text,
    signature: Signature::None,
    read,
};

const TITLE_LINES: usize = 3;

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut opening = Some(Opening::default());
    let mut paragraph = Run::new(Kind::Prose);
    let outcome = decode::for_each_line(decode::open(path)?, |line, number| {
        if opening.as_mut().is_some_and(|opening| opening.takes(line, number)) {
            return;
        }
        if let Some(opening) = opening.take() {
            opening.write(&mut paragraph, output);
        }
        add_line(&mut paragraph, line, || Place::on_line(number), output);
    });
    if let Some(opening) = opening {
        Opening { ended: false, ..opening }.write(&mut paragraph, output);
    }
    paragraph.end(output);
    Ok(outcome?)
}

/// Writes text that is part of another format, such as a mail's body.
pub(crate) fn write(text: impl Read, place: &Place, output: &mut Output) -> Result<(), Problem> {
    let mut paragraph = Run::new(Kind::Prose);
    decode::for_each_line(text, |line, _| add_line(&mut paragraph, line, || place.clone(), output))?;
    paragraph.end(output);
    Ok(())
}

fn add_line(paragraph: &mut Run, line: &str, place: impl FnOnce() -> Place, output: &mut Output) {
    if line.trim().is_empty() { paragraph.end(output) } else { paragraph.line(line, place, output) }
}

/// The first paragraph, held until it is known whether it is a title.
#[derive(Default)]
struct Opening {
    lines: Vec<(String, u32)>,
    ended: bool,
}

impl Opening {
    /// Whether `line` still belongs to a possible title, or to the blank lines around it.
    fn takes(&mut self, line: &str, number: u32) -> bool {
        if line.trim().is_empty() {
            self.ended = !self.lines.is_empty();
            return true;
        }
        let fits = !self.ended && self.lines.len() < TITLE_LINES && line.trim().chars().count() <= title::MAX_CHARS;
        if fits {
            self.lines.push((line.into(), number));
        }
        fits
    }

    fn write(self, paragraph: &mut Run, output: &mut Output) {
        let is_rule = |line: &str| line.trim().chars().all(|c| "=-*#~_".contains(c));
        let words: Vec<&str> = self.lines.iter().map(|(line, _)| line.as_str()).filter(|line| !is_rule(line)).collect();
        match (title::from_text(&words.join(" ")), self.lines.first()) {
            (Some(title), Some((_, number))) if self.ended && !title::is_prose(&title) => {
                output.part(Kind::Heading, &title, &Place::on_line(*number));
            }
            _ => {
                for (line, number) in &self.lines {
                    paragraph.line(line, || Place::on_line(*number), output);
                }
                if self.ended {
                    paragraph.end(output);
                }
            }
        }
    }
}
