//! Turns the events of reading one file into the steps that store it.

use std::time::{SystemTime, UNIX_EPOCH};

use kindred_extract::{Event, Facts, Key, Mark};
use kindred_store::{Branch, Cause, Document, File, NewPassage, Picture};
use kindred_text::{Cut, Language, Splitter, terms, weight};
use kindred_types::{Code, Passage, PassageId, Terms};
use serde::{Deserialize, Serialize};

use crate::read::batch::{NewDocument, Step};
use crate::stored;
use crate::stored::cause;

/// How much of a document's start tells its language.
const LANGUAGE_SAMPLE_BYTES: usize = 2000;
/// The most of a title, and of a heading, that is put before a passage.
const CONTEXT_BYTES: usize = 200;
/// Added to the priority of what waits for all other work. No size and age come near it.
const DEFERRED: i64 = 1000;

pub struct Ingest {
    priority: i64,
    embeds_all: bool,
    /// Where the next document stands.
    next: NewDocument,
    open: Option<OpenDocument>,
    steps: Vec<Step>,
}

#[derive(Default)]
struct OpenDocument {
    new: NewDocument,
    splitter: Splitter,
    /// Passages wait here until there are enough of them to tell the language.
    waiting: Vec<Cut>,
    /// They wait for the document to be stored.
    pictures: Vec<Picture>,
    language: Option<Language>,
    problem: Option<Cause>,
    /// A document can have a problem besides.
    secret: Option<Cause>,
    words_only: u32,
}

/// All that is needed, besides the stored document, to go on cutting it as if there had been no pause.
#[derive(Serialize, Deserialize)]
pub struct SplitterState {
    pub passages: u32,
    words_only: u32,
    splitter: Splitter,
}

impl Ingest {
    /// `bytes` is the hash of the file.
    pub fn new(file: &File, bytes: Key) -> Self {
        // Small and recent files are embedded first: twice the size counts as much as twice the age.
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() as i64;
        let days = (now - file.stamp.modified / 1_000_000_000) / 86_400;
        Self {
            priority: (file.stamp.size.max(1).ilog2() + days.max(1).ilog2()).into(),
            embeds_all: file.embeds_all,
            next: NewDocument { bytes: Some(bytes), ..NewDocument::default() },
            open: None,
            steps: Vec::new(),
        }
    }

    /// There is none until the document has been stored.
    pub fn splitter_state(&self) -> Option<SplitterState> {
        let open = self.open.as_ref().filter(|open| open.language.is_some())?;
        Some(SplitterState {
            passages: open.new.document.passages,
            words_only: open.words_only,
            splitter: open.splitter.clone(),
        })
    }

    pub fn resume(&mut self, document: Document, splitter_state: SplitterState) {
        let SplitterState { passages, words_only, splitter } = splitter_state;
        let language = Some(Language::of(&document.language));
        let new = NewDocument { document: Document { passages, ..document }, ..NewDocument::default() };
        self.open = Some(OpenDocument { new, splitter, language, words_only, ..OpenDocument::default() });
    }

    /// Returns the steps that this event completes.
    pub fn push(&mut self, event: Event) -> Vec<Step> {
        let branch_of =
            |branch: kindred_extract::Branch| Branch { number: branch.number, name: branch.name, key: branch.key };
        match (event, &mut self.open) {
            (Event::Mark(Mark::Kept(branch)), _) => self.steps.push(Step::Kept(branch_of(branch))),
            (Event::Mark(Mark::Member { branch, bytes }), _) => {
                let position = if branch.number == self.next.branch.number { self.next.position + 1 } else { 0 };
                self.next = NewDocument { branch: branch_of(branch), position, bytes, ..NewDocument::default() };
            }
            (Event::Document(new), _) => {
                self.close();
                let details = stored::details(&new.details);
                let document = Document {
                    file_type: new.member.is_some().then_some(new.file_type),
                    member: new.member,
                    title: new.title,
                    sender: new.sender,
                    sent: new.sent,
                    ..Document::default()
                };
                self.open = Some(OpenDocument {
                    new: NewDocument { document, details, ..self.next.clone() },
                    ..OpenDocument::default()
                });
            }
            (Event::Part(part), Some(open)) => {
                open.waiting.extend(open.splitter.push(part));
                if open.language.is_some()
                    || open.waiting.iter().map(|cut| cut.passage.text.len()).sum::<usize>() >= LANGUAGE_SAMPLE_BYTES
                {
                    open.emit(self.priority, self.embeds_all, &mut self.steps);
                }
            }
            (Event::Picture(picture), Some(open)) => {
                open.pictures.push(Picture {
                    page: picture.page,
                    hash: picture.hash,
                    words: picture.recognition.stored(),
                });
            }
            (Event::Problem(problem), Some(open)) if problem.code == Code::Secret => open.secret = Some(cause(problem)),
            (Event::Problem(problem), Some(open)) => open.problem = Some(cause(problem)),
            _ => {}
        }
        std::mem::take(&mut self.steps)
    }

    pub fn finish(mut self) -> Vec<Step> {
        if self.open.is_none() {
            // A scan that gave no event still needs a document to carry its problem.
            self.steps = self.push(Event::Document(Default::default()));
        }
        self.close();
        self.steps
    }

    fn close(&mut self) {
        if let Some(mut open) = self.open.take() {
            open.waiting.extend(std::mem::take(&mut open.splitter).finish());
            open.emit(self.priority, self.embeds_all, &mut self.steps);
            self.steps.extend((open.words_only > 0).then_some(Step::WordsOnly(open.words_only)));
            self.steps.extend(open.secret.into_iter().chain(open.problem).map(Step::Problem));
        }
    }
}

impl OpenDocument {
    fn emit(&mut self, priority: i64, embeds_all: bool, steps: &mut Vec<Step>) {
        let language = self.language.get_or_insert_with(|| {
            let sample: Vec<&str> = self.waiting.iter().take(16).map(|cut| cut.passage.text.as_str()).collect();
            self.new.document.language = Language::detect(&sample.join(" ")).to_owned();
            steps.push(Step::Document(Box::new(self.new.clone())));
            Language::of(&self.new.document.language)
        });
        steps.extend(self.pictures.drain(..).map(Step::Picture));
        for Cut { passage, embedded, capped, deferred } in self.waiting.drain(..) {
            if self.new.document.passages == PassageId::PER_DOCUMENT {
                self.problem = Some(cause(Facts::TooManyPassages));
                break;
            }
            let embedded = embedded || capped && embeds_all;
            self.words_only += u32::from(capped && !embedded);
            let context = if embedded { context(&self.new.document, &passage) } else { String::new() };
            let mut hash = [0; 16];
            let mut hasher = blake3::Hasher::new();
            hasher
                .update(&[embedded.into()])
                .update(context.as_bytes())
                .update(&[0])
                .update(passage.text.as_bytes())
                .finalize_xof()
                .fill(&mut hash);
            let terms = passage_terms(&self.new.document, &passage, self.new.document.passages, language);
            steps.push(Step::Passage(Box::new(NewPassage {
                passage,
                context,
                hash,
                priority: embedded.then_some(if deferred || capped { priority + DEFERRED } else { priority }),
                terms,
            })));
            self.new.document.passages += 1;
        }
    }
}

/// What tells a model where a passage stands: the title and the heading, unless the passage holds them or they would
/// drown it. Never the file's name, so that renaming a file embeds nothing.
fn context(document: &Document, passage: &Passage) -> String {
    let mut context = String::new();
    for line in [&document.title, &passage.heading].into_iter().flatten() {
        let line = &line[..line.floor_char_boundary(CONTEXT_BYTES)];
        if !passage.text.contains(line)
            && !context.contains(line)
            && weight(&context) + weight(line) <= weight(&passage.text)
        {
            context.extend([line, "\n"]);
        }
    }
    context
}

/// A title that is only in the file's metadata is found as part of the first passage.
pub fn passage_terms(document: &Document, passage: &Passage, index: u32, language: &Language) -> Terms {
    terms(
        &passage.text,
        document.title.as_deref().filter(|title| index == 0 && !passage.text.contains(title)),
        language,
    )
}
