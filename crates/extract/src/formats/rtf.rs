//! Rich Text Format.

use std::path::Path;

use anydoc::Format;

use crate::Problem;
use crate::office::blocks;
use crate::reader::{Reader, Signature, Storage};
use crate::reading::Reading;

pub(crate) const READER: Reader = Reader {
    name: "rtf",
    version: 1,
    extensions: &["rtf"],
    storage: Storage::Structured,
    signature: Signature::Certain(|head| head.starts_with(br"{\rtf")),
    read,
};

fn read(path: &Path, reading: &mut Reading) -> Result<(), Problem> {
    let bytes = blocks::load(path)?;
    reading.metadata_title(&title(&bytes).unwrap_or_default());
    blocks::write(&blocks::parse(&without_deleted(&bytes), Format::Rtf)?, reading);
    Ok(())
}

/// The parser skips the title, but reads it as the body of a document with the same code page and fonts.
fn title(rtf: &[u8]) -> Option<String> {
    let split = |bytes: &[u8], mark: &[u8]| bytes.windows(mark.len()).position(|window| window == mark);
    let (header, info) = rtf.split_at(split(rtf, br"{\info")?);
    let title = &info[split(info, br"{\title")? + br"{\title".len()..];
    let document = [header, &title[..split(title, b"}")?], br"\par}"].concat();
    Some(blocks::text(&blocks::parse(&document, Format::Rtf).ok()?))
}

/// The parser takes tracked deletions for text. One lasts until its group ends, or its formatting is reset.
fn without_deleted(rtf: &[u8]) -> Vec<u8> {
    let mut kept = Vec::with_capacity(rtf.len());
    // How many groups have opened inside the deletion.
    let mut deletion: Option<u32> = None;
    let mut rest = rtf;
    while !rest.is_empty() {
        let (token, after) = rest.split_at(token_length(rest));
        deletion = match (token, deletion) {
            (br"\deleted" | br"\deleted1", None) => Some(0),
            (b"}" | br"\deleted0" | br"\plain", Some(0)) => None,
            (b"{", Some(depth)) => Some(depth + 1),
            (b"}", Some(depth)) => Some(depth - 1),
            _ => deletion,
        };
        if deletion.is_none() {
            kept.extend_from_slice(token);
        }
        rest = after;
    }
    kept
}

/// Of a control word with its number, an escaped character, or one byte.
fn token_length(rtf: &[u8]) -> usize {
    match rtf {
        [b'\\', rest @ ..] => {
            1 + rest.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count().max(1).min(rest.len())
        }
        _ => 1,
    }
}
