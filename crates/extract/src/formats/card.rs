//! Contacts (vCard) and calendars (iCalendar), a line for each property, with its folding and encoding undone.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use kindred_types::part::{Kind, PageUnit, Place};
use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;

use super::{data, html};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::run::Run;
use crate::{Problem, decode};

pub(crate) const READER: Reader = Reader {
    name: "card",
    version: 2,
    extensions: &["vcf", "vcard", "ics", "ical", "icalendar", "vcs"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Text,
    signature: Signature::None,
    read,
};

const QUOTED_PRINTABLE: &str = "QUOTED-PRINTABLE";
/// The properties that hold text even in base 64.
const TEXTS: &[&str] =
    &["FN", "N", "NICKNAME", "ORG", "TITLE", "ADR", "LABEL", "NOTE", "SUMMARY", "DESCRIPTION", "LOCATION"];
/// Real properties have their name and parameters in the first 200 bytes.
const HEAD_BYTES: usize = 512;

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    if path.metadata()?.len() > decode::IN_MEMORY_BYTES {
        return (data::READER.read)(path, output);
    }
    let mut bytes = std::fs::read(path)?;
    if Encoding::for_bom(&bytes).is_some_and(|(encoding, _)| encoding != UTF_8) {
        bytes = decode::bytes(&bytes).into();
    }
    // A fold may lie inside a character, so the lines are joined before they are decoded.
    let (unfolded, numbers) = unfolded(&bytes);
    let mut run = Run::new(Kind::Data);
    let guessed = decode::bytes(&unfolded);
    for ((line, bytes), number) in guessed.split('\n').zip(unfolded.split(|&byte| byte == b'\n')).zip(numbers) {
        if let Some(shown) = shown(line, bytes) {
            run.line(&shown, || Place::on_line(number), output);
        }
        if ["END:VCARD", "END:VEVENT", "END:VTODO"].iter().any(|end| line.eq_ignore_ascii_case(end)) {
            run.end(output);
        }
    }
    run.end(output);
    Ok(())
}

/// A line for each property, and the number of the line on which each started.
fn unfolded(bytes: &[u8]) -> (Vec<u8>, Vec<u32>) {
    let mut joined = Vec::with_capacity(bytes.len());
    let mut numbers = Vec::new();
    let mut is_quoted = false;
    for (line, number) in bytes.split(|&byte| byte == b'\n').zip(1..) {
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        if is_quoted && joined.pop_if(|last| *last == b'=').is_some() {
            joined.extend(line);
        } else if let ([b' ' | b'\t', rest @ ..], false) = (line, numbers.is_empty()) {
            joined.extend(rest);
        } else {
            joined.extend(numbers.last().map(|_| b'\n').iter().chain(line));
            numbers.push(number);
            let head = line.split(|&byte| byte == b':').next().unwrap_or_default();
            is_quoted = String::from_utf8_lossy(head).to_ascii_uppercase().contains(QUOTED_PRINTABLE);
        }
    }
    (joined, numbers)
}

/// A property as "NAME:value". Its parameters stay, since they hold the names of guests. Photos give nothing.
/// `bytes` are those of `line`, for a property that names their charset.
fn shown(line: &str, bytes: &[u8]) -> Option<String> {
    let Some((head, value)) = line.split_once(':').filter(|(head, _)| head.len() <= HEAD_BYTES) else {
        return Some(line.into());
    };
    let mut kept = Vec::new();
    let mut encoding = None;
    // A file that was saved again as UTF-8 still names its old charset.
    let mut undecoded =
        bytes.splitn(2, |&byte| byte == b':').nth(1).filter(|value| str::from_utf8(value).is_err()).map(Vec::from);
    let mut is_encoded = false;
    for parameter in head.split(';') {
        match parameter.to_ascii_uppercase().trim_start_matches("ENCODING=") {
            "B" | "BASE64"
                if !kept.first().is_some_and(|name: &&str| TEXTS.contains(&name.to_ascii_uppercase().as_str())) =>
            {
                return None;
            }
            "B" | "BASE64" => (undecoded, is_encoded) = (base64_decode(value.as_bytes()), true),
            QUOTED_PRINTABLE => (undecoded, is_encoded) = (quoted_printable_decode(value.as_bytes()), true),
            named if named.starts_with("CHARSET=") => {
                encoding = Encoding::for_label(&named.as_bytes()["CHARSET=".len()..])
            }
            _ => kept.push(parameter),
        }
    }
    if value.starts_with("data:") {
        return None;
    }
    let decoded = undecoded.and_then(|bytes| match encoding {
        Some(encoding) => Some(encoding.decode(&bytes).0.into_owned()),
        None => is_encoded.then(|| decode::bytes(&bytes)),
    });
    let mut value = unescaped(decoded.as_deref().unwrap_or(value));
    if head.contains("text/html") {
        value = html::parse(&value).blocks.into_iter().map(|block| block.text + " ").collect();
    }
    Some(format!("{}:{value}", kept.join(";")))
}

fn unescaped(value: &str) -> String {
    let mut text = String::with_capacity(value.len());
    let mut chars = value.chars().peekable();
    while let Some(c) = chars.next() {
        match chars.next_if(|next| c == '\\' && matches!(next, 'n' | 'N' | ',' | ';' | ':' | '\\')) {
            Some('n' | 'N') => text.push('\n'),
            escaped => text.push(escaped.unwrap_or(c)),
        }
    }
    text
}
