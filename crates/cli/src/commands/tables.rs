//! `table`: makes, fills, corrects and exports tables of documents by questions.

use std::path::Path;

use anyhow::Result;
use console::style;
use indicatif::{ProgressBar, ProgressStyle};
use kindred_library::types::files::IfExists;
use kindred_library::types::{
    Cell, CellEdit, CellRef, CellState, Filters, ModelTask, RowOrder, Table, TableFormat, TableScope, TableSearch,
    WholeTable,
};
use kindred_library::{Code, Error, Library};
use serde_json::json;

use super::Context;
use crate::args::TableCommand;
use crate::output::{counted, line, origin, plain};

pub async fn run(context: &Context, command: TableCommand) -> Result<()> {
    let library = context.open()?;
    match command {
        TableCommand::Run { name, ask, query, filters } => {
            let is_given = query.is_some() || filters.0 != Filters::default();
            let search = is_given.then(|| TableSearch { query: query.unwrap_or_default(), filters: filters.0 });
            let table = make_or_extend(&library, &name, &ask, search).await?;
            fetch_answer_model(context, &library, &table).await?;
            fill(&library, &table).await?;
            context.output.print(&library.tables.whole(table.id, &RowOrder::default()).await?, describe)
        }
        TableCommand::Confirm { name, path, member, ask, quote, absent, undo, note } => {
            let cell = cell(&library, &named(&library, &name)?, &path, member.as_deref(), &ask)?;
            let quote = quote.map(|text| CellEdit::Quote { text, passage: None, page: None });
            let decision = quote.or(absent.then_some(CellEdit::Absent)).or(undo.then_some(CellEdit::Clear));
            library.tables.edit_all(cell, decision.into_iter().chain(note.map(|text| CellEdit::Note { text })))?;
            context.output.done("The cell is saved.".to_owned())
        }
        TableCommand::Export { name, file, force } => {
            let table = named(&library, &name)?;
            let format = format_of(&file)?;
            fill(&library, &table).await?;
            let if_exists = if force { IfExists::Replace } else { IfExists::Refuse };
            library.export_table(table.id, &RowOrder::default(), format, &file, if_exists).await?;
            context.output.done(format!("Wrote {}.", file.display()))
        }
        TableCommand::List => {
            let tables = library.tables.all()?;
            context.output.print(&json!({ "tables": tables }), |_| describe_tables(&tables))
        }
        TableCommand::Remove { name } => {
            let table = named(&library, &name)?;
            library.tables.remove(table.id)?;
            let work = counted(table.decisions.into(), "cell");
            context.output.done(format!("Removed {}, with your work on {work}.", table.name))
        }
    }
}

async fn make_or_extend(
    library: &Library,
    name: &str,
    questions: &[String],
    search: Option<TableSearch>,
) -> Result<Table> {
    if let Some(table) = library.tables.named(name)? {
        return Ok(library.tables.extend(table.id, questions, search).await?);
    }
    if questions.is_empty() {
        return Err(no_table(name).into());
    }
    let TableSearch { query, filters } = search.unwrap_or_default();
    Ok(library.tables.add(name, &TableScope::Search { query, filters }, questions).await?)
}

/// A table is of use without the model, so a failed download is only a warning.
async fn fetch_answer_model(context: &Context, library: &Library, table: &Table) -> Result<()> {
    if library.tables.has_use_for_answers(table.id).await?
        && let Err(error) = context.with_progress(library.fetch_optional_model(ModelTask::Answering)).await
    {
        eprintln!("kindred: warning: Cells have sentences and no short answers. {}", plain(&error.message));
    }
    Ok(())
}

async fn fill(library: &Library, table: &Table) -> Result<()> {
    let style = ProgressStyle::with_template("{spinner} Filling {human_pos} of {human_len} cells");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
    let show = |done: usize, cells: usize| {
        bar.set_length(cells as u64);
        bar.set_position(done as u64);
    };
    let filled = library.tables.fill(table.id, &show).await;
    bar.finish_and_clear();
    Ok(filled?)
}

fn named(library: &Library, name: &str) -> Result<Table> {
    Ok(library.tables.named(name)?.ok_or_else(|| no_table(name))?)
}

fn no_table(name: &str) -> Error {
    let next = "See `kindred table list`, or make one with `kindred table run NAME --ask QUESTION`";
    Error::new(Code::NotFound, format!("There is no table named {name}. {next}."))
}

fn cell(library: &Library, table: &Table, path: &Path, member: Option<&str>, question: &str) -> Result<CellRef> {
    let column = table.columns.iter().find(|column| column.question.split(' ').eq(question.split_whitespace()));
    let Some(column) = column else {
        let message = format!("{} does not ask this. `kindred table list` shows its questions.", table.name);
        return Err(Error::new(Code::NotFound, message).into());
    };
    let row = match member {
        Some(member) => library.member_document(path, member)?,
        None => library.first_document(path)?,
    };
    Ok(CellRef { column: column.id, row })
}

fn format_of(file: &Path) -> Result<TableFormat> {
    let fits =
        |format: &TableFormat| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(format.file_type().1));
    let unknown = || Error::new(Code::Usage, format!("Name {} .xlsx, .docx or .csv.", file.display()));
    Ok(TableFormat::ALL.into_iter().find(fits).ok_or_else(unknown)?)
}

fn describe(table: &WholeTable) -> Vec<String> {
    let mut lines = Vec::new();
    for row in &table.rows {
        lines.push(style(origin(&row.path, row.member.as_deref())).bold().to_string());
        lines.extend(row.incomplete.iter().map(|why| format!("  Not wholly searched. {}", line(why))));
        for (question, cell) in table.columns.iter().zip(&row.cells) {
            lines.push(format!("  {}  {}", style(line(question)).dim(), describe_cell(cell)));
        }
        lines.push(String::new());
    }
    let documents = counted(table.rows.len() as u64, "document");
    lines.push(format!("{}: {documents} by {}.", line(&table.name), counted(table.columns.len() as u64, "question")));
    if table.unsearched > 0 {
        lines.push(format!("Not searched: {}. See `kindred status`.", counted(table.unsearched, "file")));
    }
    lines.extend(table.notice.iter().map(|notice| plain(notice)));
    lines
}

fn describe_cell(cell: &Cell) -> String {
    let state = match cell.state {
        CellState::Pending => Some("not filled yet"),
        CellState::Suggested => cell.unsure.then_some("unsure"),
        CellState::NotFound => Some("not found"),
        CellState::Confirmed if cell.changed => Some("confirmed, but the text has changed"),
        CellState::Confirmed => Some("confirmed"),
        CellState::Absent => Some("not in this document"),
    };
    let place = cell.shown().and(cell.passage.as_ref()).and_then(|passage| passage.location.as_deref());
    let remarks = Vec::from_iter([place, state, cell.note.as_deref()].into_iter().flatten()).join(", ");
    let remarks = (!remarks.is_empty()).then(|| style(format!("({})", line(&remarks))).cyan().to_string());
    Vec::from_iter(cell.shown().map(line).into_iter().chain(remarks)).join(" ")
}

fn describe_tables(tables: &[Table]) -> Vec<String> {
    if tables.is_empty() {
        return vec!["There are no tables. Make one with `kindred table run NAME --ask QUESTION`.".to_owned()];
    }
    let describe = |table: &Table| {
        let questions = table.columns.iter().map(|column| format!("  {}", line(&column.question)));
        Vec::from_iter([style(line(&table.name)).bold().to_string()].into_iter().chain(questions))
    };
    tables.iter().flat_map(describe).collect()
}
