//! The stored text for other programs: all of it with its vectors, or a stretch of one file.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::Path;

use kindred_store::{Filter, PassageId, Role};
use serde::Serialize;

use crate::library::shown;
use crate::models::spec_of;
use crate::search::{place_of, title_or_name};
use crate::types::{Place, TextPart};
use crate::{Error, Library, Result};

/// How many passages are in memory at a time.
const CHUNK: u32 = 256;

#[derive(Serialize)]
struct Exported<'a> {
    id: i64,
    path: &'a str,
    copies: &'a [String],
    member: &'a Option<String>,
    title: &'a str,
    file_type: &'a str,
    date: i64,
    index: u32,
    #[serde(flatten)]
    place: Place,
    text: &'a str,
    model: &'a Option<String>,
    vector: Option<Vec<f32>>,
}

/// Which of a file's passages to give. All that is set must hold.
#[derive(Debug, Clone, Default)]
pub struct Stretch {
    pub member: Option<String>,
    pub pages: Option<RangeInclusive<u32>>,
    pub lines: Option<RangeInclusive<u32>>,
    /// How many of those passages to pass over.
    pub skip: usize,
    /// It ends with the passage that reaches this much text.
    pub bytes: usize,
}

impl Library {
    /// Writes one state of the library as JSON Lines, a passage a line, and returns their number.
    pub fn export(&self, out: &mut dyn Write) -> Result<u64> {
        let failed = |cause: std::io::Error| {
            let code = if cause.kind() == std::io::ErrorKind::BrokenPipe { Error::READER_LEFT } else { "io" };
            Error::new(code, format!("The export could not be written: {cause}."))
        };
        self.read(|library| {
            let (model, mut count) = (library.model(Role::Current)?, 0);
            let name = model.as_ref().map(|model| spec_of(&model.file.spec).name());
            for listed in library.listed_documents()? {
                let locations = library.locations(listed.document, &Filter::default())?;
                let paths: Vec<String> = locations.iter().map(|location| shown(&location.path)).collect();
                let (Some(home), texts) = (locations.first(), library.texts_of(listed.document)?) else { continue };
                let title = title_or_name(&listed.title, &listed.member, &home.path);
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
                            file_type: &home.file_type,
                            date: home.date,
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

    /// Passages of a file as the library has them, and whether more follow. The file itself is not opened.
    pub fn stored_text(&self, path: &Path, stretch: &Stretch) -> Result<(Vec<TextPart>, bool)> {
        let file = kindred_store::FileId(self.file_at(path)?);
        self.read(|library| {
            let content = library.file(file)?.and_then(|file| file.content);
            let content = content
                .ok_or_else(|| Error::new("not-found", format!("The library has no text of {}.", path.display())))?;
            let (mut parts, mut bytes, mut to_skip) = (Vec::new(), 0, stretch.skip);
            for id in library.documents_of(content)? {
                let document = library
                    .document(id)?
                    .filter(|document| stretch.member.is_none() || document.member == stretch.member)
                    .unwrap_or_default();
                for first in (0..document.passages).step_by(CHUNK as usize) {
                    for passage in library.passages(PassageId::new(id, first), CHUNK)? {
                        let last_line = passage.line.map(|line| line + passage.text.matches('\n').count() as u32);
                        let on_pages = stretch
                            .pages
                            .as_ref()
                            .is_none_or(|pages| passage.page.is_some_and(|page| pages.contains(&page)));
                        let on_lines = stretch.lines.as_ref().is_none_or(|lines| {
                            passage.line.is_some_and(|line| line <= *lines.end()) && last_line >= Some(*lines.start())
                        });
                        match on_pages && on_lines {
                            false => {}
                            true if to_skip > 0 => to_skip -= 1,
                            true if bytes >= stretch.bytes => return Ok((parts, true)),
                            true => {
                                bytes += passage.text.len();
                                parts.push(TextPart {
                                    member: document.member.clone(),
                                    place: place_of(&passage),
                                    text: passage.text,
                                });
                            }
                        }
                    }
                }
            }
            Ok((parts, false))
        })
    }
}
