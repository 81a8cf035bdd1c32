//! Filters and sorts a table's rows.

use std::cmp::Ordering;

use alphanumeric_sort::compare_str;
use kindred_store::{RowDocument, Snapshot};
use kindred_text::fold;
use kindred_types::paths::shown;
use kindred_types::{CellState, Result, RowFilter, RowOrder, RowSort, SortKey};

use crate::cells::{name, title};
use crate::sheet::{Sheet, SheetColumn};

enum Key {
    Text(String),
    Number(f32),
}

impl Sheet {
    /// A filter or a sort by a column that has been removed does nothing.
    pub fn ordered(&self, snapshot: &Snapshot, order: &RowOrder) -> Result<Vec<&RowDocument>> {
        let mut keyed = Vec::new();
        'rows: for row in &self.rows {
            for filter in &order.filters {
                if !self.passes(snapshot, row, filter)? {
                    continue 'rows;
                }
            }
            let key = order.sort.as_ref().map(|sort| self.key(snapshot, row, sort)).transpose()?;
            keyed.push((key.flatten(), row));
        }
        let descending = order.sort.as_ref().is_some_and(|sort| sort.descending);
        keyed.sort_by(|(a, _), (b, _)| compare(a.as_ref(), b.as_ref(), descending));
        Ok(keyed.into_iter().map(|(_, row)| row).collect())
    }

    fn column(&self, id: i64) -> Option<&SheetColumn> {
        self.columns.iter().find(|column| column.id == id)
    }

    fn passes(&self, snapshot: &Snapshot, row: &RowDocument, filter: &RowFilter) -> Result<bool> {
        let wanted = folded(&filter.text);
        let holds = |text: &str| folded(text).contains(&wanted);
        let Some(id) = filter.column else {
            return Ok(holds(&shown(&row.path)) || holds(&name(row)) || holds(&title(snapshot, row)?));
        };
        let Some(column) = self.column(id) else { return Ok(true) };
        let outline = column.outline(row);
        let is_in_state = filter.states.is_empty() || filter.states.contains(&outline.state);
        if !is_in_state || filter.unsure && !outline.needs_review() {
            return Ok(false);
        }
        if wanted.is_empty() {
            return Ok(true);
        }
        let cell = column.cell(snapshot, row)?;
        let sentence = cell.shown().and(cell.sentence.as_deref());
        Ok([cell.shown(), sentence, cell.note.as_deref()].into_iter().flatten().any(holds))
    }

    fn key(&self, snapshot: &Snapshot, row: &RowDocument, sort: &RowSort) -> Result<Option<Key>> {
        let Some(id) = sort.column else { return Ok(Some(Key::Text(folded(&name(row))))) };
        let Some(column) = self.column(id) else { return Ok(None) };
        Ok(match sort.by {
            SortKey::Text => column.cell(snapshot, row)?.shown().map(|text| Key::Text(sortable(text))),
            SortKey::Confidence => {
                let cell = column.outline(row);
                (cell.state != CellState::Pending).then_some(Key::Number(cell.confidence))
            }
        })
    }
}

/// Rows without a key come last either way.
fn compare(a: Option<&Key>, b: Option<&Key>, descending: bool) -> Ordering {
    let order = match (a, b) {
        (Some(Key::Text(a)), Some(Key::Text(b))) => compare_str(a, b),
        (Some(Key::Number(a)), Some(Key::Number(b))) => a.total_cmp(b),
        _ => return a.is_none().cmp(&b.is_none()),
    };
    if descending { order.reverse() } else { order }
}

fn folded(text: &str) -> String {
    fold(&Vec::from_iter(text.split_whitespace()).join(" "))
}

/// Without the commas between thousands, so that 950 comes before 7,200.
fn sortable(text: &str) -> String {
    let text = folded(text);
    let is_separator = |at: usize| {
        let digits_after = text[at + 1..].bytes().take_while(u8::is_ascii_digit).count();
        digits_after == 3 && text[..at].ends_with(|last: char| last.is_ascii_digit())
    };
    let letters = text.char_indices().filter(|&(at, letter)| letter != ',' || !is_separator(at));
    letters.map(|(_, letter)| letter).skip_while(|letter| !letter.is_alphanumeric()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_sort_by_value_and_empty_cells_come_last_both_ways() {
        let sorted = |descending: bool| {
            let mut texts = [Some("$7,200"), None, Some("Zürich"), Some("950 euros"), Some("austria"), Some("12,000")];
            let key = |text: &Option<&str>| text.map(|text| Key::Text(sortable(text)));
            texts.sort_by(|a, b| compare(key(a).as_ref(), key(b).as_ref(), descending));
            texts.map(Option::unwrap_or_default)
        };
        assert_eq!(sorted(false), ["950 euros", "$7,200", "12,000", "austria", "Zürich", ""]);
        assert_eq!(sorted(true), ["Zürich", "austria", "12,000", "$7,200", "950 euros", ""]);
    }
}
