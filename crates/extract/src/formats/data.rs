//! JSON, logs and settings, streamed line by line. Nothing is parsed, so a file of any size or dialect is read.

use std::borrow::Cow;
use std::path::Path;

use kindred_types::part::{Kind, PageUnit, Place};

use super::latex;
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::run::Run;
use crate::{Problem, decode};

pub(crate) const READER: Reader = Reader {
    name: "data",
    version: 2,
    extensions: &["log", "yaml", "yml", "toml", "ini", "cfg", "conf", "properties", "ris"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Text,
    signature: Signature::None,
    read: |path, output| read(path, output, |line| line.into()),
};
// Files share their text if they have the same bytes and the same reader, so each way to show a line is a reader.
pub(crate) const JSON: Reader = Reader {
    name: "json",
    extensions: &["json", "jsonl", "ndjson", "jsonc", "json5", "geojson"],
    read: |path, output| read(path, output, unescaped),
    ..READER
};
pub(crate) const BIBTEX: Reader = Reader {
    name: "bibtex",
    extensions: &["bib"],
    read: |path, output| read(path, output, |line| latex::bibtex_line(line).into()),
    ..READER
};

fn read(path: &Path, output: &mut Output, shown: fn(&str) -> Cow<'_, str>) -> Result<(), Problem> {
    let mut run = Run::new(Kind::Data);
    decode::for_each_line(decode::open(path)?, |line, number| {
        run.line(&shown(line), || Place::on_line(number), output);
    })?;
    run.end(output);
    Ok(())
}

/// Most programs write "café" as `caf\u00e9`, and `\n` would become part of the word after it.
fn unescaped(line: &str) -> Cow<'_, str> {
    if !line.contains('\\') {
        return line.into();
    }
    let mut units: Vec<u16> = Vec::with_capacity(line.len());
    let mut rest = line;
    while let Some((before, escape)) = rest.split_once('\\') {
        units.extend(before.encode_utf16());
        let code = escape.strip_prefix('u').and_then(|digits| u16::from_str_radix(digits.get(..4)?, 16).ok());
        let (unit, length) = match (code, escape.bytes().next()) {
            (Some(unit), _) => (unit, 5),
            (_, Some(b'n' | b'r' | b't' | b'b' | b'f')) => (b' '.into(), 1),
            (_, Some(byte @ (b'"' | b'/' | b'\\'))) => (byte.into(), 1),
            _ => (b'\\'.into(), 0),
        };
        units.push(unit);
        rest = &escape[length..];
    }
    units.extend(rest.encode_utf16());
    String::from_utf16_lossy(&units).into()
}
