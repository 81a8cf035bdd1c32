//! Loads the text that is set against the library or against other text.

use std::path::Path;

use kindred_engine::{Overflow, Workload};
use kindred_extract::{Kind, Part};
use kindred_models::Model;
use kindred_store::{DocumentId, File, FileId, Passage, PassageId, Role, Stamp, TextId};

use crate::library::name_of;
use crate::search::title_of;
use crate::text::Splitter;
use crate::types::Subject;
use crate::worker::{Priority, Runner};
use crate::{Error, Library, Result};

pub struct Loaded {
    pub title: String,
    /// In reading order, each with its text in the library if it has one.
    pub passages: Vec<(Passage, Option<TextId>)>,
    /// The file of the library that it is, or is from, with the documents concerned.
    pub own: Option<(FileId, Vec<DocumentId>)>,
}

fn split(title: String, parts: impl Iterator<Item = Part>) -> Loaded {
    let mut splitter = Splitter::default();
    let mut cuts: Vec<_> = parts.flat_map(|part| splitter.push(part)).collect();
    cuts.extend(splitter.finish());
    Loaded { title, passages: cuts.into_iter().map(|cut| (cut.passage, None)).collect(), own: None }
}

impl Library {
    pub(super) async fn load(&self, subject: &Subject) -> Result<Loaded> {
        match subject {
            Subject::Text { text } => {
                let part = |text: &str| Part { text: text.to_owned(), kind: Kind::Prose, place: Default::default() };
                Ok(split("Text".to_owned(), text.split("\n\n").map(part)))
            }
            Subject::Document { id, passage } => {
                let file = self.read(|library| library.file(FileId(id.file))?.ok_or_else(Error::gone))?;
                self.load_stored(&file, vec![DocumentId(id.document)], *passage)
            }
            Subject::File { path } => self.load_file(path).await,
        }
    }

    async fn load_file(&self, path: &Path) -> Result<Loaded> {
        let path = self.full_path(path)?;
        let known = self.read(|library| {
            let file = library.file_at(&path)?;
            let documents =
                file.as_ref().and_then(|file| file.content).map(|content| library.documents_of(content)).transpose()?;
            Ok(file.zip(documents).filter(|(_, documents)| !documents.is_empty()))
        })?;
        // The stored text also serves for a file that is offline or locked.
        let has_changed =
            |file: &File| file.queued || std::fs::metadata(&path).is_ok_and(|now| Stamp::from(&now) != file.stamp);
        match known {
            Some((file, documents)) if !has_changed(&file) => self.load_stored(&file, documents, None),
            known => {
                let read = self.host.read_parts(&path, None, self.settings()?.limits).await?;
                let loaded = split(read.title, read.parts.into_iter().map(|(_, part)| part));
                Ok(Loaded { own: known.map(|(file, documents)| (file.id, documents)), ..loaded })
            }
        }
    }

    fn load_stored(&self, file: &File, documents: Vec<DocumentId>, only: Option<u32>) -> Result<Loaded> {
        self.read(|library| {
            let (mut title, mut passages) = (name_of(&file.path), Vec::new());
            for &id in &documents {
                let document = library.document(id)?.ok_or_else(Error::gone)?;
                title = if documents.len() == 1 { title_of(&document, &file.path) } else { title };
                let (first, count) = only.map_or((0, document.passages), |index| (index, 1));
                let texts = library.texts_of(id)?.into_iter().skip(first as usize).map(Some);
                passages.extend(library.passages(PassageId::new(id, first), count)?.into_iter().zip(texts));
            }
            Ok(Loaded { title, passages, own: Some((file.id, documents)) })
        })
    }

    /// A vector for each text, from the library's model: the stored one where the text has an id and a vector.
    pub(super) async fn vectors_for(&self, model: Model, texts: Vec<(&str, Option<TextId>)>) -> Result<Vec<Vec<f32>>> {
        let stored = self.read(|library| {
            let current = library.model(Role::Current)?;
            let vector = |id: Option<TextId>| {
                Ok(id.zip(current.as_ref()).map(|(id, model)| library.vector(model.id, id)).transpose()?.flatten())
            };
            texts.iter().map(|&(_, id)| vector(id)).collect::<Result<Vec<Option<Vec<f32>>>>>()
        })?;
        let missing = texts.iter().zip(&stored).filter(|(_, vector)| vector.is_none());
        let missing: Vec<String> =
            missing.map(|((text, _), _)| [&model.profile.document_prefix, *text].concat()).collect();
        let mut fresh = Vec::new().into_iter();
        if !missing.is_empty() {
            let mut runner = Runner::new(&self.host, model, self.device()?, Workload::Bulk, Priority::Waited);
            fresh = runner.vectors(missing, Overflow::Windows).await?.into_iter();
        }
        Ok(stored.into_iter().filter_map(|vector| vector.or_else(|| fresh.next())).collect())
    }
}
