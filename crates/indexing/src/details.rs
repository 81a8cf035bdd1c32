//! Brings what readers and catalogues say of a document into the library's form.

use kindred_store::{Details, Field};

/// The fields that a plain query finds, though they are no part of the text.
const KEYWORDS: [Field; 6] = [Field::Author, Field::Tag, Field::Alias, Field::Doi, Field::Arxiv, Field::Isbn];
/// A paper may have a thousand authors, and its first passage would rank as a very long one.
const MOST_OF_A_FIELD: usize = 24;

pub fn stored(details: &kindred_extract::Details) -> Details {
    Field::ALL.into_iter().fold(Details::default(), |all, field| {
        all.with(
            field,
            details.rows().filter(|(own, _)| own.as_str() == field.as_str()).map(|(_, value)| value.to_owned()),
        )
    })
}

pub fn keywords(details: &Details) -> Option<String> {
    let values = KEYWORDS.iter().flat_map(|&field| details.get(field).iter().take(MOST_OF_A_FIELD));
    Some(Vec::from_iter(values.map(String::as_str)).join("\n")).filter(|lines| !lines.is_empty())
}
