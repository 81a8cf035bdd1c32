//! Word's binary format, from Word 97 on.

mod pieces;
mod properties;
mod shown;
mod stories;

use std::path::Path;

use anydoc::Format;
use kindred_types::part::{PageUnit, Place};

use self::shown::Substitutions;
use crate::Problem;
use crate::office::{blocks, compound, embedded};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};

pub(crate) const READER: Reader = Reader {
    name: "doc",
    version: 4,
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
    let table_name = stories::table_stream(&main).unwrap_or_default();
    let mut table = file.bytes(table_name).unwrap_or_default();
    let data = file.bytes("Data").unwrap_or_default();
    let properties = properties::properties(&main, &table);
    let mut pieces = pieces::pieces(&main, &table).unwrap_or_default();

    let mut is_changed = stories::blank_deleted(&mut main, &properties, &pieces);
    let mut shown = Substitutions::of(&main, &table, &data, &properties, &pieces);
    is_changed |= stories::strike_superscripts(&mut main, &properties);
    let characters = std::mem::take(&mut shown.characters);
    if !characters.is_empty() && pieces::substitute(&mut main, &mut table, characters).is_some() {
        compound::overwrite(&mut bytes, table_name, &table)?;
        pieces = pieces::pieces(&main, &table).unwrap_or_default();
        is_changed = true;
    }
    if is_changed {
        compound::overwrite(&mut bytes, MAIN_STREAM, &main)?;
    }

    let (mut body, assets) = blocks::parse_with_assets(&bytes, Format::Doc)?;
    blocks::edit_runs(&mut body, &|text, _| shown.fill_in(text));
    blocks::write(&body, output);
    blocks::write_pictures(&assets, output);
    for (kind, mut story) in stories::beside_body(&main, &pieces).unwrap_or_default() {
        shown.fill_in(&mut story);
        story.split('\r').for_each(|paragraph| output.part(kind, paragraph, &Place::default()));
    }
    embedded::in_compound(&mut file, output);
    file.damage()
}
