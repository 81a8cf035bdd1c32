//! Reads one file into memory, without storing it.

use std::path::Path;

use kindred_extract::{Event, Ocr, Problem};
use kindred_types::part::Part;
use kindred_types::paths::name_of;
use kindred_types::{Limits, Result};

use crate::reader::error_of;
use crate::{Launcher, Priority, ReadFault, ReaderWorker};

/// Each part and problem comes with the member that it belongs to.
pub struct Parts {
    pub title: String,
    pub parts: Vec<(Option<String>, Part)>,
    pub problems: Vec<(Option<String>, Problem)>,
    /// The file has more text than was asked for.
    pub cut_short: bool,
}

impl Launcher {
    /// Stops once it has `most_bytes` of text. It fails only if there is none.
    pub async fn read_parts(
        &self,
        path: &Path,
        password: Option<String>,
        limits: Limits,
        most_bytes: usize,
    ) -> Result<Parts> {
        let mut reader = ReaderWorker::new(self, Priority::Waited, limits);
        reader.options.password = password;
        reader.options.ocr = Ocr::Now { languages: Vec::new() };
        let mut read = Parts { title: name_of(path), parts: Vec::new(), problems: Vec::new(), cut_short: false };
        let mut member = None;
        let mut bytes = 0;
        while !read.cut_short {
            match reader.next_event(path).await {
                Ok(None) => break,
                Ok(Some(Event::Progress | Event::Mark(_) | Event::Picture(_))) => {}
                Ok(Some(Event::Document(document))) => {
                    read.title = document.title.filter(|_| document.member.is_none()).unwrap_or(read.title);
                    member = document.member;
                }
                Ok(Some(Event::Part(_))) if bytes >= most_bytes => read.cut_short = true,
                Ok(Some(Event::Part(part))) => {
                    bytes += part.text.len();
                    read.parts.push((member.clone(), part));
                }
                Ok(Some(Event::Problem(problem))) => read.problems.push((member.clone(), problem)),
                Err(ReadFault::Refused(problem) | ReadFault::Died(problem)) => {
                    read.problems.insert(0, (None, problem));
                    break;
                }
                Err(ReadFault::Broken(error)) => return Err(error),
            }
        }
        if read.parts.is_empty() && !read.problems.is_empty() {
            return Err(error_of(path, read.problems.swap_remove(0).1));
        }
        Ok(read)
    }
}
