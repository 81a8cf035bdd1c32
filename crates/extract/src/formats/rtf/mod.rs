//! Rich Text Format.

mod stories;
mod tokens;

use std::collections::HashSet;
use std::path::Path;

use anydoc::Format;
use kindred_types::Field;
use kindred_types::part::{Kind, PageUnit, Place};

use self::stories::Stories;
use self::tokens::{control_word, tokens};
use crate::Problem;
use crate::bytes::take_counted;
use crate::office::{blocks, compound, embedded};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};

pub(crate) const READER: Reader = Reader {
    name: "rtf",
    version: 5,
    extensions: &["rtf"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    signature: Signature::Certain(|head| head.starts_with(br"{\rtf")),
    read,
};

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let bytes = blocks::load(path)?;
    output.metadata_title(&declared(&bytes, br"{\title").unwrap_or_default());
    let details = output.details();
    details.add_list(Field::Author, &declared(&bytes, br"{\author").unwrap_or_default());
    let created = group(&bytes, br"{\creatim").map(|(_, numbers)| String::from_utf8_lossy(numbers));
    details.add(Field::Date, created.unwrap_or_default().trim_start().trim_start_matches(r"\yr"));
    details.add_list(Field::Tag, &declared(&bytes, br"{\keywords").unwrap_or_default());
    let written = write(&bytes, output);
    write_objects(&bytes, output);
    written
}

/// Fails after writing the text if the file is cut off.
pub(super) fn write(rtf: &[u8], output: &mut Output) -> Result<(), Problem> {
    let Stories { body, comments, margins } = Stories::of(rtf);
    blocks::write_file(&body, Format::Rtf, output)?;
    // Each section may repeat the same header.
    let mut seen = HashSet::new();
    for (kind, story) in [(Kind::Prose, comments), (Kind::Margin, margins)] {
        for text in blocks::parse(&story, Format::Rtf)?.chunks(1).map(blocks::text) {
            if seen.insert(text.clone()) {
                output.part(kind, &text, &Place::default());
            }
        }
    }
    let opened = tokens(rtf).map(|token| i64::from(token == b"{") - i64::from(token == b"}"));
    if opened.sum::<i64>() > 0 { Err(Problem::damaged("it is cut off")) } else { Ok(()) }
}

/// Each is in hexadecimal: a version and a format, three names, and its data ([MS-OLEDS] 2.2).
fn write_objects(rtf: &[u8], output: &mut Output) {
    let mut tokens = tokens(rtf);
    let mut number = 0;
    while tokens.any(|token| matches!(control_word(token), Some(("objdata", _)))) {
        let digits =
            tokens.by_ref().take_while(|token| *token != b"}").filter_map(|token| char::from(token[0]).to_digit(16));
        let digits: Vec<u8> = digits.map(|digit| digit as u8).collect();
        let bytes: Vec<u8> = digits.chunks_exact(2).map(|pair| pair[0] << 4 | pair[1]).collect();
        let mut rest = bytes.get(8..).unwrap_or_default();
        number += 1;
        match [(); 4].map(|()| take_counted(&mut rest)) {
            [Some(b"Package\0"), .., Some(data)] => embedded::packaged_file(data, output),
            [.., Some(data)] if data.starts_with(compound::MAGIC) => {
                embedded::object(&format!("object-{number}"), data, output)
            }
            _ => {}
        }
    }
}

/// The parser skips a title or an author, but reads it as the body of a document with the same code page and fonts.
fn declared(rtf: &[u8], opening: &[u8]) -> Option<String> {
    let (header, text) = group(rtf, opening)?;
    Some(blocks::text(&blocks::parse(&[header, text, br"\par}"].concat(), Format::Rtf).ok()?))
}

/// All that comes before the file's information, and the content of one group in that.
fn group<'a>(rtf: &'a [u8], opening: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let split = |bytes: &[u8], mark: &[u8]| bytes.windows(mark.len()).position(|window| window == mark);
    let (header, info) = rtf.split_at(split(rtf, br"{\info")?);
    let content = &info[split(info, opening)? + opening.len()..];
    Some((header, &content[..split(content, b"}")?]))
}
