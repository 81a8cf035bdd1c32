//! What documents are known by: their files, folders, titles and times.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::Path;

use kindred_store::{Document, Snapshot};
use kindred_text::{Names, Phrase, When};
use kindred_types::{DocumentId, Result};

use crate::index::Index;
use crate::scope::Scope;

/// A word that starts a word of more files' names than this tells nothing about any of them.
const DOCUMENTS_A_WORD: usize = 100;
/// How many of a file's folders can name it.
const FOLDERS: usize = 3;

/// What a document is known by.
pub struct Label {
    pub document: Document,
    pub by_place: Names,
    pub by_title: Names,
    pub when: When,
}

/// The names of a document's files, without their extensions, and of their folders.
pub struct Places {
    files: Vec<String>,
    folders: Vec<String>,
}

impl Places {
    pub fn of(snapshot: &Snapshot, id: DocumentId, document: &Document) -> Result<Self> {
        let paths = snapshot.some_paths(id)?;
        // A mail's name as a member is its subject, which is its title too.
        let member = document.member.as_deref().filter(|_| document.sender.is_none()).map(Path::new);
        let files = member.into_iter().chain(paths.iter().map(|path| path.as_path())).filter_map(Path::file_stem);
        let folders = paths.iter().flat_map(|path| path.ancestors().skip(1).take(FOLDERS)).filter_map(Path::file_name);
        let text = |name: &OsStr| name.to_string_lossy().into_owned();
        Ok(Self { files: files.map(text).collect(), folders: folders.map(text).collect() })
    }
}

/// When a mail was sent, or the time that a file's name, its title or a folder gives.
pub fn time_of(document: &Document, places: &Places) -> When {
    let names = places.files.iter().chain(&document.title).chain(&places.folders);
    let mut given = names.map(|name| When::in_text(name)).filter(|when| !when.is_empty());
    document.sent.and_then(When::of_moment).or_else(|| given.next()).unwrap_or_default()
}

/// The labels of the best documents, and of those whose file's name or authors have a word of the query.
pub fn labels(
    index: &Index,
    phrases: &[Phrase],
    scope: &Scope,
    best: &[DocumentId],
) -> Result<BTreeMap<DocumentId, Label>> {
    let mut documents = BTreeSet::from_iter(best.iter().copied());
    for phrase in phrases.iter().filter(|phrase| phrase.words.len() == 1) {
        let mut found = index.snapshot.documents_with_name_from(&phrase.words[0], DOCUMENTS_A_WORD + 1)?;
        found.extend(index.detail_index()?.by_author(&phrase.words));
        if found.len() <= DOCUMENTS_A_WORD {
            documents.extend(found.into_iter().filter(|&document| scope.allows(document)));
        }
    }
    let mut found = Vec::new();
    for id in documents {
        let Some(document) = index.snapshot.document(id)? else { continue };
        found.push((id, Places::of(index.snapshot, id, &document)?, document));
    }
    let label = |(id, places, document): &(DocumentId, Places, Document)| {
        // A folder that all of them are in, such as `Documents`, tells none from another.
        let tells = |folder: &&String| !found.iter().all(|(_, others, _)| others.folders.contains(folder));
        let by_place = Names::of(places.files.iter().chain(places.folders.iter().filter(tells)));
        let by_title = Names::of(&document.title);
        (*id, Label { document: document.clone(), by_place, by_title, when: time_of(document, places) })
    };
    Ok(found.iter().map(label).collect())
}
