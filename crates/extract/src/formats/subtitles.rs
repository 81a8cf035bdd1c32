//! Subtitles: what is said, in paragraphs whose section is the time at which they start.

use std::path::Path;

use kindred_types::part::{Kind, PageUnit, Place};

use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::{Problem, clean, decode};

pub(crate) const READER: Reader = Reader {
    name: "subtitles",
    version: 1,
    extensions: &["srt", "vtt", "sbv", "ass", "ssa"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Text,
    signature: Signature::Certain(|head| head.starts_with(b"WEBVTT")),
    read,
};

/// A paragraph ends with the first sentence past this length, about half a minute of speech.
const PARAGRAPH_BYTES: usize = 400;
/// Automatic captions have no sentences.
const MAX_PARAGRAPH_BYTES: usize = 800;

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut speech = Speech::default();
    // The start of the open cue. Numbers, notes and styles stand outside cues.
    let mut cue: Option<String> = None;
    decode::for_each_line(decode::open(path)?, |line, number| {
        if let Some(fields) = line.strip_prefix("Dialogue:") {
            if let [_, start, .., words] = fields.splitn(10, ',').collect::<Vec<_>>()[..] {
                speech.add(words, start, number, output);
            }
        } else if let Some(start) = cue_start(line) {
            cue = Some(start.into());
        } else if line.is_empty() {
            cue = None;
        } else if let Some(start) =
            cue.as_ref().filter(|_| line.trim().parse::<u32>().is_err() || !speech.has_cue(&cue))
        {
            speech.add(line, start, number, output);
        }
    })?;
    speech.end(output);
    Ok(())
}

/// The first time of "00:01:02,500 --> 00:01:04,000", or of SBV's "0:01:02.500,0:01:04.000".
fn cue_start(line: &str) -> Option<&str> {
    let is_time =
        |text: &str| text.contains(':') && text.trim().chars().all(|c| c.is_ascii_digit() || ":.,".contains(c));
    let (start, _) = line.split_once("-->").or_else(|| line.split_once(',').filter(|(_, end)| is_time(end)))?;
    is_time(start).then_some(start)
}

#[derive(Default)]
struct Speech {
    text: String,
    place: Place,
    last_line: String,
    last_start: String,
}

impl Speech {
    /// Whether the cue has words already, so that a bare number must be that of the next one.
    fn has_cue(&self, start: &Option<String>) -> bool {
        start.as_ref() == Some(&self.last_start)
    }

    fn add(&mut self, line: &str, start: &str, number: u32, output: &mut Output) {
        let words = spoken(line);
        // Rolling captions repeat each line in the next cue.
        if words.is_empty() || words == self.last_line {
            return;
        }
        if self.text.is_empty() {
            let seconds = start.split([',', '.']).next().unwrap_or_default();
            self.place = Place { line: Some(number), ..clean::section(seconds) };
        }
        self.text.extend([&words, " "]);
        let limit = if words.ends_with(['.', '!', '?', '。']) { PARAGRAPH_BYTES } else { MAX_PARAGRAPH_BYTES };
        (self.last_line, self.last_start) = (words, start.into());
        if self.text.len() > limit {
            self.end(output);
        }
    }

    fn end(&mut self, output: &mut Output) {
        output.part(Kind::Prose, &std::mem::take(&mut self.text), &self.place);
    }
}

/// Without tags such as `<i>` and `{\an8}`. A voice's tag gives the speaker's name.
fn spoken(line: &str) -> String {
    let mut words = String::new();
    let mut rest = line;
    while let Some((open, close)) =
        rest.find(['<', '{']).and_then(|open| Some((open, open + rest[open..].find(['>', '}'])?)))
    {
        words.push_str(&rest[..open]);
        words.extend(rest[open..close].strip_prefix("<v ").map(|speaker| format!("{speaker}: ")));
        rest = &rest[close + 1..];
    }
    words.push_str(rest);
    let words = quick_xml::escape::unescape(&words).unwrap_or(words.as_str().into());
    crate::clean::one_line(&words.replace(r"\N", " "))
}
