//! Brings what readers and catalogues say of a document into the library's form.

use kindred_store::{Details, Field};

pub fn stored(details: &kindred_extract::Details) -> Details {
    Field::ALL.into_iter().fold(Details::default(), |all, field| {
        all.with(
            field,
            details.rows().filter(|(own, _)| own.as_str() == field.as_str()).map(|(_, value)| value.to_owned()),
        )
    })
}
