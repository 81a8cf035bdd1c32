//! Brings what readers and catalogues say of a document into the library's form.

use kindred_store::{Details, Field};

pub fn stored(details: &kindred_extract::Details) -> Details {
    let values = |field: Field| details.values(field).map(str::to_owned);
    Field::ALL.into_iter().fold(Details::default(), |all, field| all.with(field, values(field)))
}
