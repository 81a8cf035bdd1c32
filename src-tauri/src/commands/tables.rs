//! Tables of documents by questions. They fill by themselves, and the event `tables` says that one may have changed.

use kindred_library::Result;
use kindred_library::types::files::IfExists;
use kindred_library::types::{
    Cell, CellEdit, CellRef, CellWork, DocumentRef, RowOrder, Table, TableFormat, TableRows, TableScope,
};
use tauri::{AppHandle, Manager, State};

use crate::dialogs;
use crate::state::AppState;

commands!(
    pub async fn tables(state: State<'_, AppState>) -> Result<Vec<Table>> {
        state.library()?.tables.all()
    }

    /// A name that is taken gets a number. `questions` may be another table's.
    pub async fn add_table(
        state: State<'_, AppState>,
        name: String,
        scope: TableScope,
        questions: Vec<String>,
    ) -> Result<Table> {
        state.library()?.tables.add(&name, &scope, &questions).await
    }

    pub async fn rename_table(state: State<'_, AppState>, table: i64, name: String) -> Result<()> {
        state.library()?.tables.rename(table, &name)
    }

    /// Its decisions and notes go with it.
    pub async fn remove_table(state: State<'_, AppState>, table: i64) -> Result<()> {
        state.library()?.tables.remove(table)
    }

    /// Questions that the table already has are skipped.
    pub async fn add_columns(state: State<'_, AppState>, table: i64, questions: Vec<String>) -> Result<Table> {
        state.library()?.tables.extend(table, &questions, None).await
    }

    /// Its decisions and notes stay, and its other cells are filled again.
    pub async fn reword_column(state: State<'_, AppState>, column: i64, question: String) -> Result<()> {
        state.library()?.tables.reword_column(column, &question)
    }

    /// Its decisions and notes go with it.
    pub async fn remove_column(state: State<'_, AppState>, column: i64) -> Result<()> {
        state.library()?.tables.remove_column(column)
    }

    /// Adds documents to a table, or takes them out of it, whatever its scope says. Their decisions are kept.
    pub async fn include_rows(
        state: State<'_, AppState>,
        table: i64,
        rows: Vec<DocumentRef>,
        included: bool,
    ) -> Result<()> {
        state.library()?.tables.include_rows(table, &rows, included)
    }

    pub async fn table_order(state: State<'_, AppState>, table: i64, order: RowOrder) -> Result<Vec<DocumentRef>> {
        state.library()?.tables.order(table, &order).await
    }

    /// These rows, but for those that have left the table. They fill first, then the rest, then other tables.
    pub async fn table_rows(state: State<'_, AppState>, table: i64, rows: Vec<DocumentRef>) -> Result<TableRows> {
        state.library()?.tables.rows(table, &rows).await
    }

    /// The cell's best few passages, best first, each as a suggested cell. Nothing is stored.
    pub async fn cell_candidates(state: State<'_, AppState>, cell: CellRef) -> Result<Vec<Cell>> {
        state.library()?.tables.candidates(cell).await
    }

    /// Gives what the cell had before, for an edit of the kind `restore`.
    pub async fn edit_cell(state: State<'_, AppState>, cell: CellRef, edit: CellEdit) -> Result<CellWork> {
        state.library()?.tables.edit(cell, edit)
    }

    /// The next unsure or changed cell, down each column and round to the start.
    pub async fn next_unsure_cell(
        state: State<'_, AppState>,
        table: i64,
        order: RowOrder,
        after: Option<CellRef>,
    ) -> Result<Option<CellRef>> {
        state.library()?.tables.next_unsure(table, &order, after).await
    }

    /// Asks where to save the rows that `order` gives. False if the user cancels.
    pub async fn export_table(app: AppHandle, table: i64, order: RowOrder, format: TableFormat) -> Result<bool> {
        let library = app.state::<AppState>().library()?;
        let name = library.tables.table(table)?.name;
        let Some(to) = dialogs::save(&app, "Export", &name, format.file_type()) else { return Ok(false) };
        library.export_table(table, &order, format, &to, IfExists::Replace).await?;
        Ok(true)
    }
);
