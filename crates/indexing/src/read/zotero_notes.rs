//! Makes documents of the Zotero notes that have no file to be found by. They are members of Zotero's database.

use kindred_bibliography::Note;
use kindred_extract::{Document, Event, key_of};
use kindred_store::{Extraction, File, Provenance};
use kindred_text::SPLITTER_VERSION;
use kindred_types::part::{Kind, Part, Place};

use crate::read::batch::{Outcome, Start, Step};
use crate::read::ingest::Ingest;

/// Before its item's key, in the name of a note.
pub const MEMBER_PREFIX: &str = "note-";

/// Zotero writes to its database all the time, so this is known by its notes and not by its bytes.
pub fn extraction(notes: &[Note]) -> Extraction {
    let hash = blake3::hash(serde_json::json!(Vec::from_iter(notes.iter().flat_map(events))).to_string().as_bytes());
    Extraction { hash: hash.into(), reader: "zotero".to_owned(), version: 1, ocr: None, unlocked: false }
}

pub fn steps(file: &File, notes: &[Note], extraction: Extraction) -> (Vec<Step>, Outcome) {
    let mut ingest = Ingest::new(file, key_of(&extraction.hash));
    let mut steps = vec![Step::Start(Start::Whole(extraction.clone()))];
    for event in [Event::Document(Document::default())].into_iter().chain(notes.iter().flat_map(events)) {
        steps.extend(ingest.push(event));
    }
    steps.extend(ingest.finish());
    let provenance =
        Provenance { size: file.stamp.size, head: None, splitter: SPLITTER_VERSION, embeds_all: file.embeds_all };
    (steps, Outcome::Read { extraction, provenance, problem: None })
}

fn events(note: &Note) -> impl Iterator<Item = Event> {
    let document = Document {
        member: Some(format!("{MEMBER_PREFIX}{}", note.key)),
        file_type: "note".to_owned(),
        title: note.title.clone(),
        details: note.details.clone(),
        ..Document::default()
    };
    let part = |text: &String| Event::Part(Part { text: text.clone(), kind: Kind::Prose, place: Place::default() });
    [Event::Document(document)].into_iter().chain(note.paragraphs.iter().map(part))
}
