//! Gives a table's rows and cells to the hosts.

use kindred_inference::Priority;
use kindred_store::{RowDocument, Snapshot};
use kindred_types::{
    Cell, CellRef, CellState, DocumentId, DocumentRef, Error, Result, Row, RowOrder, TableRows, WholeTable,
};

use crate::Tables;
use crate::candidates::{stored, suggestions};
use crate::cells::{candidate_cell, shown_row};
use crate::finder::{Task, may_have_answer};
use crate::rows::id_of;
use crate::scoring::ranked;
use crate::sheet::Sheet;
use crate::tables::table_of;

/// Past these, the user is quicker in the reader.
const SHOWN_CANDIDATES: usize = 5;

impl Tables {
    pub async fn order(&self, table: i64, order: &RowOrder) -> Result<Vec<DocumentRef>> {
        let sheet = self.sheet(table).await?;
        self.database.read(|snapshot| Ok(sheet.ordered(snapshot, order)?.into_iter().map(id_of).collect()))
    }

    /// These rows, but for those that have left the table. From now on they fill first.
    pub async fn rows(&self, table: i64, wanted: &[DocumentRef]) -> Result<TableRows> {
        let wanted = Vec::from_iter(wanted.iter().map(|row| DocumentId(row.document)));
        self.requests.show(table, &wanted);
        let sheet = self.sheet(table).await?;
        let rows = self.database.read(|snapshot| sheet.shown_rows(snapshot, sheet.rows_among(wanted)))?;
        let mut shown = TableRows {
            table: sheet.table.clone(),
            rows,
            total: sheet.rows.len() as u32,
            pending: 0,
            unsure: 0,
            decided: 0,
            unsearched: sheet.unsearched,
            notice: self.requests.failure(table).or(sheet.notice.clone()),
        };
        for cell in sheet.columns.iter().flat_map(|column| sheet.rows.iter().map(|row| column.outline(row))) {
            shown.pending += u32::from(cell.state == CellState::Pending);
            shown.unsure += u32::from(cell.needs_review());
            shown.decided += u32::from(matches!(cell.state, CellState::Confirmed | CellState::Absent));
        }
        Ok(shown)
    }

    /// The rows that `order` gives, as far as they are filled.
    pub async fn whole(&self, table: i64, order: &RowOrder) -> Result<WholeTable> {
        let sheet = self.sheet(table).await?;
        let rows = self.database.read(|snapshot| sheet.shown_rows(snapshot, sheet.ordered(snapshot, order)?))?;
        let columns = sheet.columns.into_iter().map(|column| column.question).collect();
        Ok(WholeTable { name: sheet.table.name, columns, rows, unsearched: sheet.unsearched, notice: sheet.notice })
    }

    /// Whether the answer model could give any of the table's cells a short answer.
    pub async fn has_use_for_answers(&self, table: i64) -> Result<bool> {
        let sheet = self.sheet(table).await?;
        Ok(sheet.columns.iter().any(|column| sheet.rows.iter().any(|row| may_have_answer(&column.question, row))))
    }

    /// The next cell that needs a review: down each column, and round to the start.
    pub async fn next_unsure(&self, table: i64, order: &RowOrder, after: Option<CellRef>) -> Result<Option<CellRef>> {
        let sheet = self.sheet(table).await?;
        let rows = self.database.read(|snapshot| sheet.ordered(snapshot, order))?;
        let mut cells =
            Vec::from_iter(sheet.columns.iter().flat_map(|column| rows.iter().map(move |&row| (column, row))));
        if let Some(after) = after {
            let in_column = |at: &usize| cells[*at].0.id == after.column;
            let own = (0..cells.len()).filter(in_column).find(|&at| cells[at].1.document.0 == after.row.document);
            // A decision may have taken its row out of a filter.
            let start = own.map(|at| at + 1).or((0..cells.len()).find(in_column)).unwrap_or(0);
            cells.rotate_left(start);
        }
        let next = cells.into_iter().find(|(column, row)| column.outline(row).needs_review());
        Ok(next.map(|(column, row)| CellRef { column: column.id, row: id_of(row) }))
    }

    /// A cell's best few passages, best first, each as a suggested cell. Nothing is stored.
    pub async fn candidates(&self, cell: CellRef) -> Result<Vec<Cell>> {
        let (question, row) = self.database.read(|snapshot| question_and_row(snapshot, cell))?;
        let installed = self.finder.installed().await?;
        let task = Task { question: &question, row: &row, installed: &installed, priority: Priority::Snippet };
        let candidates = match self.database.read(|snapshot| stored(snapshot, cell.column, &row))? {
            Some((_, candidates)) => candidates,
            None => self.finder.candidates(task).await?,
        };
        // They keep the order that the cell shows, whatever reading them brings.
        let mut cells = Vec::new();
        for ((at, _), mut suggestion) in
            ranked(&candidates).into_iter().zip(suggestions(&candidates)).take(SHOWN_CANDIDATES)
        {
            let mut candidate = candidates[at].clone();
            if candidate.sentence.is_none() {
                self.finder.read(task, &mut candidate).await?;
            }
            suggestion.answer = candidate.answer;
            suggestion.sentence = candidate.sentence;
            cells.push(self.database.read(|snapshot| candidate_cell(snapshot, &row, &suggestion))?);
        }
        Ok(cells)
    }
}

impl Sheet {
    fn shown_rows(&self, snapshot: &Snapshot, rows: Vec<&RowDocument>) -> Result<Vec<Row>> {
        let shown = |row: &RowDocument| {
            let cells = self.columns.iter().map(|column| column.cell(snapshot, row)).collect::<Result<_>>()?;
            shown_row(snapshot, row, cells)
        };
        rows.into_iter().map(shown).collect()
    }
}

pub fn question_and_row(snapshot: &Snapshot, cell: CellRef) -> Result<(String, RowDocument)> {
    let column = table_of(snapshot, cell.column)?.columns.into_iter().find(|column| column.id == cell.column);
    let row = snapshot.row_documents([DocumentId(cell.row.document)])?.pop();
    column.map(|column| column.question).zip(row).ok_or_else(Error::gone)
}
