//! Writes a table of documents by questions as a file that can be handed on. It names no folder that it need not.

mod csv;
mod docx;
mod xlsx;

use std::collections::HashMap;
use std::path::Path;

use kindred_types::files::IfExists;
use kindred_types::paths::name_of;
use kindred_types::{Cell, CellState, Code, Error, Result, Row, TableFormat, WholeTable};

use crate::quote_export::today;
use crate::write_export;

/// Tells the reader whose word each cell is.
const LEGEND: &str = "Answers and quotations are the documents' own words. A confirmed cell was checked by a person. \
                      A suggested one was found by software, and may be wrong or missing.";

/// A table in the words that every format uses.
struct Report<'a> {
    heading: &'a str,
    /// What follows the heading, a paragraph each.
    about: Vec<String>,
    questions: &'a [String],
    rows: Vec<ReportRow<'a>>,
}

struct ReportRow<'a> {
    file: String,
    /// Empty if it is only the file's name.
    title: &'a str,
    /// Empty if all of the document was searched.
    warning: String,
    entries: Vec<Entry<'a>>,
}

/// A cell. What it lacks is empty.
struct Entry<'a> {
    answer: String,
    quotation: String,
    place: &'a str,
    status: &'static str,
    is_decided: bool,
    note: &'a str,
}

pub fn write_table(table: &WholeTable, format: TableFormat, to: &Path, if_exists: IfExists) -> Result<()> {
    let report = Report::of(table, today());
    let failed = |cause: &dyn std::fmt::Display| Error::new(Code::Io, format!("The export failed: {cause}."));
    let bytes = match format {
        TableFormat::Xlsx => xlsx::workbook(&report).map_err(|cause| failed(&cause))?,
        TableFormat::Docx => docx::word_file(&report)?,
        TableFormat::Csv => csv::records(&report).map_err(|cause| failed(&cause))?,
    };
    write_export(to, if_exists, &bytes)
}

impl<'a> Report<'a> {
    fn of(table: &'a WholeTable, date: jiff::civil::Date) -> Self {
        let row = |(row, file): (&'a Row, String)| ReportRow {
            file,
            title: if row.title == row.name { "" } else { &row.title },
            warning: row.incomplete.as_ref().map(|why| format!("Not wholly searched. {why}")).unwrap_or_default(),
            entries: row.cells.iter().map(Entry::of).collect(),
        };
        let rows = Vec::from_iter(table.rows.iter().zip(file_names(&table.rows)).map(row));
        let decided = rows.iter().flat_map(|row| &row.entries).filter(|entry| entry.is_decided).count();
        let cells = rows.len() * table.columns.len();
        let counts = format!("Documents: {}. Cells confirmed: {decided} of {cells}.", rows.len());
        let mut about = vec![format!("{}. {counts}", date.strftime("%-d %B %Y")), LEGEND.to_owned()];
        if table.unsearched > 0 {
            about.push(format!("Files that could not be searched, or only in part: {}.", table.unsearched));
        }
        about.extend(table.notice.clone());
        Self { heading: &table.name, about, questions: &table.columns, rows }
    }
}

impl<'a> Entry<'a> {
    fn of(cell: &'a Cell) -> Self {
        let status = match cell.state {
            CellState::Pending => "Not filled yet",
            CellState::Suggested if cell.unsure => "Suggested, unsure",
            CellState::Suggested => "Suggested",
            CellState::NotFound => "Not found (suggested)",
            CellState::Confirmed if cell.changed => "Confirmed, but the text has changed since",
            CellState::Confirmed => "Confirmed",
            CellState::Absent => "Not in this document (confirmed)",
        };
        let is_decided = matches!(cell.state, CellState::Confirmed | CellState::Absent) && !cell.changed;
        let note = cell.note.as_deref().unwrap_or_default();
        let blank = Self { answer: String::new(), quotation: String::new(), place: "", status, is_decided, note };
        // The nearest passage of a cell that is not found would pass for an answer.
        if cell.shown().is_none() {
            return blank;
        }
        let place = cell.passage.as_ref().and_then(|passage| passage.location.as_deref()).unwrap_or_default();
        Self { answer: one_line(&cell.answer), quotation: one_line(&cell.sentence), place, ..blank }
    }

    /// The answer, or else the quotation.
    fn shown(&self) -> &str {
        if self.answer.is_empty() { &self.quotation } else { &self.answer }
    }
}

fn one_line(text: &Option<String>) -> String {
    Vec::from_iter(text.iter().flat_map(|text| text.split_whitespace())).join(" ")
}

/// Each row's file and member. Files that share a name get the folders in which they differ.
fn file_names(rows: &[Row]) -> Vec<String> {
    let mut shared_folders: HashMap<String, &Path> = HashMap::new();
    for path in rows.iter().map(|row| Path::new(&row.path)) {
        let shared = shared_folders.entry(name_of(path)).or_insert(path.parent().unwrap_or(path));
        *shared = shared.ancestors().find(|folder| path.starts_with(folder)).unwrap_or(Path::new(""));
    }
    let name = |row: &Row| {
        let path = Path::new(&row.path);
        let file = path.strip_prefix(shared_folders[&name_of(path)]).unwrap_or(path).display();
        row.member.as_ref().map_or(file.to_string(), |member| format!("{file} › {member}"))
    };
    rows.iter().map(name).collect()
}

#[cfg(test)]
mod tests {
    use kindred_types::{CellPassage, DocumentRef, Place};

    use super::*;

    fn row(path: &str, state: CellState) -> Row {
        let sentence = "The rent is\n=950 euros.".to_owned();
        let passage = CellPassage {
            index: Some(0),
            text: sentence.clone(),
            place: Place::default(),
            location: Some("p. 2".into()),
        };
        let answer = Some("=950 euros".to_owned());
        let cell = Cell { state, passage: Some(passage), answer, sentence: Some(sentence), ..Cell::default() };
        Row {
            id: DocumentRef { file: 1, document: 1 },
            path: path.to_owned(),
            member: None,
            name: name_of(Path::new(path)),
            title: name_of(Path::new(path)),
            file_type: "txt".to_owned(),
            incomplete: None,
            cells: vec![cell],
        }
    }

    #[test]
    fn a_csv_file_tells_suggestions_from_decisions_and_holds_no_formula() {
        let rows = vec![row("/x/=a.txt", CellState::Confirmed), row("/x/b.txt", CellState::NotFound)];
        let table =
            WholeTable { name: "Leases".into(), columns: vec!["Rent?".into()], rows, unsearched: 0, notice: None };
        let written = csv::records(&Report::of(&table, jiff::civil::date(2024, 1, 31))).unwrap();
        assert_eq!(
            String::from_utf8(written).unwrap(),
            "\u{FEFF}File,Title,Rent?,Rent? (quotation),Rent? (place),Rent? (status),Rent? (note),Warning\n\
             '=a.txt,,'=950 euros,The rent is =950 euros.,p. 2,Confirmed,,\n\
             b.txt,,,,,Not found (suggested),,\n"
        );
    }

    #[test]
    fn only_files_of_one_name_get_their_folders() {
        let paths = ["/home/ada/acme/nda.pdf", "/home/ada/birch/2024/nda.pdf", "/home/ada/birch/lease.pdf"];
        let names = file_names(&paths.map(|path| row(path, CellState::Pending)));
        assert_eq!(names, ["acme/nda.pdf", "birch/2024/nda.pdf", "lease.pdf"]);
    }
}
