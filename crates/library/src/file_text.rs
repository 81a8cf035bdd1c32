//! Reads one file whole, without storing it.

use std::path::Path;

use kindred_extract::{self as extract, Event, Kind, Ocr, Part};

use crate::library::{name_of, shown};
use crate::types::{FileText, Limits, Place, Problem, TextPart};
use crate::worker::{Priority, ReadFault, ReaderWorker};
use crate::{Error, Host, Result};

/// Each part and problem comes with the member that it belongs to.
pub struct Parts {
    pub title: String,
    pub parts: Vec<(Option<String>, Part)>,
    problems: Vec<(Option<String>, extract::Problem)>,
}

impl Host {
    /// The text that indexing would find in a file, scans included. It fails only if there is none.
    pub async fn read_file(&self, path: &Path, password: Option<String>) -> Result<FileText> {
        let Parts { title, parts, problems } = self.read_parts(path, password, Limits::default()).await?;
        let mut last_heading = None;
        let placed = |(member, part): (Option<String>, Part)| {
            let extract::Place { page, page_label, section, line } = part.place;
            if part.kind == Kind::Heading {
                last_heading = Some((member.clone(), section.clone(), part.text.clone()));
            }
            let heading =
                last_heading.clone().filter(|(of, under, _)| (of, under) == (&member, &section)).map(|(.., text)| text);
            TextPart { text: part.text, member, place: Place { page, page_label, section, heading, line } }
        };
        let listed = |(member, problem): (Option<String>, extract::Problem)| Problem {
            file: None,
            path: shown(path),
            member,
            code: problem.code.as_str().to_owned(),
            message: problem.message,
        };
        Ok(FileText {
            title,
            parts: parts.into_iter().map(placed).collect(),
            problems: problems.into_iter().map(listed).collect(),
        })
    }

    pub(crate) async fn read_parts(&self, path: &Path, password: Option<String>, limits: Limits) -> Result<Parts> {
        let mut reader = ReaderWorker::new(self, Priority::Waited, limits);
        (reader.options.password, reader.options.ocr) = (password, Ocr::Now { languages: Vec::new() });
        let (mut title, mut member, mut parts, mut problems) = (None, None, Vec::new(), Vec::new());
        loop {
            match reader.next_event(path).await {
                Ok(None) => break,
                Ok(Some(Event::Progress)) => {}
                Ok(Some(Event::Document(document))) => {
                    title = title.or(document.title.filter(|_| document.member.is_none()));
                    member = document.member;
                }
                Ok(Some(Event::Part(part))) => parts.push((member.clone(), part)),
                Ok(Some(Event::Problem(problem))) => problems.push((member.clone(), problem)),
                Err(ReadFault::Refused(problem) | ReadFault::Died(problem)) => {
                    break problems.insert(0, (None, problem));
                }
                Err(ReadFault::Broken(error)) => return Err(error),
            }
        }
        if parts.is_empty() && !problems.is_empty() {
            return Err(Error::reading(path)(problems.swap_remove(0).1));
        }
        Ok(Parts { title: title.unwrap_or_else(|| name_of(path)), parts, problems })
    }
}
