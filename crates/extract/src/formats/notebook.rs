//! Jupyter notebooks: prose, code and what it printed, without pictures. Each cell is a section.

use std::path::Path;

use kindred_types::part::{Kind, PageUnit, Place};
use serde::Deserialize;

use super::{html, markdown};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::{Problem, clean, decode};

pub(crate) const READER: Reader = Reader {
    name: "notebook",
    version: 3 + markdown::READER.version,
    extensions: &["ipynb"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Text,
    signature: Signature::None,
    read,
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Notebook {
    cells: Vec<Cell>,
    /// Where version 3 of the format keeps its cells.
    worksheets: Vec<Notebook>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Cell {
    cell_type: String,
    #[serde(alias = "input")]
    source: Option<Lines>,
    outputs: Vec<CellOutput>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CellOutput {
    #[serde(alias = "evalue")]
    text: Option<Lines>,
    data: Forms,
    /// Where version 3 of the format keeps the forms.
    #[serde(flatten)]
    old_data: Forms,
}

#[derive(Default, Deserialize)]
struct Forms {
    #[serde(rename = "text/plain")]
    plain: Option<Lines>,
    #[serde(rename = "text/markdown", alias = "markdown")]
    markdown: Option<Lines>,
    #[serde(rename = "text/html", alias = "html")]
    html: Option<Lines>,
    #[serde(rename = "text/latex", alias = "latex")]
    latex: Option<Lines>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Lines {
    Joined(String),
    Split(Vec<String>),
}

fn joined(lines: Option<Lines>) -> String {
    match lines {
        Some(Lines::Joined(text)) => text,
        Some(Lines::Split(lines)) => lines.concat(),
        None => String::new(),
    }
}

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let (notebook, whole) = match serde_json::from_reader(decode::open(path)?) {
        Ok(notebook) => (notebook, Ok(())),
        Err(error) => (salvaged(path).unwrap_or_default(), Err(Problem::damaged(error))),
    };
    let cells = notebook.cells.into_iter().chain(notebook.worksheets.into_iter().flat_map(|sheet| sheet.cells));
    for (cell, number) in cells.zip(1..) {
        let place = clean::section(&format!("Cell {number}"));
        let source = joined(cell.source);
        match cell.cell_type.as_str() {
            "markdown" => markdown::write(&source, &place, output),
            "heading" => output.part(Kind::Heading, &source, &place),
            _ => output.part(Kind::Code, &source, &place),
        }
        cell.outputs.into_iter().for_each(|shown| write_output(shown, &place, output));
    }
    whole
}

/// Writes the form that Jupyter shows. The plain one may only name an object, or cut a table's cells short.
fn write_output(CellOutput { text, data, old_data }: CellOutput, place: &Place, output: &mut Output) {
    let page = html::parse(&joined(data.html.or(old_data.html)));
    if let Some(source) = data.markdown.or(old_data.markdown) {
        markdown::write(&joined(Some(source)), place, output);
    } else if !page.blocks.is_empty() {
        page.write(place, output);
    } else {
        output.part(Kind::Data, &joined(data.latex.or(old_data.latex).or(text).or(data.plain)), place);
    }
}

/// The cells that come before a fault.
fn salvaged(path: &Path) -> Option<Notebook> {
    let text = decode::bytes(&decode::load(path, decode::IN_MEMORY_BYTES).ok()?);
    let mut rest = text.split_once(r#""cells""#)?.1.split_once('[')?.1;
    let cells = std::iter::from_fn(|| {
        let mut values = serde_json::Deserializer::from_str(rest).into_iter();
        let cell = values.next()?.ok()?;
        rest = rest[values.byte_offset()..].trim_start().trim_start_matches(',');
        Some(cell)
    });
    Some(Notebook { cells: cells.collect(), worksheets: Vec::new() })
}
