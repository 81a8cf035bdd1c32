//! Lists a source's folders and documents.

use std::path::Path;

use kindred_search::title_or_name;
use kindred_store::{self as store, Field, Order};
use kindred_types::paths::shown;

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
            for (name, documents) in library.subfolders(path)? {
                folder.documents += documents;
                match name.as_os_str().is_empty() {
                    true => folder.total = documents,
                    false => {
                        folder.folders.push(Subfolder { path: shown(&path.join(&name)), name: shown(&name), documents })
                    }
                }
            }
            for entry in library.folder_entries(path, order, *descending, *offset, MAX_ENTRIES.min(*limit))? {
                let store::FolderEntry { file, document, path, file_type, date } = entry;
                let id = DocumentRef { file: file.0, document: document.0 };
                let member = library.document(document)?.and_then(|document| document.member);
                let title = title_or_name(
                    &library.some_details(file, document, &[Field::Title])?.first(Field::Title),
                    &member,
                    &path,
                );
                folder.entries.push(FolderEntry { id, path: shown(&path), member, title, file_type, date });
            }
            Ok(folder)
        })
    }
}
