//! PowerPoint's binary format. Its parser does not say where a slide ends, so parts have no slide number.

use std::path::Path;

use anydoc::Format;

use crate::Problem;
use crate::office::{blocks, compound};
use crate::reader::{Reader, Signature, Storage};
use crate::reading::Reading;

pub(crate) const READER: Reader = Reader {
    name: "ppt",
    version: 1,
    extensions: &["ppt", "pps", "pot"],
    storage: Storage::Structured,
    signature: Signature::Holds(&["PowerPoint Document"]),
    read,
};

fn read(path: &Path, reading: &mut Reading) -> Result<(), Problem> {
    compound::open(path)?.offer_title(reading);
    blocks::write(&blocks::parse(&blocks::load(path)?, Format::Ppt)?, reading);
    Ok(())
}
