//! Makes, changes and removes tables and their columns.

use std::collections::HashSet;
use std::sync::Arc;

use kindred_inference::LibraryModels;
use kindred_search::Searcher;
use kindred_store::{Change, Database, Snapshot};
use kindred_types::{Code, DocumentId, DocumentRef, Error, Result, Table, TableScope, TableSearch};

use crate::filling::Requests;
use crate::finder::Finder;
use crate::learning::Profiles;
use crate::limits::{MOST_CELLS, check_size, checked_line, checked_questions};
use crate::rows::RowFinder;
use crate::sheet::Places;

pub struct Tables {
    pub(crate) database: Database,
    pub(crate) finder: Finder,
    pub(crate) row_finder: RowFinder,
    pub(crate) profiles: Profiles,
    pub(crate) places: Places,
    pub(crate) requests: Requests,
}

impl Tables {
    pub fn new(database: Database, searcher: Arc<Searcher>, models: LibraryModels) -> Self {
        Self {
            row_finder: RowFinder::new(database.clone(), searcher.clone()),
            finder: Finder { database: database.clone(), searcher, models },
            profiles: Profiles::default(),
            places: Places::default(),
            requests: Requests::default(),
            database,
        }
    }

    /// In the order in which they were made.
    pub fn all(&self) -> Result<Vec<Table>> {
        self.database.read(|snapshot| snapshot.table_ids()?.into_iter().map(|id| table(snapshot, id)).collect())
    }

    pub fn table(&self, id: i64) -> Result<Table> {
        self.database.read(|snapshot| table(snapshot, id))
    }

    pub fn named(&self, name: &str) -> Result<Option<Table>> {
        let name = checked_line("name", name)?;
        self.database.read(|snapshot| snapshot.table_named(&name)?.map(|id| table(snapshot, id)).transpose())
    }

    /// A name that is taken gets a number.
    pub async fn add(&self, name: &str, scope: &TableScope, questions: &[String]) -> Result<Table> {
        let name = checked_line("name", name)?;
        let questions = checked_questions(questions)?;
        let (search, chosen) = match scope.clone() {
            TableScope::Search { query, filters } => (Some(TableSearch { query, filters }), Vec::new()),
            TableScope::Documents { documents } => (None, ids_of(&documents)),
        };
        let found = self.row_finder.found_by(search.as_ref()).await?;
        check_size(found.documents.len() + chosen.len(), questions.len(), MOST_CELLS)?;
        self.change(|change| {
            let id = change.add_table(&free_name(change, &name)?)?;
            if let Some(search) = &search {
                change.set_table_search(id, search)?;
            }
            change.choose_rows(id, &chosen, true)?;
            questions.iter().try_for_each(|question| change.add_column(id, question))?;
            table(change, id)
        })
    }

    /// Questions that the table already has are skipped. A `search` takes the place of the table's own.
    pub async fn extend(&self, id: i64, questions: &[String], search: Option<TableSearch>) -> Result<Table> {
        let questions = checked_questions(questions)?;
        let mut extended = self.table(id)?;
        let known = Vec::from_iter(extended.columns.iter().map(|column| column.question.clone()));
        let columns = known.iter().chain(&questions).collect::<HashSet<&String>>().len();
        if columns == known.len() && search.is_none() {
            return Ok(extended);
        }
        extended.search = search.or(extended.search);
        check_size(self.sheet_of(extended.clone()).await?.rows.len(), columns, MOST_CELLS)?;
        self.change(|change| {
            table(change, id)?;
            if let Some(search) = &extended.search {
                change.set_table_search(id, search)?;
            }
            questions.iter().try_for_each(|question| change.add_column(id, question))?;
            table(change, id)
        })
    }

    pub fn rename(&self, id: i64, name: &str) -> Result<()> {
        let name = checked_line("name", name)?;
        self.change(|change| {
            if change.table_named(&name)?.is_some_and(|other| other != id) {
                return Err(Error::new(Code::Usage, format!("There is a table named {name}. Choose another name.")));
            }
            Ok(change.rename_table(id, &name)?)
        })
    }

    /// With its decisions and notes.
    pub fn remove(&self, id: i64) -> Result<()> {
        self.change(|change| Ok(change.remove_table(id)?))
    }

    /// Its decisions and notes stay, and its other cells are filled again.
    pub fn reword_column(&self, column: i64, question: &str) -> Result<()> {
        let question = checked_line("question", question)?;
        self.change(|change| match table_of(change, column)?.columns.iter().find(|other| other.question == question) {
            Some(same) if same.id == column => Ok(()),
            Some(_) => Err(Error::new(Code::Usage, "The table has this question already. Ask another.")),
            None => Ok(change.reword_column(column, &question)?),
        })
    }

    /// With its decisions and notes.
    pub fn remove_column(&self, column: i64) -> Result<()> {
        self.change(|change| Ok(change.remove_column(column)?))
    }

    /// Puts documents into a table, or takes them out, whatever its search finds. Their decisions are kept.
    pub fn include_rows(&self, id: i64, rows: &[DocumentRef], included: bool) -> Result<()> {
        self.change(|change| {
            table(change, id)?;
            Ok(change.choose_rows(id, &ids_of(rows), included)?)
        })
    }

    /// Writes, and has the filling look at what is to be done now.
    pub(crate) fn change<T>(&self, edit: impl FnOnce(&Change) -> Result<T>) -> Result<T> {
        self.database.write(edit).inspect(|_| self.requests.interrupt())
    }
}

fn ids_of(rows: &[DocumentRef]) -> Vec<DocumentId> {
    rows.iter().map(|row| DocumentId(row.document)).collect()
}

fn free_name(snapshot: &Snapshot, name: &str) -> Result<String> {
    let mut free = name.to_owned();
    let mut number = 1;
    while snapshot.table_named(&free)?.is_some() {
        number += 1;
        free = format!("{name} {number}");
    }
    Ok(free)
}

fn table(snapshot: &Snapshot, id: i64) -> Result<Table> {
    snapshot.table(id)?.ok_or_else(|| Error::new(Code::NotFound, "That table has been removed."))
}

pub fn table_of(snapshot: &Snapshot, column: i64) -> Result<Table> {
    let gone = || Error::new(Code::NotFound, "That question has been removed from its table.");
    table(snapshot, snapshot.table_of_column(column)?.ok_or_else(gone)?)
}
