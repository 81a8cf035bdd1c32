//! Lists a source's folders and documents.

use std::path::Path;

use kindred_search::{listing, subfolders, title_or_name};
use kindred_store as store;
use kindred_store::{Order, Snapshot};
use kindred_types::paths::shown;
use kindred_types::{DocumentId, Field, FileId};

use crate::types::{DocumentRef, Folder, FolderEntry, FolderRequest, FolderSort, Subfolder};
use crate::{Library, Result};

const MAX_ENTRIES: u32 = 1000;

impl Library {
    pub fn folder(&self, request: &FolderRequest) -> Result<Folder> {
        let FolderRequest { path, sort, descending, offset, limit } = request;
        let order = match sort {
            FolderSort::Name => Order::Name,
            FolderSort::Date => Order::Date,
            FolderSort::Type => Order::Type,
        };
        self.read(|library| {
            let (path, mut folder) =
                (Path::new(path), Folder { documents: 0, folders: vec![], total: 0, entries: vec![] });
            for (name, documents, has_folders) in subfolders(library, path)? {
                folder.documents += documents;
                match name.as_os_str().is_empty() {
                    true => folder.total = documents,
                    false => folder.folders.push(Subfolder {
                        path: shown(&path.join(&name)),
                        name: shown(&name),
                        documents,
                        has_folders,
                    }),
                }
            }
            for entry in library.folder_entries(path, order, *descending, *offset, MAX_ENTRIES.min(*limit))? {
                folder.entries.push(described(library, entry)?);
            }
            Ok(folder)
        })
    }

    /// All the documents at any depth in a folder. A list that holds these stays still while the library changes, and
    /// asks for the `entries` of those in view.
    pub fn listing(&self, folder: &Path, sort: FolderSort, descending: bool) -> Result<Vec<DocumentRef>> {
        self.read(|library| listing(library, folder, sort, descending))
    }

    /// `None` for one that has gone.
    pub fn entries(&self, ids: &[DocumentRef]) -> Result<Vec<Option<FolderEntry>>> {
        self.read(|library| {
            let entry = |id: &DocumentRef| {
                let entry = library.folder_entry(FileId(id.file), DocumentId(id.document))?;
                entry.map(|entry| described(library, entry)).transpose()
            };
            ids.iter().map(entry).collect()
        })
    }
}

fn described(library: &Snapshot, entry: store::FolderEntry) -> Result<FolderEntry> {
    let store::FolderEntry { file, document, path, file_type, dates } = entry;
    let member = library.document(document)?.and_then(|document| document.member);
    let title = library.some_details(file, document, &[Field::Title])?.first(Field::Title);
    let (id, title) = (DocumentRef { file: file.0, document: document.0 }, title_or_name(&title, &member, &path));
    Ok(FolderEntry { id, path: shown(&path), member, title, file_type, date: dates.seconds(), own_date: dates.own })
}
