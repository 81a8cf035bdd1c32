//! Brings what readers and catalogues say of a document into the library's form.

use kindred_store::Details;
use kindred_types::Field;

pub fn stored(details: &kindred_extract::Details) -> Details {
    let values = |field: Field| details.values(field).map(str::to_owned);
    Field::ALL.iter().copied().fold(Details::default(), |all, field| all.with(field, values(field)))
}
