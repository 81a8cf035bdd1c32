//! A document and its passages, as the library stores them.

use std::ops::Range;

use kindred_store::{Document, File, Snapshot};
use kindred_types::{DocumentId, DocumentRef, Error, FileId, Passage, PassageId, Result};

/// Fails if either has left the library.
pub fn file_and_document(snapshot: &Snapshot, id: DocumentRef) -> Result<(File, Document)> {
    let file = snapshot.file(FileId(id.file))?;
    let document = snapshot.document(DocumentId(id.document))?;
    file.zip(document).ok_or_else(Error::gone)
}

/// The byte ranges of the headings and of the body in a passage's own text.
pub fn headings_and_body(passage: &Passage) -> (Range<usize>, Range<usize>) {
    let text = passage.own_text();
    let headings_end = if passage.continues { 0 } else { text.floor_char_boundary(passage.heading_bytes as usize) };
    let body = text[headings_end..].trim_start_matches('\n');
    (0..headings_end, text.len() - body.len()..text.len())
}

/// The last heading up to a passage that the file itself marks as one, and so no clause's title.
pub fn marked_heading(snapshot: &Snapshot, id: PassageId) -> Result<Option<String>> {
    let openings = snapshot.opening_passages(id.document(), id.index() + 1)?;
    let Some(&last) = openings.iter().rfind(|opening| opening.index() <= id.index()) else { return Ok(None) };
    let passage = snapshot.passage(last)?.unwrap_or_default();
    Ok(passage.own_text()[headings_and_body(&passage).0].lines().next_back().map(str::to_owned))
}
