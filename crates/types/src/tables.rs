//! Tables of documents by questions.

use crate::{DocumentRef, Filters, Place};

shared! {
    /// Which documents are a table's rows.
    #[serde(tag = "kind", rename_all = "lowercase")]
    #[allow(clippy::large_enum_variant, reason = "one is made for each new table")]
    pub enum TableScope {
        /// What a search finds, now and later, but for weak hits. With no query, all that passes the filters, such as a
        /// folder. A document on which the user has worked stays.
        Search { query: String, filters: Filters },
        /// These documents and no others, wherever they move.
        Documents { documents: Vec<DocumentRef> },
    }

    pub struct Table {
        pub id: i64,
        pub name: String,
        /// Absent where its documents were chosen one by one.
        pub search: Option<TableSearch>,
        pub columns: Vec<Column>,
        /// How many cells the user has decided or noted. They go with the table.
        pub decisions: u32,
    }

    #[derive(Default)]
    pub struct TableSearch {
        pub query: String,
        pub filters: Filters,
    }

    pub struct Column {
        pub id: i64,
        pub question: String,
        /// How many of its cells the user has decided or noted. They go with the column.
        pub decisions: u32,
    }

    /// Which rows of a table to give, and in which order. Without `sort`, they are in the order of their paths.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct RowOrder {
        pub sort: Option<RowSort>,
        /// A row must pass all of them.
        pub filters: Vec<RowFilter>,
    }

    pub struct RowSort {
        /// If absent, rows are sorted by their file's name.
        pub column: Option<i64>,
        pub by: SortKey,
        pub descending: bool,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum SortKey {
        /// What the cell shows, with numbers by their value. Cells that show nothing come last.
        Text,
        Confidence,
    }

    pub struct RowFilter {
        /// If absent, `text` is looked for in the row's path and title.
        pub column: Option<i64>,
        /// What the cell's answer, sentence or note must contain. Letter case does not matter.
        pub text: String,
        /// The cell must be in one of these states, if there are any.
        pub states: Vec<CellState>,
        /// The cell must be `unsure` or have `changed`.
        pub unsure: bool,
    }

    /// Some of a table's rows, and counts of all its cells.
    pub struct TableRows {
        pub table: Table,
        pub rows: Vec<Row>,
        /// How many rows the table has.
        pub total: u32,
        /// How many cells of the whole table are `pending`.
        pub pending: u32,
        /// How many cells of the whole table are `unsure` or have `changed`.
        pub unsure: u32,
        /// How many cells of the whole table are confirmed or absent.
        pub decided: u32,
        /// How many files in the table's scope are unread or have a problem. Those without any text have no row.
        pub unsearched: u64,
        /// Why the table does not fill, or does less than it could, such as a missing model.
        pub notice: Option<String>,
    }

    pub struct Row {
        pub id: DocumentRef,
        pub path: String,
        pub member: Option<String>,
        /// Of the file, or of the member.
        pub name: String,
        pub title: String,
        pub file_type: String,
        /// Why some of the document is not searched, such as scanned pages.
        pub incomplete: Option<String>,
        /// One for each column.
        pub cells: Vec<Cell>,
    }

    #[derive(Default, Copy, Eq)]
    #[serde(rename_all = "kebab-case")]
    pub enum CellState {
        /// Not filled yet.
        #[default]
        Pending,
        Suggested,
        /// Kindred found no good candidate. The cell has the nearest passage, and no answer.
        NotFound,
        Confirmed,
        /// The user says that it is not in this document.
        Absent,
    }

    #[derive(Default)]
    pub struct Cell {
        pub state: CellState,
        pub passage: Option<CellPassage>,
        /// A few words of the passage, letter for letter.
        pub answer: Option<String>,
        /// The sentence that holds the answer, or that fits the question best, or the words that the user selected.
        /// A cell shows it where it has no `answer`.
        pub sentence: Option<String>,
        /// The chance that the passage answers the question: 1 if confirmed, and 0 if absent or pending.
        pub confidence: f32,
        /// It is a suggestion, or not found, and may well be wrong.
        pub unsure: bool,
        /// It is confirmed, and the document no longer has the words. `passage` is as it was then.
        pub changed: bool,
        pub note: Option<String>,
    }

    pub struct CellPassage {
        /// Its position in the document, from 0. Absent in a cell that has `changed`.
        pub index: Option<u32>,
        pub text: String,
        #[serde(flatten)]
        pub place: Place,
        /// The place for people: `p. iv`, `slide 3`.
        pub location: Option<String>,
    }

    #[derive(Copy, Eq)]
    pub struct CellRef {
        pub column: i64,
        pub row: DocumentRef,
    }

    #[serde(tag = "kind", rename_all = "lowercase")]
    pub enum CellEdit {
        /// Confirms a passage with the answer and sentence that were shown for it: the cell's own, or a candidate's.
        Confirm { passage: u32, answer: Option<String>, sentence: Option<String> },
        /// Confirms these words of the document, whatever their spacing. Where they occur more than once, `passage` or
        /// `page` tells which are meant.
        Quote { text: String, passage: Option<u32>, page: Option<u32> },
        Absent,
        /// Takes the decision back, so that Kindred suggests again. The note stays.
        Clear,
        /// An empty one removes the note.
        Note { text: String },
        /// Undoes an edit, given what that edit returned.
        Restore { work: CellWork },
    }

    /// All that the user has made of a cell.
    #[derive(Default)]
    pub struct CellWork {
        pub decision: Option<Decision>,
        pub note: Option<String>,
    }

    #[serde(tag = "kind", rename_all = "lowercase")]
    pub enum Decision {
        /// It keeps its words when the document changes or is split anew.
        Confirmed { quote: String, answer: Option<String>, passage: CellPassage },
        Absent,
    }

    /// All of a table, as the command line prints it and as it is exported.
    pub struct WholeTable {
        pub name: String,
        /// The questions.
        pub columns: Vec<String>,
        pub rows: Vec<Row>,
        /// As in `TableRows`.
        pub unsearched: u64,
        pub notice: Option<String>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum TableFormat {
        Xlsx,
        Docx,
        Csv,
    }
}

impl Cell {
    pub fn needs_review(&self) -> bool {
        self.unsure || self.changed
    }

    /// Its answer, or else its sentence. A cell that is not found shows neither.
    pub fn shown(&self) -> Option<&str> {
        match self.state {
            CellState::Suggested | CellState::Confirmed => self.answer.as_deref().or(self.sentence.as_deref()),
            CellState::Pending | CellState::NotFound | CellState::Absent => None,
        }
    }
}

impl TableFormat {
    pub const ALL: [Self; 3] = [Self::Xlsx, Self::Docx, Self::Csv];

    /// Its name for people, and its files' extension.
    pub fn file_type(self) -> (&'static str, &'static str) {
        match self {
            Self::Xlsx => ("Excel", "xlsx"),
            Self::Docx => ("Word", "docx"),
            Self::Csv => ("CSV", "csv"),
        }
    }
}
