//! All passages with their places and vectors, for other programs.

use std::collections::HashSet;
use std::io::Write;

use kindred_inference::spec_of;
use kindred_search::{SHOWN_DETAILS, place_of, selection, title_or_name};
use kindred_store::{Bounds, Role, Selection};
use kindred_text::Query;
use kindred_types::paths::shown;
use kindred_types::{DocumentId, Field, PassageId};
use serde::Serialize;

use crate::types::{Filters, Place, SearchRequest};
use crate::{Code, Error, Library, Result};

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

/// What an export wrote, and what it did not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ExportCounts {
    pub passages: u64,
    /// The documents that pass the filters, and were left out because they are private.
    pub private_documents: u64,
}

impl Library {
    /// Writes the documents that pass the filters as JSON Lines, a passage a line.
    pub fn export_passages(
        &self,
        filters: Filters,
        include_private: bool,
        out: &mut dyn Write,
    ) -> Result<ExportCounts> {
        let selection = selection(&Query::default(), &SearchRequest { filters, ..SearchRequest::default() })?;
        let view = self.view(Bounds { include_private, ..Bounds::default() })?;
        let mut private = self.view(Bounds { include_private: true, ..Bounds::default() })?.passing(&selection)?;
        let shown = view.passing(&selection)?;
        private.retain(|document| !include_private && !shown.contains(document));
        Ok(ExportCounts { passages: view.write_passages(&selection, out)?, private_documents: private.len() as u64 })
    }

    fn passing(&self, selection: &Selection) -> Result<HashSet<DocumentId>> {
        self.read(|library| Ok(library.documents_in(selection)?.into_iter().collect()))
    }

    /// Writes one state of the library, and returns the number of its passages.
    fn write_passages(&self, selection: &Selection, out: &mut dyn Write) -> Result<u64> {
        let failed = |cause: std::io::Error| {
            let code = if cause.kind() == std::io::ErrorKind::BrokenPipe { Code::ReaderLeft } else { Code::Io };
            Error::new(code, format!("The export could not be written: {cause}."))
        };
        self.read(|library| {
            let (model, mut count) = (library.model(Role::Current)?, 0);
            let name = model.as_ref().map(|model| spec_of(&model.file.spec).name());
            let passing = HashSet::<DocumentId>::from_iter(library.documents_in(selection)?);
            for listed in library.listed_documents()?.into_iter().filter(|listed| passing.contains(&listed.document)) {
                let locations = library.locations(listed.document, selection)?;
                let sender = library.document(listed.document)?.and_then(|document| document.sender);
                let paths: Vec<String> = locations.iter().map(|location| shown(&location.path)).collect();
                let (Some(home), texts) = (locations.first(), library.texts_of(listed.document)?) else { continue };
                let details = library.some_details(home.file, listed.document, &SHOWN_DETAILS)?;
                let title = title_or_name(&details.first(Field::Title), &listed.member, &home.path);
                for first in (0..listed.passages).step_by(CHUNK as usize) {
                    for (passage, index) in
                        library.passages(PassageId::new(listed.document, first), CHUNK)?.iter().zip(first..)
                    {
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
                            file_type: &home.file_type,
                            date: home.dates.seconds(),
                            modified: home.dates.modified,
                            index,
                            place: place_of(passage),
                            text: &passage.text,
                            model: &name,
                            vector: model
                                .as_ref()
                                .zip(texts.get(index as usize))
                                .map(|(model, &text)| library.vector(model.id, text))
                                .transpose()?
                                .flatten(),
                        };
                        serde_json::to_writer(&mut *out, &line)
                            .map_err(std::io::Error::from)
                            .and_then(|()| writeln!(out))
                            .map_err(failed)?;
                        count += 1;
                    }
                }
            }
            out.flush().map_err(failed)?;
            Ok(count)
        })
    }
}
