//! Stores what the readers send, many files to a transaction and a large file in many.

use std::collections::HashMap;

use kindred_error::Result;
use kindred_extract::Code;
use kindred_store::{Cause, Change, ContentId, Document, DocumentId, File, FileId, NewPassage, Queue, Reading};
use kindred_types::Report;

pub fn cause(code: Code, message: &str) -> Cause {
    Cause { code: code.as_str().to_owned(), message: message.to_owned() }
}

pub enum Step {
    Document(Document),
    Passage(Box<NewPassage>),
    /// Of the last document.
    Problem(Cause),
}

/// How reading a file ended.
pub enum Outcome {
    /// `problem` is why it was read only in part.
    Read {
        problem: Option<Cause>,
    },
    /// The library already has these bytes.
    Known(ContentId),
    /// It has no text now. With `keeps`, the text that it had stays searchable.
    Failed {
        cause: Cause,
        keeps: bool,
    },
    RetryAlone,
}

/// A stretch of one file's reading.
pub struct Parcel {
    pub file: File,
    pub reading: Option<Reading>,
    pub steps: Vec<Step>,
    /// Set on the file's last parcel.
    pub outcome: Option<Outcome>,
}

/// The contents that are partly stored, by file.
#[derive(Default)]
pub struct Drafts(HashMap<FileId, Draft>);

struct Draft {
    content: ContentId,
    /// The file's own document first.
    first: Option<DocumentId>,
    last: Option<DocumentId>,
}

impl Drafts {
    pub fn store(&mut self, library: &Change, parcel: Parcel, report: &mut Report) -> Result<()> {
        let Parcel { file, reading, steps, outcome } = parcel;
        let mut draft = self.0.remove(&file.id);
        // Removing a source deletes its files and every unfinished content. A file that is still queued is read again.
        let Some(now) = library.file(file.id)? else { return Ok(()) };
        if let (None, Some(reading), false) = (&draft, &reading, steps.is_empty()) {
            draft = Some(Draft { content: library.begin_content(reading)?, first: None, last: None });
        }
        let live = match &mut draft {
            Some(draft) if library.content(draft.content)?.is_some() => Some(draft.append(library, steps)?),
            _ => None,
        };

        let content = match (outcome, live, reading) {
            (None, ..) => {
                self.0.extend(draft.map(|draft| (file.id, draft)));
                return Ok(());
            }
            (Some(Outcome::RetryAlone), ..) => return Ok(library.queue_file(file.id, Queue::Alone)?),
            (Some(Outcome::Failed { cause, keeps }), ..) => {
                return Ok(library.settle_file(&file, now.content.filter(|_| keeps), Some(&cause))?);
            }
            (Some(Outcome::Known(content)), ..) if library.content(content)?.is_some() => content,
            (Some(Outcome::Read { problem }), Some(draft), Some(reading)) => {
                if let (Some(problem), Some(own)) = (problem, draft.first) {
                    library.set_document_problem(own, &problem)?;
                }
                library.complete_content(draft.content, &reading)?;
                draft.content
            }
            _ => return Ok(()),
        };
        library.settle_file(&file, Some(content), None)?;
        let had_text = |content: ContentId| library.documents_of(content).map(|documents| !documents.is_empty());
        if file.content == Some(content) {
            report.unchanged += 1;
        } else if had_text(content)? && (file.queued || !file.content.map_or(Ok(false), had_text)?) {
            // A file that is not queued is being read again by OCR, and was counted if it had any text.
            report.indexed += 1;
        }
        Ok(())
    }
}

impl Draft {
    fn append(&mut self, library: &Change, steps: Vec<Step>) -> Result<&Self> {
        let mut steps = steps.into_iter().peekable();
        while let Some(step) = steps.next() {
            match (step, self.last) {
                (Step::Document(document), _) => {
                    self.last = Some(library.add_document(self.content, &document)?);
                    self.first = self.first.or(self.last);
                }
                (Step::Problem(cause), Some(document)) => library.set_document_problem(document, &cause)?,
                (Step::Passage(first), Some(document)) => {
                    let mut passages = vec![*first];
                    while let Some(Step::Passage(next)) = steps.next_if(|step| matches!(step, Step::Passage(_))) {
                        passages.push(*next);
                    }
                    library.add_passages(document, passages)?;
                }
                (_, None) => {}
            }
        }
        Ok(self)
    }
}
