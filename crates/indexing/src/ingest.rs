//! Turns the events of reading one file into the steps that store it.

use std::time::{SystemTime, UNIX_EPOCH};

use kindred_extract::{Code, Event};
use kindred_store::{Cause, Document, NewPassage, Passage, PassageId, Stamp, Terms};
use kindred_text::{Cut, Language, Splitter, terms, weight};

use crate::commit::{Step, cause};

/// How much of a document's start tells its language.
const LANGUAGE_SAMPLE_BYTES: usize = 2000;
/// The most of a title, and of a heading, that is put before a passage.
const CONTEXT_BYTES: usize = 200;

pub struct Ingest {
    priority: i64,
    open: Option<OpenDocument>,
    steps: Vec<Step>,
}

struct OpenDocument {
    document: Document,
    splitter: Splitter,
    /// Passages wait here until there are enough of them to tell the language.
    waiting: Vec<Cut>,
    language: Option<Language>,
    problem: Option<Cause>,
}

impl Ingest {
    pub fn new(stamp: Stamp) -> Self {
        // Small and recent files are embedded first: twice the size counts as much as twice the age.
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() as i64;
        let days = (now - stamp.modified / 1_000_000_000) / 86_400;
        Self { priority: (stamp.size.max(1).ilog2() + days.max(1).ilog2()).into(), open: None, steps: Vec::new() }
    }

    /// Returns the steps that this event completes.
    pub fn push(&mut self, event: Event) -> Vec<Step> {
        match (event, &mut self.open) {
            (Event::Document(new), _) => {
                self.close();
                let document = Document {
                    file_type: new.member.is_some().then_some(new.file_type),
                    member: new.member,
                    title: new.title,
                    sender: new.sender,
                    sent: new.sent,
                    ..Document::default()
                };
                self.open = Some(OpenDocument {
                    document,
                    splitter: Splitter::default(),
                    waiting: Vec::new(),
                    language: None,
                    problem: None,
                });
            }
            (Event::Part(part), Some(open)) => {
                open.waiting.extend(open.splitter.push(part));
                if open.language.is_some()
                    || open.waiting.iter().map(|cut| cut.passage.text.len()).sum::<usize>() >= LANGUAGE_SAMPLE_BYTES
                {
                    open.emit(self.priority, &mut self.steps);
                }
            }
            (Event::Problem(problem), Some(open)) => open.problem = Some(cause(problem.code, &problem.message)),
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
            open.emit(self.priority, &mut self.steps);
            self.steps.extend(open.problem.map(Step::Problem));
        }
    }
}

impl OpenDocument {
    fn emit(&mut self, priority: i64, steps: &mut Vec<Step>) {
        let language = self.language.get_or_insert_with(|| {
            let sample: Vec<&str> = self.waiting.iter().take(16).map(|cut| cut.passage.text.as_str()).collect();
            self.document.language = Language::detect(&sample.join(" ")).to_owned();
            steps.push(Step::Document(self.document.clone()));
            Language::of(&self.document.language)
        });
        for Cut { passage, embedded, .. } in self.waiting.drain(..) {
            if self.document.passages == PassageId::PER_DOCUMENT {
                self.problem = Some(cause(
                    Code::TooLarge,
                    "Only its first 16 million passages are searched. Split it into several files.",
                ));
                break;
            }
            let context = if embedded { context(&self.document, &passage) } else { String::new() };
            let mut hash = [0; 16];
            let mut hasher = blake3::Hasher::new();
            hasher
                .update(&[embedded.into()])
                .update(context.as_bytes())
                .update(&[0])
                .update(passage.text.as_bytes())
                .finalize_xof()
                .fill(&mut hash);
            let terms = passage_terms(&self.document, &passage, self.document.passages, language);
            steps.push(Step::Passage(Box::new(NewPassage {
                passage,
                context,
                hash,
                priority: embedded.then_some(priority),
                terms,
            })));
            self.document.passages += 1;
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
