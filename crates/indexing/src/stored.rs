//! Converts what readers and catalogues give into the form that the library stores.

use kindred_extract::Problem;
use kindred_store::{Cause, Details};
use kindred_types::Field;

pub fn cause(problem: impl Into<Problem>) -> Cause {
    let problem = problem.into();
    Cause { code: problem.code, facts: problem.stored() }
}

pub fn details(details: &kindred_extract::Details) -> Details {
    let values = |field: Field| details.values(field).map(str::to_owned);
    Field::ALL.iter().copied().fold(Details::default(), |all, field| all.with(field, values(field)))
}
