//! Offers the library's values for the filter that is being typed.

use std::cmp::Reverse;

use kindred_store::Selection;
use kindred_text::{Query, UnfinishedFilter};
use kindred_types::{Completion, FilterKind, Result};

use crate::column::{ColumnKind, folded};
use crate::document_set::DocumentSet;
use crate::index::Index;
use crate::scope::Scope;

/// More than are worth stepping through, where one more letter would narrow them.
const OFFERED: usize = 12;

struct Offer<'a> {
    value: &'a str,
    documents: u32,
    /// Something that was typed stands only inside one of its words.
    is_in_word: bool,
}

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
    let scope = Scope::new(index, &Query::default(), &Selection::default())?;
    let documents = scope.among(DocumentSet::clone(&*index.searchable_documents()?));
    let mut offers = Vec::new();
    for (value, folded) in column.folded_with(starts.first().map_or("", |start| &start[1..])) {
        let is_inside = starts.iter().all(|start| folded.contains(&start[1..]));
        let count = if is_inside { value.count_in(&documents) } else { 0 };
        if count > 0 {
            let is_in_word = starts.iter().any(|start| !folded.contains(start));
            offers.push(Offer { value: &value.text, documents: count, is_in_word });
        }
    }
    match kind {
        ColumnKind::Year => offers.sort_unstable_by_key(|offer| (offer.is_in_word, Reverse(offer.value))),
        _ => offers.sort_unstable_by_key(|offer| (offer.is_in_word, Reverse(offer.documents), offer.value)),
    }
    // A value that is typed out needs no offer, unless others go on from it.
    if matches!(&offers[..], [only] if only.value.to_lowercase() == filter.typed.to_lowercase()) {
        return Ok(Vec::new());
    }
    let completion = |Offer { value, documents, .. }| {
        filter.completed(value).map(|query| Completion { value: value.to_owned(), documents, query })
    };
    Ok(offers.into_iter().filter_map(completion).take(OFFERED).collect())
}
