//! Gathers the cells of a sheet into rows. A part's line is the number of its first row.

use kindred_types::part::{Kind, Place};

use crate::output::Output;
use crate::run::Run;

/// A stray cell far to the right would otherwise cost a tab for each column before it.
const MAX_BLANK_CELLS: u32 = 16;

/// What programs call a sheet that nobody named. A number follows.
#[rustfmt::skip]
const UNNAMED: &[&str] = &[
    "sheet", "chart", "table", "tabelle", "blatt", "feuil", "feuille", "hoja", "foglio", "blad", "planilha", "folha",
    "arkusz", "list", "munka", "taul", "ark", "sayfa", "лист", "аркуш", "φύλλο", "工作表", "シート",
];

/// What stands on a sheet besides its cells: comments, text boxes, charts' titles, headers and links' addresses.
pub(crate) type Notes = Vec<(Kind, String)>;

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
    /// The name of the sheet, until it is written before its first text.
    heading: Option<String>,
    cells: Vec<String>,
    /// They follow the row's last cell, so that the row itself reads as it is shown.
    raw_values: Vec<String>,
    /// The row, and the column after its last cell, both from 0.
    at: (u32, u32),
}

impl Rows {
    pub fn new(place: Place) -> Self {
        let heading = place.section.clone().filter(|name| !is_unnamed(name));
        Self { run: Run::new(Kind::Table), place, heading, cells: Vec::new(), raw_values: Vec::new(), at: (0, 0) }
    }

    /// Cells must come row by row.
    pub fn add(&mut self, (row, column): (u32, u32), Value { shown, raw }: Value, output: &mut Output) {
        if shown.is_empty() && raw.is_none() {
            return;
        }
        self.write_heading(row.checked_add(1), output);
        if row != self.at.0 {
            self.end_row(output);
            self.at = (row, 0);
        }
        self.cells.extend((self.at.1..column).take(MAX_BLANK_CELLS as usize).map(|_| String::new()));
        self.raw_values.extend(raw.filter(|raw| raw != shown.trim()));
        self.cells.push(shown);
        self.at.1 = column.saturating_add(1);
    }

    pub fn end(mut self, notes: &Notes, output: &mut Output) {
        self.end_row(output);
        self.run.end(output);
        for (kind, note) in notes.iter().filter(|(_, note)| !note.trim().is_empty()) {
            self.write_heading(None, output);
            output.part(*kind, without_notice(note), &self.place);
        }
    }

    fn write_heading(&mut self, line: Option<u32>, output: &mut Output) {
        if let Some(name) = self.heading.take() {
            // The first sheet does not name the workbook.
            output.keep_title();
            output.part(Kind::Heading, &name, &Place { line, ..self.place.clone() });
        }
    }

    fn end_row(&mut self, output: &mut Output) {
        if !self.raw_values.is_empty() {
            self.cells.push(format!("({})", std::mem::take(&mut self.raw_values).join("; ")));
        }
        let place = || Place { line: self.at.0.checked_add(1), ..self.place.clone() };
        self.run.row(self.cells.drain(..), place, output);
    }
}

fn is_unnamed(name: &str) -> bool {
    let word = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = name.len() - word.len();
    name == "Sheet" || (1..=2).contains(&digits) && UNNAMED.contains(&word.trim_end().to_lowercase().as_str())
}

/// Excel copies a threaded comment into a plain one, after a notice that ends with this link in every language.
fn without_notice(comment: &str) -> &str {
    comment.split_once("fwlink/?linkid=870924").map_or(comment, |(_, rest)| rest)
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
