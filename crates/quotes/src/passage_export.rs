//! All passages with their places and vectors, for other programs.

use std::collections::HashSet;
use std::io::{self, Write};

use kindred_inference::spec_of;
use kindred_search::{SHOWN_DETAILS, place_of, title_or_name};
use kindred_store::{Role, Selection, Snapshot};
use kindred_types::paths::shown;
use kindred_types::{Code, DocumentId, Error, Field, PassageId, Place, Result};
use serde::Serialize;

/// How many passages are in memory at a time.
const CHUNK: u32 = 256;

#[derive(Serialize)]
struct Exported<'a> {
    id: i64,
    path: &'a str,
    copies: &'a [String],
    member: &'a Option<String>,
    title: &'a str,
    authors: &'a [String],
    tags: &'a [String],
    year: Option<i32>,
    own_date: Option<String>,
    sender: &'a Option<String>,
    file_type: &'a str,
    date: i64,
    modified: i64,
    index: u32,
    #[serde(flatten)]
    place: Place,
    text: &'a str,
    model: &'a Option<String>,
    vector: Option<Vec<f32>>,
}

/// Writes the selected documents as JSON Lines, a passage a line, and returns the number of passages.
pub fn write_passages(snapshot: &Snapshot, selection: &Selection, out: &mut dyn Write) -> Result<u64> {
    let failed = |cause: io::Error| {
        let code = if cause.kind() == io::ErrorKind::BrokenPipe { Code::ReaderLeft } else { Code::Io };
        Error::new(code, format!("The export could not be written: {cause}."))
    };
    let model = snapshot.model(Role::Current)?;
    let model_name = model.as_ref().map(|model| spec_of(&model.file.spec).name());
    let selected = HashSet::<DocumentId>::from_iter(snapshot.documents_in(selection)?);
    let mut count = 0;
    for listed in snapshot.listed_documents()?.into_iter().filter(|listed| selected.contains(&listed.document)) {
        let locations = snapshot.locations(listed.document, selection)?;
        let Some(location) = locations.first() else { continue };
        let paths: Vec<String> = locations.iter().map(|location| shown(&location.path)).collect();
        let sender = snapshot.document(listed.document)?.and_then(|document| document.sender);
        let texts = snapshot.texts_of(listed.document)?;
        let details = snapshot.some_details(location.file, listed.document, &SHOWN_DETAILS)?;
        let title = title_or_name(&details.first(Field::Title), &listed.member, &location.path);
        for first in (0..listed.passages).step_by(CHUNK as usize) {
            let passages = snapshot.passages(PassageId::new(listed.document, first), CHUNK)?;
            for (passage, index) in passages.iter().zip(first..) {
                let vector = match (&model, texts.get(index as usize)) {
                    (Some(model), Some(&text)) => snapshot.vector(model.id, text)?,
                    _ => None,
                };
                let line = Exported {
                    id: PassageId::new(listed.document, index).0,
                    path: &paths[0],
                    copies: &paths[1..],
                    member: &listed.member,
                    title: &title,
                    authors: details.get(Field::Author),
                    tags: details.get(Field::Tag),
                    year: details.year(),
                    own_date: details.first(Field::Date),
                    sender: &sender,
                    file_type: &location.file_type,
                    date: location.dates.seconds(),
                    modified: location.dates.modified,
                    index,
                    place: place_of(passage),
                    text: &passage.text,
                    model: &model_name,
                    vector,
                };
                serde_json::to_writer(&mut *out, &line).map_err(|cause| failed(cause.into()))?;
                writeln!(out).map_err(failed)?;
                count += 1;
            }
        }
    }
    out.flush().map_err(failed)?;
    Ok(count)
}
