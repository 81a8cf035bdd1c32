//! What the user makes of a cell. Kindred never changes it.

use kindred_quotes::place_of_words;
use kindred_search::with_whole_brackets;
use kindred_store::{RowDocument, Snapshot};
use kindred_text::tokens;
use kindred_types::{CellEdit, CellPassage, CellRef, CellWork, Code, Decision, Error, Result};

use crate::Tables;
use crate::cells::{cell_passage, name};
use crate::finder::sentences_around;
use crate::limits::check_text;
use crate::showing::question_and_row;

/// A selection of up to so many words is the cell's short answer, and its sentence the quotation.
const MOST_ANSWER_WORDS: usize = 12;

impl Tables {
    /// Returns what the cell had before, with which [`CellEdit::Restore`] undoes the edit.
    pub fn edit(&self, cell: CellRef, edit: CellEdit) -> Result<CellWork> {
        self.edit_all(cell, [edit])
    }

    /// Makes all of the edits, or none.
    pub fn edit_all(&self, cell: CellRef, edits: impl IntoIterator<Item = CellEdit>) -> Result<CellWork> {
        let before = self.database.write(|change| {
            let (_, row) = question_and_row(change, cell)?;
            let own = change.column_work(cell.column)?.into_iter().rfind(|(document, _)| *document == row.document);
            let before = own.map(|(_, work)| work).unwrap_or_default();
            let after = edits.into_iter().try_fold(before.clone(), |work, edit| edited(change, &row, work, edit))?;
            change.set_cell_work(cell.column, row.document, &after)?;
            Ok(before)
        })?;
        self.requests.learn_first(cell.column);
        Ok(before)
    }
}

fn edited(snapshot: &Snapshot, row: &RowDocument, work: CellWork, edit: CellEdit) -> Result<CellWork> {
    let decision = match edit {
        CellEdit::Confirm { passage, answer, sentence } => Some(confirmed(snapshot, row, passage, answer, sentence)?),
        CellEdit::Quote { text, passage, page } => Some(quoted(snapshot, row, &text, passage, page)?),
        CellEdit::Absent => Some(Decision::Absent),
        CellEdit::Clear => None,
        CellEdit::Note { text } => {
            check_text("note", &text)?;
            let note = Some(text.trim().to_owned()).filter(|note| !note.is_empty());
            return Ok(CellWork { note, ..work });
        }
        CellEdit::Restore { work } => return Ok(work),
    };
    Ok(CellWork { decision, ..work })
}

fn confirmed(
    snapshot: &Snapshot,
    row: &RowDocument,
    index: u32,
    answer: Option<String>,
    sentence: Option<String>,
) -> Result<Decision> {
    let passage = cell_passage(snapshot, row, index)?.ok_or_else(Error::gone)?;
    let quote = sentence.unwrap_or_else(|| passage.text.clone());
    // The document may have changed since the cell was shown.
    if !passage.text.contains(&quote) || answer.as_ref().is_some_and(|answer| !quote.contains(answer)) {
        return Err(Error::gone());
    }
    Ok(Decision::Confirmed { quote, answer, passage })
}

fn quoted(
    snapshot: &Snapshot,
    row: &RowDocument,
    selection: &str,
    passage: Option<u32>,
    page: Option<u32>,
) -> Result<Decision> {
    check_text("quotation", selection)?;
    let missing = || {
        let message = format!("{} does not have these words. Quote its text as it is written.", name(row));
        Error::new(Code::NotFound, message)
    };
    let (index, words) = place_of_words(snapshot, row.document, selection, passage, page)?.ok_or_else(missing)?;
    Ok(decision_for(cell_passage(snapshot, row, index)?.ok_or_else(missing)?, selection.trim(), words))
}

/// `words` are the selection as the document has it, without the marks at its ends.
fn decision_for(passage: CellPassage, selection: &str, words: String) -> Decision {
    let words = match passage.text.find(&words) {
        _ if passage.text.contains(selection) => selection.to_owned(),
        Some(at) => passage.text[with_whole_brackets(&passage.text, at..at + words.len())].to_owned(),
        None => words,
    };
    if tokens(&words).len() > MOST_ANSWER_WORDS {
        return Decision::Confirmed { quote: words, answer: None, passage };
    }
    let sentence = passage.text.find(&words).map(|at| sentences_around(&passage.text, &(at..at + words.len())));
    let quote = sentence.map_or(&*words, |sentence| &passage.text[sentence]).to_owned();
    Decision::Confirmed { quote, answer: Some(words), passage }
}
