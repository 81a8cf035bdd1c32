//! A table as it stands: its rows, what has been found for its cells, and what the user has made of them.

use std::collections::HashMap;

use kindred_quotes::place_of_words;
use kindred_store::{CellBasis, RowDocument, Snapshot};
use kindred_types::{CellWork, Column, Decision, DocumentId, PassageId, Result, Table};
use quick_cache::sync::Cache;

use crate::Tables;
use crate::candidates::Suggestion;
use crate::limits::MOST_CELLS;
use crate::rows::rows_of;

pub struct Sheet {
    pub table: Table,
    /// In the order of their paths.
    pub rows: Vec<RowDocument>,
    /// In the order of the table's.
    pub columns: Vec<SheetColumn>,
    pub unsearched: u64,
    pub notice: Option<String>,
}

pub struct SheetColumn {
    pub id: i64,
    pub question: String,
    /// Only the cells that were filled from their document as it is now.
    pub filled: HashMap<DocumentId, Filled>,
    pub work: HashMap<DocumentId, Work>,
    /// How many cells and decisions it has had, and how many of those it has learnt from.
    pub revision: i64,
    pub learnt: i64,
}

pub struct Filled {
    pub basis: CellBasis,
    /// `None` where the search gave no passage.
    pub suggestion: Option<Suggestion>,
}

pub struct Work {
    pub made: CellWork,
    /// The passage in which the confirmed words start, if the document still has them.
    pub place: Option<u32>,
}

/// Where confirmed words stand, by the document, its revision, the words and the passage that they were taken from.
pub struct Places(Cache<(DocumentId, String, String, Option<u32>), Option<u32>>);

impl Default for Places {
    fn default() -> Self {
        Self(Cache::new(MOST_CELLS))
    }
}

impl Places {
    fn of(&self, snapshot: &Snapshot, row: &RowDocument, work: &CellWork) -> Result<Option<u32>> {
        let Some(Decision::Confirmed { quote, passage, .. }) = &work.decision else { return Ok(None) };
        let key = (row.document, row.revision.clone(), quote.clone(), passage.index);
        self.0.get_or_insert_with(&key, || {
            if let Some(index) = passage.index
                && let Some(now) = snapshot.passage(PassageId::new(row.document, index))?
                && now.text == passage.text
                && now.text.contains(quote)
            {
                return Ok(Some(index));
            }
            let found = place_of_words(snapshot, row.document, quote, None, passage.place.page)?;
            // The search goes by letters alone, and 1.5% is not 15%.
            Ok(found.filter(|(_, words)| without_spacing(words).eq(without_spacing(quote))).map(|(index, _)| index))
        })
    }
}

fn without_spacing(text: &str) -> impl Iterator<Item = char> {
    text.trim_matches(|letter: char| !letter.is_alphanumeric()).chars().filter(|letter| !letter.is_whitespace())
}

impl Tables {
    pub(crate) async fn sheet(&self, table: i64) -> Result<Sheet> {
        self.sheet_of(self.table(table)?).await
    }

    pub(crate) async fn sheet_of(&self, table: Table) -> Result<Sheet> {
        let found = self.row_finder.found_by(table.search.as_ref()).await?;
        self.database.read(|snapshot| {
            let mut chosen = snapshot.chosen_rows(table.id)?;
            let mut work = Vec::new();
            for column in &table.columns {
                work.push(snapshot.column_work(column.id)?);
            }
            // A document on which the user has worked stays, wherever it moves and whatever outranks it.
            for (document, _) in work.iter().flatten() {
                chosen.entry(*document).or_insert(true);
            }
            let rows = rows_of(snapshot, &found, &chosen)?;
            let by_document = rows.iter().map(|row| (row.document, row)).collect();
            let column = |(column, work)| self.column(snapshot, column, work, &by_document);
            let columns = table.columns.iter().zip(work).map(column).collect::<Result<_>>()?;
            Ok(Sheet { table, rows, columns, unsearched: found.unsearched, notice: found.notice.clone() })
        })
    }

    fn column(
        &self,
        snapshot: &Snapshot,
        column: &Column,
        all_work: Vec<(DocumentId, CellWork)>,
        rows: &HashMap<DocumentId, &RowDocument>,
    ) -> Result<SheetColumn> {
        let mut filled = HashMap::new();
        for (document, (basis, json)) in snapshot.suggestions(column.id)? {
            if rows.get(&document).is_some_and(|row| row.revision == basis.revision)
                && let Ok(suggestion) = serde_json::from_str(&json)
            {
                filled.insert(document, Filled { basis, suggestion });
            }
        }
        let mut work = HashMap::new();
        for (document, made) in all_work {
            if let Some(row) = rows.get(&document) {
                work.insert(document, Work { place: self.places.of(snapshot, row, &made)?, made });
            }
        }
        let (revision, learnt) = snapshot.column_revisions(column.id)?;
        Ok(SheetColumn { id: column.id, question: column.question.clone(), filled, work, revision, learnt })
    }
}

impl Sheet {
    /// Those of these that are rows, in the same order.
    pub fn rows_among(&self, documents: impl IntoIterator<Item = DocumentId>) -> Vec<&RowDocument> {
        let rows: HashMap<DocumentId, &RowDocument> = self.rows.iter().map(|row| (row.document, row)).collect();
        documents.into_iter().filter_map(|document| rows.get(&document).copied()).collect()
    }
}

impl SheetColumn {
    pub fn suggestion(&self, row: &RowDocument) -> Option<&Suggestion> {
        self.filled.get(&row.document)?.suggestion.as_ref()
    }
}
