//! Gathers the cells of a sheet into rows. A part's line is the number of its first row.

use kindred_types::part::{Kind, Place};

use crate::output::Output;
use crate::run::Run;

/// A stray cell far to the right would otherwise cost a tab for each column before it.
const MAX_BLANK_CELLS: u32 = 16;

#[derive(Clone)]
pub(crate) struct Value {
    pub shown: String,
    /// What a number or date is without its format.
    pub raw: Option<String>,
}

impl From<String> for Value {
    fn from(shown: String) -> Self {
        Self { shown, raw: None }
    }
}

pub(crate) struct Rows {
    run: Run,
    place: Place,
    cells: Vec<String>,
    /// They follow the row's last cell, so that the row itself reads as it is shown.
    raw_values: Vec<String>,
    /// The row, and the column after its last cell, both from 0.
    at: (u32, u32),
}

impl Rows {
    pub fn new(place: Place) -> Self {
        Self { run: Run::new(Kind::Table), place, cells: Vec::new(), raw_values: Vec::new(), at: (0, 0) }
    }

    /// Cells must come row by row.
    pub fn add(&mut self, (row, column): (u32, u32), Value { shown, raw }: Value, output: &mut Output) {
        if shown.is_empty() && raw.is_none() {
            return;
        }
        if row != self.at.0 {
            self.end_row(output);
            self.at = (row, 0);
        }
        self.cells.extend((self.at.1..column).take(MAX_BLANK_CELLS as usize).map(|_| String::new()));
        self.raw_values.extend(raw.filter(|raw| raw != shown.trim()));
        self.cells.push(shown);
        self.at.1 = column.saturating_add(1);
    }

    pub fn end(mut self, output: &mut Output) {
        self.end_row(output);
        self.run.end(output);
    }

    fn end_row(&mut self, output: &mut Output) {
        if !self.raw_values.is_empty() {
            self.cells.push(format!("({})", std::mem::take(&mut self.raw_values).join("; ")));
        }
        let place = || Place { line: self.at.0.checked_add(1), ..self.place.clone() };
        self.run.row(self.cells.drain(..), place, output);
    }
}

/// A number as Excel's "General" format shows it: with 15 digits, which hides the noise of binary fractions.
pub(crate) fn general(number: f64) -> String {
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}

/// "2024-09-30T08:15:00" as "2024-09-30 08:15", and midnight as the day alone.
pub(crate) fn plain_date(iso: &str) -> String {
    match iso.split_once('T') {
        Some((day, time)) if time.starts_with("00:00:00") => day.into(),
        Some((day, time)) => format!("{day} {}", time.get(..5).unwrap_or(time)),
        None => iso.into(),
    }
}
