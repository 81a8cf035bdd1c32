//! The cells of an OpenDocument spreadsheet, which stores each as it is shown beside its value.

use kindred_types::part::Kind;
use quick_xml::events::Event;

use crate::office::chart;
use crate::office::element::Element;
use crate::office::links::Addresses;
use crate::office::markup::attribute;
use crate::office::opendocument::{ASIDES, TextStyles};
use crate::office::package::Package;
use crate::office::sheet::{Notes, Rows, Value, general, plain_date};
use crate::output::Output;
use crate::{Problem, clean};

/// Equal neighbours are stored once, with a count that may fill the sheet. More of them add nothing to find.
const MAX_REPEATS: u32 = 32;

/// Only one row at a time becomes a tree, since a tree takes many times its XML.
pub(super) fn write(content: &str, package: &mut Package, output: &mut Output) -> Result<(), Problem> {
    let mut xml = quick_xml::Reader::from_str(content);
    xml.config_mut().allow_dangling_amp = true;
    let mut styles = TextStyles::default();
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
            "automatic-styles" => styles = styles.with(&element()?),
            "tracked-changes" | "content-validations" => drop(element()?),
            "table" => {
                std::mem::replace(&mut sheet, Sheet::named(&attribute(&tag, "name").unwrap_or_default())).end(output)
            }
            "shapes" => {
                let shapes = element()?;
                sheet.notes.push((Kind::Prose, shapes.text()));
                sheet.add_charts(&shapes, package);
            }
            "table-row" => {
                let mut row = element()?;
                styles.apply(&mut row);
                sheet.add_charts(&row, package);
                row.children().for_each(|row| sheet.add(row, output));
            }
            _ => {}
        }
    }
    sheet.end(output);
    Ok(())
}

struct Sheet {
    rows: Rows,
    next_row: u32,
    notes: Notes,
    addresses: Addresses,
}

impl Sheet {
    fn named(name: &str) -> Self {
        Self { rows: Rows::new(clean::section(name)), next_row: 0, notes: Vec::new(), addresses: Addresses::default() }
    }

    /// Only their titles, since their values are those of cells.
    fn add_charts(&mut self, element: &Element, package: &mut Package) {
        self.notes.extend(chart::inside(element, package).into_iter().filter(|(kind, _)| *kind != Kind::Table));
    }

    fn add(&mut self, row: &Element, output: &mut Output) {
        let repeats =
            |element: &Element, name| element.prefixed(name).and_then(|count| count.parse().ok()).unwrap_or(1);
        let mut cells = Vec::new();
        let mut next_column = 0u32;
        for cell in row.children() {
            let value = self.value(cell);
            let end = next_column.saturating_add(repeats(cell, "number-columns-repeated"));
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
            self.notes.extend(is_aside.then(|| (Kind::Prose, inner.text_without(&mut |inner| inner.name == "date"))));
            self.addresses.add_element(inner);
            is_aside
        });
        let number = cell.prefixed("value").and_then(|number| number.parse().ok()).map(general);
        match (shown.trim(), number.or_else(|| cell.prefixed("date-value").map(plain_date))) {
            // Programs that export a sheet may leave the showing to its reader.
            ("", raw) => raw.or_else(|| cell.prefixed("string-value").map(String::from)).unwrap_or_default().into(),
            (shown, raw) => Value { shown: shown.into(), raw },
        }
    }

    fn end(mut self, output: &mut Output) {
        self.notes.push((Kind::Margin, self.addresses.take()));
        self.rows.end(&self.notes, output);
    }
}
