//! An Obsidian canvas (JSON Canvas): its cards from the top down, and then the labels of its arrows.

use std::path::Path;

use serde::Deserialize;

use super::markdown::{self, Text};
use crate::reader::{Reader, Signature, Storage};
use crate::reading::Reading;
use crate::{Field, Kind, Place, Problem, decode};

pub(crate) const READER: Reader = Reader {
    name: "canvas",
    version: 1 + markdown::READER.version,
    extensions: &["canvas"],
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
    url: String,
}

fn read(path: &Path, reading: &mut Reading) -> Result<(), Problem> {
    let json = decode::bytes(&decode::load(path, decode::IN_MEMORY_BYTES)?);
    let mut canvas: Canvas = serde_json::from_str(&json).map_err(Problem::damaged)?;
    canvas.nodes.sort_by(|a, b| a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x)));
    let mut text = Text::default();
    for item in canvas.nodes.iter().chain(&canvas.edges) {
        text.add(&item.text, &Place::default(), reading.details());
        reading.details().add(Field::Link, &item.file);
        [&item.label, &item.file, &item.url]
            .into_iter()
            .for_each(|name| text.add_part(Kind::Prose, name.clone(), Place::default()));
    }
    text.write_note(None, reading);
    Ok(())
}
