//! Finds the file of the library, and its documents, that a path names.

use std::path::{Path, PathBuf};

use kindred_store::{File, Snapshot, known_path};
use kindred_types::{DocumentId, FileId};

use crate::types::DocumentRef;
use crate::{Code, Error, Library, Result};

impl Library {
    /// The id of the file at `path`.
    pub fn file_at(&self, path: &Path) -> Result<i64> {
        self.read(|library| Ok(known_file(library, path)?.id.0))
    }

    /// The file's own document, or its first member.
    pub fn first_document(&self, path: &Path) -> Result<DocumentRef> {
        let (file, documents) = self.read(|library| documents_at(library, path))?;
        let first = documents.first().ok_or_else(|| no_text(path))?;
        Ok(DocumentRef { file: file.0, document: first.0 })
    }

    /// A message, attachment or entry of a file, by the name that a hit gives it.
    pub fn member_document(&self, path: &Path, member: &str) -> Result<DocumentRef> {
        self.read(|library| {
            let (file, documents) = documents_at(library, path)?;
            for id in documents {
                if library.document(id)?.is_some_and(|document| document.member.as_deref() == Some(member)) {
                    return Ok(DocumentRef { file: file.0, document: id.0 });
                }
            }
            Err(no_text(&path.join(member)))
        })
    }

    /// A path as the library would have it.
    pub fn full_path(&self, path: &Path) -> Result<PathBuf> {
        self.read(|library| known_path(library, path))
    }
}

/// A file that has been read, and those of its documents that have text.
pub fn documents_at(library: &Snapshot, path: &Path) -> Result<(FileId, Vec<DocumentId>)> {
    let file = known_file(library, path)?;
    Ok((file.id, library.documents_of(file.content.ok_or_else(|| no_text(path))?)?))
}

fn known_file(library: &Snapshot, path: &Path) -> Result<File> {
    let unknown = || Error::new(Code::NotFound, format!("{} is not a file of this library.", path.display()));
    library.file_at(&known_path(library, path)?)?.ok_or_else(unknown)
}

fn no_text(path: &Path) -> Error {
    Error::new(Code::NotFound, format!("The library has no text of {}.", path.display()))
}
