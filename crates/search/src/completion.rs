//! Offers the library's values for the filter that is being typed.

use std::cmp::Reverse;

use kindred_store::Selection;
use kindred_text::{Query, UnfinishedFilter};
use kindred_types::{Completion, FacetCount, FilterKind, Result};

use crate::column::{ColumnKind, Value, folded};
use crate::index::Index;
use crate::scope::Scope;

/// More than are worth stepping through, where one more letter would narrow them.
const OFFERED: usize = 12;

/// Values with words that start as the typed ones do go first, and among those the commonest.
pub fn completions(index: &Index, query: &str) -> Result<Vec<Completion>> {
    let Some(filter) = UnfinishedFilter::at_end_of(query) else { return Ok(Vec::new()) };
    let kind = match filter.kind {
        FilterKind::Type => ColumnKind::Type,
        FilterKind::Within => ColumnKind::Name,
        FilterKind::Sender => ColumnKind::Sender,
        FilterKind::Author => ColumnKind::Author,
        FilterKind::Title => ColumnKind::Title,
        FilterKind::Tag => ColumnKind::Tag,
        FilterKind::Year => ColumnKind::Year,
        FilterKind::To => ColumnKind::Recipient,
        FilterKind::After | FilterKind::Before | FilterKind::Modified => return Ok(Vec::new()),
    };
    let column = index.column(kind)?;
    let typed = folded(filter.typed);
    let starts = Vec::from_iter(typed.split_whitespace().map(|word| format!(" {word}")));
    let documents = Scope::new(index, &Query::default(), &Selection::default())?.documents(index)?;
    let offer = |value: &Value| {
        let is_inside = starts.iter().all(|start| value.folded.contains(&start[1..]));
        let count = is_inside.then(|| value.count_in(&documents))??;
        Some((starts.iter().any(|start| !value.folded.contains(start)), count))
    };
    let mut offers = Vec::from_iter(column.0.iter().filter_map(offer));
    match kind {
        ColumnKind::Year => offers.sort_by(|a, b| (a.0, &b.1.value).cmp(&(b.0, &a.1.value))),
        _ => offers.sort_by_key(|(is_in_word, count)| (*is_in_word, Reverse(count.documents))),
    }
    // A value that is typed out needs no offer, unless others go on from it.
    if matches!(&offers[..], [(_, only)] if only.value.to_lowercase() == filter.typed.to_lowercase()) {
        return Ok(Vec::new());
    }
    let completion = |(_, FacetCount { value, documents })| {
        filter.completed(&value).map(|query| Completion { value, documents, query })
    };
    Ok(offers.into_iter().filter_map(completion).take(OFFERED).collect())
}
