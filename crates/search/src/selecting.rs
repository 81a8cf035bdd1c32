//! Finds the documents that pass some filters.
//!
//! SQL would work out every document's details anew for each filter on them. Those are matched against the columns in
//! memory instead. A column does not tell a document's copies apart, so SQL decides where one copy must pass all.

use kindred_store::{Among, Filter, Selection};
use kindred_types::Result;

use crate::column::ColumnKind;
use crate::document_set::DocumentSet;
use crate::index::Index;

pub fn passing(index: &Index, selection: &Selection) -> Result<DocumentSet> {
    let (except_details, except): (Vec<Filter>, Vec<Filter>) =
        selection.except.iter().cloned().partition(|filter| !filter.details.is_empty());
    let wanted = Selection { filter: selection.filter.clone(), except };
    let passing = with_any_copy(index, &wanted)?;
    if !selection.has_details() {
        return Ok(passing);
    }
    let mut unwanted = DocumentSet::default();
    for filter in except_details {
        unwanted.add(&with_any_copy(index, &Selection { filter, except: Vec::new() })?);
    }

    let mut doubtful = passing.clone().intersection(&*index.copied_documents()?);
    if wanted.filter.details.len() <= 1 && without_details(&wanted) == Selection::default() {
        doubtful = doubtful.intersection(&unwanted);
    }
    let mut passing = passing.without(&unwanted).without(&doubtful);
    if doubtful.len() > 0 {
        let documents = Vec::from_iter(doubtful.iter());
        passing.extend(index.snapshot.documents_in(&Among { documents: &documents, selection })?);
    }
    Ok(passing)
}

fn without_details(selection: &Selection) -> Selection {
    Selection { filter: Filter { details: Vec::new(), ..selection.filter.clone() }, except: selection.except.clone() }
}

/// The documents that have a copy for each filter on details, and one for all the rest.
fn with_any_copy(index: &Index, selection: &Selection) -> Result<DocumentSet> {
    let rest = without_details(selection);
    let mut documents = match rest == Selection::default() {
        true => DocumentSet::clone(&*index.searchable_documents()?),
        false => index.snapshot.documents_in(&rest)?.into_iter().collect(),
    };
    for (field, wanted) in &selection.filter.details {
        let kind = ColumnKind::of_filter(*field)?;
        documents = documents.intersection(&index.column(kind)?.holders(wanted));
    }
    Ok(documents)
}
