//! Loads the text that is set against the library or against other text.

use std::path::Path;

use kindred_extract::{Facts, Problem};
use kindred_inference::Priority;
use kindred_models::Model;
use kindred_search::title_of;
use kindred_store::{File, Role, Stamp, known_path};
use kindred_text::Splitter;
use kindred_types::part::{Kind, Part};
use kindred_types::paths::name_of;
use kindred_types::{Code, DocumentId, Error, FileId, Passage, PassageId, Result, Subject, TextId};

use crate::Similarity;

/// How many stored passages are fetched at a time.
const CHUNK: u32 = 512;
/// The worker for queries, which is usually running, embeds so many texts sooner than another can start.
const FEW_TEXTS: usize = 32;

pub struct Loaded {
    pub title: String,
    /// In reading order, each with its text in the library if it has one.
    pub passages: Vec<(Passage, Option<TextId>)>,
    /// The file of the library that it is, or is from, with the documents concerned.
    pub own: Option<(FileId, Vec<DocumentId>)>,
    /// It has more text than was asked for.
    pub cut_short: bool,
    /// Why some of its text is missing, if any is.
    pub gap: Option<String>,
}

/// The first of a file's problems that costs it text. Each comes with the member that has it.
fn gap(problems: impl Iterator<Item = (Option<String>, Problem)>) -> Option<String> {
    let costs_text = |problem: &Problem| {
        !matches!(problem.code, Code::Empty | Code::Unsupported | Code::OnlineOnly)
            && !matches!(problem.facts, Facts::EmbeddingFailed { .. } | Facts::DamagedBibliography { .. })
    };
    let (member, problem) = problems.into_iter().find(|(_, problem)| costs_text(problem))?;
    Some(member.map_or_else(|| problem.message.clone(), |member| format!("{member}: {problem}")))
}

fn split(title: String, parts: impl Iterator<Item = Part>) -> Loaded {
    let mut splitter = Splitter::default();
    let mut cuts: Vec<_> = parts.flat_map(|part| splitter.push(part)).collect();
    cuts.extend(splitter.finish());
    Loaded {
        title,
        passages: cuts.into_iter().map(|cut| (cut.passage, None)).collect(),
        own: None,
        cut_short: false,
        gap: None,
    }
}

impl Similarity {
    /// It stops at about `most_bytes` of text, so that a mailbox of any size can be a subject.
    pub(crate) async fn load(&self, subject: &Subject, most_bytes: usize) -> Result<Loaded> {
        match subject {
            Subject::Text { text } => {
                let part = |text: &str| Part { text: text.to_owned(), kind: Kind::Prose, place: Default::default() };
                Ok(split("Text".to_owned(), text.split("\n\n").map(part)))
            }
            Subject::Document { id, passage } => {
                let file = self.database.read(|snapshot| snapshot.file(FileId(id.file))?.ok_or_else(Error::gone))?;
                self.load_stored(&file, vec![DocumentId(id.document)], *passage, most_bytes)
            }
            Subject::File { path } => self.load_file(path, most_bytes).await,
        }
    }

    async fn load_file(&self, path: &Path, most_bytes: usize) -> Result<Loaded> {
        let path = self.database.read(|snapshot| known_path(snapshot, path))?;
        let known = self.database.read(|snapshot| {
            let file = snapshot.file_at(&path)?;
            let documents = file
                .as_ref()
                .and_then(|file| file.content)
                .map(|content| snapshot.documents_of(content))
                .transpose()?;
            Ok(file.zip(documents).filter(|(_, documents)| !documents.is_empty()))
        })?;
        // The stored text also serves for a file that is offline or locked.
        let has_changed =
            |file: &File| file.queued || std::fs::metadata(&path).is_ok_and(|now| Stamp::from(&now) != file.stamp);
        match known {
            Some((file, documents)) if !has_changed(&file) => self.load_stored(&file, documents, None, most_bytes),
            known => {
                let read = self.launcher.read_parts(&path, None, self.database.settings()?.limits, most_bytes).await?;
                let loaded = split(read.title, read.parts.into_iter().map(|(_, part)| part));
                Ok(Loaded {
                    own: known.map(|(file, documents)| (file.id, documents)),
                    cut_short: read.cut_short,
                    gap: gap(read.problems.into_iter()),
                    ..loaded
                })
            }
        }
    }

    fn load_stored(
        &self,
        file: &File,
        documents: Vec<DocumentId>,
        only: Option<u32>,
        most_bytes: usize,
    ) -> Result<Loaded> {
        self.database.read(|snapshot| {
            let mut title = name_of(&file.path);
            let mut passages = Vec::new();
            let mut bytes = 0;
            let mut problems = snapshot.problems_of(file.id)?;
            // One message of a mailbox lacks nothing for what is wrong with the others.
            if let [id] = documents[..]
                && let Some(member) = snapshot.document(id)?.and_then(|document| document.member)
                && file.content.map_or(Ok(0), |content| snapshot.documents_of(content).map(|all| all.len()))? > 1
            {
                problems.retain(|problem| problem.member.as_ref() == Some(&member));
            }
            let worded = |it: kindred_store::Problem| (it.member, Problem::from_stored(it.cause.code, &it.cause.facts));
            let gap = gap(problems.into_iter().map(worded));
            for &id in &documents {
                let document = snapshot.document(id)?.ok_or_else(Error::gone)?;
                title = if documents.len() == 1 { title_of(&document, &file.path) } else { title };
                let (first, count) = only.map_or((0, document.passages), |index| (index, 1));
                let texts = snapshot.texts_of(id)?;
                for start in (first..first + count).step_by(CHUNK as usize) {
                    if bytes >= most_bytes {
                        return Ok(Loaded { title, passages, own: Some((file.id, documents)), cut_short: true, gap });
                    }
                    let some = snapshot.passages(PassageId::new(id, start), CHUNK.min(count))?;
                    bytes += some.iter().map(|passage| passage.text.len()).sum::<usize>();
                    passages.extend(some.into_iter().zip(texts.iter().skip(start as usize).copied().map(Some)));
                }
            }
            Ok(Loaded { title, passages, own: Some((file.id, documents)), cut_short: false, gap })
        })
    }

    /// A vector for each text, from the library's model: the stored one where the text has an id and a vector.
    pub(crate) async fn vectors_for(&self, model: Model, texts: Vec<(&str, Option<TextId>)>) -> Result<Vec<Vec<f32>>> {
        let stored = self.database.read(|snapshot| {
            let current = snapshot.model(Role::Current)?;
            let vector = |id: Option<TextId>| {
                Ok(id.zip(current.as_ref()).map(|(id, model)| snapshot.vector(model.id, id)).transpose()?.flatten())
            };
            texts.iter().map(|&(_, id)| vector(id)).collect::<Result<Vec<Option<Vec<f32>>>>>()
        })?;
        let missing = texts.iter().zip(&stored).filter(|(_, vector)| vector.is_none());
        let missing: Vec<String> = missing.map(|((text, _), _)| (*text).to_owned()).collect();
        let mut fresh = Vec::new().into_iter();
        if !missing.is_empty() {
            let priority = if missing.len() <= FEW_TEXTS { Priority::Snippet } else { Priority::Bulk };
            fresh = self.models.embedder(model, priority)?.passages(missing).await?.into_iter();
        }
        Ok(stored.into_iter().filter_map(|vector| vector.or_else(|| fresh.next())).collect())
    }
}
