//! Rich Text Format.

use std::path::Path;

use anydoc::Format;
use kindred_types::Field;
use kindred_types::part::PageUnit;

use crate::Problem;
use crate::bytes::take_counted;
use crate::office::{blocks, compound, embedded};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};

pub(crate) const READER: Reader = Reader {
    name: "rtf",
    version: 4,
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
    blocks::write_file(&for_parser(rtf), Format::Rtf, output)?;
    let opened = tokens(rtf).map(|token| i64::from(token == b"{") - i64::from(token == b"}"));
    if opened.sum::<i64>() > 0 { Err(Problem::damaged("it is cut off")) } else { Ok(()) }
}

/// Each is in hexadecimal: a version and a format, three names, and its data ([MS-OLEDS] 2.2).
fn write_objects(rtf: &[u8], output: &mut Output) {
    let (mut tokens, mut number) = (tokens(rtf), 0);
    while tokens.any(|token| token == br"\objdata") {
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

/// Without tracked deletions, which the parser takes for text, and with superscripts as `blocks` wants them.
/// A deletion lasts until its group ends, or its formatting is reset.
fn for_parser(rtf: &[u8]) -> Vec<u8> {
    let mut kept = Vec::with_capacity(rtf.len());
    // How many groups have opened inside the deletion.
    let mut deletion: Option<u32> = None;
    for token in tokens(rtf) {
        deletion = match (token, deletion) {
            (br"\deleted" | br"\deleted1", None) => Some(0),
            (b"}" | br"\deleted0" | br"\plain", Some(0)) => None,
            (b"{", Some(depth)) => Some(depth + 1),
            (b"}", Some(depth)) => Some(depth - 1),
            _ => deletion,
        };
        if deletion.is_none() {
            kept.extend_from_slice(match token {
                br"\super" => br"\strike",
                br"\nosupersub" | br"\super0" | br"\sub" | br"\up0" => br"\strike0",
                [b'\\', b'u', b'p', b'1'..=b'9', ..] => br"\strike",
                // Outlined text, which the parser ignores.
                _ if token.starts_with(br"\strike") => br"\outl",
                _ => token,
            });
        }
    }
    kept
}

/// A control word with its number and any binary data, an escaped character, or one byte.
fn tokens(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = match rest {
            [b'\\', word @ ..] => {
                let letters = word.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
                let digits = word[letters..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                let number = || str::from_utf8(&word[letters..letters + digits]).ok()?.parse::<u32>().ok();
                let data = (&word[..letters] == b"bin").then(number).flatten().map_or(0, |bytes| bytes as usize + 1);
                1 + (letters + digits).max(1) + data
            }
            _ => 1,
        };
        rest.split_off(..length.min(rest.len())).filter(|token| !token.is_empty())
    })
}
