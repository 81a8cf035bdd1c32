//! Lists a source's folders and documents.

use std::path::Path;

use kindred_search::{SHOWN_DETAILS, subfolders, title_or_name};
use kindred_store as store;
use kindred_store::Snapshot;
use kindred_types::paths::shown;
use kindred_types::{DocumentId, Field, FileId};

use crate::types::{DocumentRef, Folder, FolderEntry, FolderSort, Subfolder};
use crate::{Library, Result};

impl Library {
    pub fn folder(&self, path: &Path) -> Result<Folder> {
        let mut folder = Folder { documents: 0, folders: Vec::new() };
        for (name, documents, has_folders) in self.read(|snapshot| subfolders(snapshot, path))? {
            folder.documents += documents;
            // The empty name stands for the folder's own files.
            if !name.as_os_str().is_empty() {
                folder.folders.push(Subfolder {
                    path: shown(&path.join(&name)),
                    name: shown(&name),
                    documents,
                    has_folders,
                });
            }
        }
        Ok(folder)
    }

    /// All the documents at any depth in a folder. A list that holds these stays still while the library changes, and
    /// asks for the `entries` of those in view.
    pub async fn listing(&self, folder: &Path, sort: FolderSort, descending: bool) -> Result<Vec<DocumentRef>> {
        let folder = folder.to_owned();
        self.searcher.with_index(move |index| Ok(index.listing(folder, sort, descending)?.to_vec())).await
    }

    /// `None` for one that has gone.
    pub fn entries(&self, ids: &[DocumentRef]) -> Result<Vec<Option<FolderEntry>>> {
        self.read(|snapshot| {
            let entry = |id: &DocumentRef| {
                let entry = snapshot.folder_entry(FileId(id.file), DocumentId(id.document))?;
                entry.map(|entry| described(snapshot, entry)).transpose()
            };
            ids.iter().map(entry).collect()
        })
    }
}

fn described(snapshot: &Snapshot, entry: store::FolderEntry) -> Result<FolderEntry> {
    let store::FolderEntry { file, document, path, file_type, dates } = entry;
    let member = snapshot.document(document)?.and_then(|document| document.member);
    let details = snapshot.some_details(file, document, &SHOWN_DETAILS)?;
    Ok(FolderEntry {
        id: DocumentRef { file: file.0, document: document.0 },
        title: title_or_name(&details.first(Field::Title), &member, &path),
        authors: details.get(Field::Author).to_vec(),
        tags: details.get(Field::Tag).to_vec(),
        path: shown(&path),
        member,
        file_type,
        date: dates.seconds(),
        own_date: dates.own,
    })
}
