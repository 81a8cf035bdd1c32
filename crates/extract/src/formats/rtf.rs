//! Rich Text Format.

use std::path::Path;

use anydoc::Format;

use super::{Reader, Signature, Storage};
use crate::Problem;
use crate::office::blocks;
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
    blocks::write(&blocks::parse(&bytes, Format::Rtf)?, reading);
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
