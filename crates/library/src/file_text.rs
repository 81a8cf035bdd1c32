//! Reads one file whole, without storing it.

use std::path::Path;

use kindred_types::part::{self, Kind, Part};
use kindred_types::paths::shown;
use kindred_worker::Parts;

use crate::types::{FileText, Limits, Place, Problem, TextPart};
use crate::{Host, Result};

impl Host {
    /// The text that indexing would find in a file, scans included. It fails only if there is none.
    pub async fn read_file(&self, path: &Path, password: Option<String>) -> Result<FileText> {
        let Parts { title, parts, problems, .. } =
            self.launcher().read_parts(path, password, Limits::default(), usize::MAX).await?;
        let mut last_heading = None;
        let placed = |(member, part): (Option<String>, Part)| {
            let part::Place { page, page_label, section, line } = part.place;
            if part.kind == Kind::Heading {
                last_heading = Some((member.clone(), section.clone(), part.text.clone()));
            }
            let heading =
                last_heading.clone().filter(|(of, under, _)| (of, under) == (&member, &section)).map(|(.., text)| text);
            TextPart { text: part.text, member, place: Place { page, page_label, section, heading, line } }
        };
        let listed = |(member, problem): (Option<String>, kindred_extract::Problem)| Problem {
            file: None,
            path: shown(path),
            member,
            code: problem.code,
            message: problem.message,
        };
        Ok(FileText {
            title,
            parts: parts.into_iter().map(placed).collect(),
            problems: problems.into_iter().map(listed).collect(),
        })
    }
}
