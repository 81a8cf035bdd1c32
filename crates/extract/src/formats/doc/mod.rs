//! Word's binary format, from Word 97 on.

mod stories;

use std::path::Path;

use anydoc::Format;
use kindred_types::part::{PageUnit, Place};

use crate::Problem;
use crate::office::{blocks, compound, embedded};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};

pub(crate) const READER: Reader = Reader {
    name: "doc",
    version: 3,
    extensions: &["doc", "dot"],
    safe_to_open: Safe::Only(&["doc"]),
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    signature: Signature::Holds(&[MAIN_STREAM]),
    read,
};

const MAIN_STREAM: &str = "WordDocument";

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut bytes = blocks::load(path)?;
    let mut file = compound::open(path)?;
    let mut main = file.bytes(MAIN_STREAM).ok_or_else(|| Problem::unsupported(""))?;
    file.offer_summary(output);
    let table = stories::table_stream(&main).and_then(|name| file.bytes(name)).unwrap_or_default();
    let pieces = stories::pieces(&main, &table).unwrap_or_default();

    if stories::blank_deleted(&mut main, &table, &pieces) | stories::strike_superscripts(&mut main, &table) {
        compound::overwrite(&mut bytes, MAIN_STREAM, &main)?;
    }
    blocks::write_file(&bytes, Format::Doc, output)?;
    for (kind, story) in stories::beside_body(&main, &pieces).unwrap_or_default() {
        story.split('\r').for_each(|paragraph| output.part(kind, paragraph, &Place::default()));
    }
    embedded::in_compound(&mut file, output);
    file.damage()
}
