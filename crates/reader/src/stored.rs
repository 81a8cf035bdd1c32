//! A document and its passages, as the library stores them.

use std::ops::Range;

use kindred_store::{Document, File, Snapshot};
use kindred_types::{DocumentId, DocumentRef, Error, FileId, Passage, Result};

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
