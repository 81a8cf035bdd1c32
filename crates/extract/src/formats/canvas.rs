//! An Obsidian canvas (JSON Canvas): its cards from the top down, and then the labels of its arrows.

use std::path::Path;

use kindred_types::Field;
use kindred_types::part::{Kind, PageUnit, Place};
use serde::Deserialize;

use super::markdown::{self, Text};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::{Details, Problem, Style, decode};

pub(crate) const READER: Reader = Reader {
    name: "canvas",
    version: 1 + markdown::READER.version,
    extensions: &["canvas"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Text,
    signature: Signature::None,
    read,
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Canvas {
    nodes: Vec<Item>,
    edges: Vec<Item>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    x: f64,
    y: f64,
    text: String,
    label: String,
    file: String,
    /// The `#heading` of the file.
    subpath: String,
    url: String,
}

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut text = Text::in_vault();
    add(&decode::bytes(&decode::load(path, decode::IN_MEMORY_BYTES)?), &mut text, output.details())?;
    text.write_note(None, output);
    Ok(())
}

pub(crate) fn add(json: &str, text: &mut Text, details: &mut Details) -> Result<(), Problem> {
    let mut canvas: Canvas = serde_json::from_str(json).map_err(Problem::damaged)?;
    canvas.nodes.sort_by(|a, b| a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x)));
    for item in canvas.nodes.into_iter().chain(canvas.edges) {
        text.add(&item.text, &Place::default(), details);
        details.add(Field::Link, &item.file);
        text.add_part(Kind::Prose, item.label, Place::default());
        let link = Style::Link(format!("{}{}", item.file, item.subpath));
        text.add_styled(Kind::Prose, item.file, Place::default(), link);
        text.add_part(Kind::Prose, item.url, Place::default());
    }
    Ok(())
}
