//! What a cell and a row show. The user's decision goes before Kindred's suggestion.

use std::ops::Range;
use std::path::Path;

use kindred_extract::{Problem, page_unit};
use kindred_search::{place_of, title_or_name};
use kindred_store::{Role, RowDocument, Snapshot};
use kindred_types::paths::{name_of, shown};
use kindred_types::{Cell, CellPassage, CellState, Code, Decision, Field, PassageId, Result, Row};

use crate::candidates::Suggestion;
use crate::rows::id_of;
use crate::scoring::{is_found, is_unsure};
use crate::sheet::{SheetColumn, Work};

impl SheetColumn {
    /// The cell without the document's words, which is quick to make for a whole table.
    pub fn outline(&self, row: &RowDocument) -> Cell {
        let work = self.work.get(&row.document);
        let cell = match work.and_then(|work| work.made.decision.as_ref()) {
            Some(Decision::Confirmed { .. }) => {
                let changed = work.is_some_and(|work| work.place.is_none());
                Cell { state: CellState::Confirmed, confidence: 1.0, changed, ..Cell::default() }
            }
            Some(Decision::Absent) => Cell { state: CellState::Absent, ..Cell::default() },
            None if self.filled.contains_key(&row.document) => outline_of(self.suggestion(row)),
            None => Cell::default(),
        };
        Cell { note: work.and_then(|work| work.made.note.clone()), ..cell }
    }

    pub fn cell(&self, snapshot: &Snapshot, row: &RowDocument) -> Result<Cell> {
        let outline = self.outline(row);
        let Some(Work { made, place, .. }) = self.work.get(&row.document).filter(|work| work.made.decision.is_some())
        else {
            return with_words(snapshot, row, outline, self.suggestion(row));
        };
        let Some(Decision::Confirmed { quote, answer, passage }) = made.decision.clone() else { return Ok(outline) };
        let now = place.map(|index| cell_passage(snapshot, row, index)).transpose()?.flatten();
        let passage = now.unwrap_or(CellPassage { index: None, ..passage });
        Ok(Cell { passage: Some(passage), answer, sentence: Some(quote), ..outline })
    }
}

fn outline_of(suggestion: Option<&Suggestion>) -> Cell {
    let confidence = suggestion.map_or(0.0, |suggestion| suggestion.confidence);
    let state = if is_found(confidence) { CellState::Suggested } else { CellState::NotFound };
    Cell { state, confidence, unsure: is_unsure(confidence), ..Cell::default() }
}

/// The cell of a document on which the user has not worked.
pub fn suggested_cell(snapshot: &Snapshot, row: &RowDocument, suggestion: Option<&Suggestion>) -> Result<Cell> {
    with_words(snapshot, row, outline_of(suggestion), suggestion)
}

/// A candidate that the user has asked to see, with its answer however unlikely it is.
pub fn candidate_cell(snapshot: &Snapshot, row: &RowDocument, suggestion: &Suggestion) -> Result<Cell> {
    let outline = Cell { state: CellState::Suggested, ..outline_of(Some(suggestion)) };
    with_words(snapshot, row, outline, Some(suggestion))
}

fn with_words(snapshot: &Snapshot, row: &RowDocument, outline: Cell, suggestion: Option<&Suggestion>) -> Result<Cell> {
    let Some(suggestion) = suggestion else { return Ok(outline) };
    let Some(passage) = cell_passage(snapshot, row, suggestion.passage)? else { return Ok(outline) };
    let words = |range: &Option<Range<usize>>| Some(passage.text.get(range.clone()?)?.to_owned());
    let answer = if outline.state == CellState::NotFound { None } else { words(&suggestion.answer) };
    // A passage that has only just become the best one stands whole until its sentence is chosen.
    let sentence = words(&suggestion.sentence).unwrap_or_else(|| passage.text.clone());
    Ok(Cell { passage: Some(passage), answer, sentence: Some(sentence), ..outline })
}

pub fn cell_passage(snapshot: &Snapshot, row: &RowDocument, index: u32) -> Result<Option<CellPassage>> {
    let Some(passage) = snapshot.passage(PassageId::new(row.document, index))? else { return Ok(None) };
    let place = place_of(&passage);
    let location = place.describe(page_unit(&row.file_type));
    Ok(Some(CellPassage { index: Some(index), text: passage.text, place, location }))
}

pub fn shown_row(snapshot: &Snapshot, row: &RowDocument, cells: Vec<Cell>) -> Result<Row> {
    Ok(Row {
        id: id_of(row),
        path: shown(&row.path),
        member: row.member.clone(),
        name: name(row),
        title: title(snapshot, row)?,
        file_type: row.file_type.clone(),
        incomplete: why_incomplete(snapshot, row)?,
        cells,
    })
}

pub fn name(row: &RowDocument) -> String {
    name_of(row.member.as_ref().map_or(&row.path, Path::new))
}

pub fn title(snapshot: &Snapshot, row: &RowDocument) -> Result<String> {
    let title = snapshot.some_details(row.file, row.document, &[Field::Title])?.first(Field::Title);
    Ok(title_or_name(&title, &row.member, &row.path))
}

fn why_incomplete(snapshot: &Snapshot, row: &RowDocument) -> Result<Option<String>> {
    let problems = snapshot.problems_of(row.file)?;
    let own = problems.iter().filter(|problem| problem.member.is_none() || problem.member == row.member);
    if let Some(cause) = own.map(|problem| &problem.cause).find(|cause| cause.code != Code::Empty) {
        return Ok(Some(Problem::from_stored(cause.code, &cause.facts).message));
    }
    let Some(model) = snapshot.model(Role::Current)? else { return Ok(None) };
    let is_waiting = snapshot.awaits_vectors(model.id, row.document)?;
    Ok(is_waiting.then(|| "Some of it is not embedded yet, and is found only by its words.".to_owned()))
}
