//! `correct`: a document's title, authors, date and other details.

use std::path::Path;

use anyhow::Result;
use kindred_library::types::{Correction, Details};
use serde::Serialize;

use super::Context;
use crate::output::line;

#[derive(Serialize)]
struct Described {
    title: String,
    #[serde(flatten)]
    details: Details,
}

/// With no correction, undoes those that there are.
pub fn correct(context: &Context, path: &Path, member: Option<&str>, correction: Option<Correction>) -> Result<()> {
    let library = context.open()?;
    let id = member.map_or_else(|| library.first_document(path), |member| library.member_document(path, member))?;
    correction.map_or_else(|| library.undo_corrections(id), |correction| library.correct(id, &correction))?;
    let (title, details) = library.details(id)?;
    context.output.print(&Described { title, details }, |Described { title, details }| {
        let rows = [
            ("Title", title.clone()),
            ("Authors", details.authors.join("; ")),
            ("Date", details.date.clone().unwrap_or_default()),
            ("Venue", details.venue.clone().unwrap_or_default()),
            ("DOI", details.doi.clone().unwrap_or_default()),
            ("Tags", details.tags.join(", ")),
        ];
        rows.iter().map(|(name, value)| format!("{name:<9}{}", line(value))).collect()
    })
}
