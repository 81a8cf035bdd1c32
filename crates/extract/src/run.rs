//! Gathers lines or rows into parts of a bounded size.

use kindred_types::part::{Kind, Place};

use crate::output::Output;

/// A run becomes a part once it has this much. It is less than a piece of a long line, so no two pieces share a part.
const RUN_BYTES: usize = 16 << 10;

pub(crate) struct Run {
    kind: Kind,
    text: String,
    place: Place,
    /// Whether the part before was ended only for its size.
    is_continued: bool,
}

impl Run {
    pub fn new(kind: Kind) -> Self {
        Self { kind, text: String::new(), place: Place::default(), is_continued: false }
    }

    /// `place` is asked only for the line that starts a part.
    pub fn line(&mut self, line: &str, place: impl FnOnce() -> Place, output: &mut Output) {
        if self.text.is_empty() {
            if line.trim().is_empty() {
                return;
            }
            self.place = place();
        }
        self.text.push_str(line);
        self.text.push('\n');
        if self.text.len() >= RUN_BYTES {
            self.end(output);
            self.is_continued = true;
        }
    }

    /// Adds a row of a table, unless all its cells are blank.
    pub fn row<C: AsRef<str>>(
        &mut self,
        cells: impl IntoIterator<Item = C>,
        place: impl FnOnce() -> Place,
        output: &mut Output,
    ) {
        let row = row(cells);
        if !row.is_empty() {
            self.line(&row, place, output);
        }
    }

    pub fn end(&mut self, output: &mut Output) {
        let is_continued = std::mem::take(&mut self.is_continued);
        if !self.text.is_empty() {
            if is_continued {
                output.continue_part();
            }
            output.part(self.kind, &self.text, &self.place);
            self.text.clear();
        }
    }
}

/// Cells with a tab between them, and none inside them.
pub(crate) fn row<C: AsRef<str>>(cells: impl IntoIterator<Item = C>) -> String {
    let mut row = String::new();
    for cell in cells {
        for (index, word) in cell.as_ref().split_whitespace().enumerate() {
            if index > 0 {
                row.push(' ');
            }
            row.push_str(word);
        }
        row.push('\t');
    }
    row.truncate(row.trim_end().len());
    row
}
