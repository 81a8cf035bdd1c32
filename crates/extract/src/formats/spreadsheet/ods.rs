//! The cells of an OpenDocument spreadsheet, which stores each as it is shown beside its value.

use kindred_types::part::{Kind, Place};
use quick_xml::events::Event;

use crate::office::element::Element;
use crate::office::markup::attribute;
use crate::office::opendocument::{ASIDES, raise, raising_styles};
use crate::office::sheet::{Rows, Value, general, plain_date};
use crate::output::Output;
use crate::{Problem, clean};

/// Equal neighbours are stored once, with a count that may fill the sheet. More of them add nothing to find.
const MAX_REPEATS: u32 = 32;

/// Only one row at a time becomes a tree, since a tree takes many times its XML.
pub(super) fn write(content: &str, output: &mut Output) -> Result<(), Problem> {
    let mut xml = quick_xml::Reader::from_str(content);
    xml.config_mut().allow_dangling_amp = true;
    let mut raising = Default::default();
    let mut sheet = Sheet::named("");
    loop {
        let start = xml.buffer_position() as usize;
        let (is_empty, tag) = match xml.read_event().map_err(Problem::damaged)? {
            Event::Start(tag) => (false, tag),
            Event::Empty(tag) => (true, tag),
            Event::Eof => break,
            _ => continue,
        };
        let mut element = || {
            if !is_empty {
                xml.read_to_end(tag.name()).map_err(Problem::damaged)?;
            }
            Element::parse(content.get(start..xml.buffer_position() as usize).unwrap_or_default())
        };
        match tag.local_name().into_inner() {
            "automatic-styles" => raising = raising_styles(&element()?),
            "tracked-changes" | "content-validations" => drop(element()?),
            "table" => {
                std::mem::replace(&mut sheet, Sheet::named(&attribute(&tag, "name").unwrap_or_default())).end(output)
            }
            "shapes" => sheet.notes.push(element()?.text()),
            "table-row" => {
                let mut row = element()?;
                raise(&mut row, &raising);
                row.children().for_each(|row| sheet.add(row, output));
            }
            _ => {}
        }
    }
    sheet.end(output);
    Ok(())
}

struct Sheet {
    place: Place,
    rows: Rows,
    next_row: u32,
    /// Comments and text boxes.
    notes: Vec<String>,
}

impl Sheet {
    fn named(name: &str) -> Self {
        let place = clean::section(name);
        Self { rows: Rows::new(place.clone()), place, next_row: 0, notes: Vec::new() }
    }

    fn add(&mut self, row: &Element, output: &mut Output) {
        let repeats =
            |element: &Element, name| element.prefixed(name).and_then(|count| count.parse().ok()).unwrap_or(1);
        let (mut cells, mut next_column) = (Vec::new(), 0u32);
        for cell in row.children() {
            let (value, end) = (self.value(cell), next_column.saturating_add(repeats(cell, "number-columns-repeated")));
            if !value.shown.is_empty() {
                cells.extend((next_column..end).take(MAX_REPEATS as usize).map(|column| (column, value.clone())));
            }
            next_column = end;
        }
        let end = self.next_row.saturating_add(repeats(row, "number-rows-repeated"));
        for row in (self.next_row..end).take(MAX_REPEATS as usize) {
            cells.iter().for_each(|(column, value)| self.rows.add((row, *column), value.clone(), output));
        }
        self.next_row = end;
    }

    fn value(&mut self, cell: &Element) -> Value {
        let shown = cell.text_without(&mut |inner| {
            let is_aside = ASIDES.contains(&inner.name.as_str()) || inner.children().any(|child| child.name == "p");
            self.notes.extend(is_aside.then(|| inner.text()));
            is_aside
        });
        let number = cell.prefixed("value").and_then(|number| number.parse().ok()).map(general);
        match (shown.trim(), number.or_else(|| cell.prefixed("date-value").map(plain_date))) {
            // Programs that export a sheet may leave the showing to its reader.
            ("", raw) => raw.or_else(|| cell.prefixed("string-value").map(String::from)).unwrap_or_default().into(),
            (shown, raw) => Value { shown: shown.into(), raw },
        }
    }

    fn end(self, output: &mut Output) {
        self.rows.end(output);
        self.notes.iter().for_each(|note| output.part(Kind::Prose, note, &self.place));
    }
}
