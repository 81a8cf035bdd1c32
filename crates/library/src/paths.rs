//! Finds the file of the library, and its documents, that a path names.

use std::path::{Path, PathBuf};

use kindred_store::{File, Snapshot, known_path};
use kindred_types::{DocumentId, FileId};

use crate::types::DocumentRef;
use crate::{Code, Error, Library, Result};

impl Library {
    /// The id of the file at `path`.
    pub fn file_at(&self, path: &Path) -> Result<i64> {
        self.read(|snapshot| Ok(known_file(snapshot, path)?.id.0))
    }

    /// The file's own document, or its first member.
    pub fn first_document(&self, path: &Path) -> Result<DocumentRef> {
        let (file, documents) = self.read(|snapshot| documents_at(snapshot, path))?;
        let first = documents.first().ok_or_else(|| no_text(path))?;
        Ok(DocumentRef { file: file.0, document: first.0 })
    }

    /// A message, attachment or entry of a file, by the name that a hit gives it.
    pub fn member_document(&self, path: &Path, member: &str) -> Result<DocumentRef> {
        self.read(|snapshot| {
            let (file, documents) = documents_at(snapshot, path)?;
            for id in documents {
                if snapshot.document(id)?.is_some_and(|document| document.member.as_deref() == Some(member)) {
                    return Ok(DocumentRef { file: file.0, document: id.0 });
                }
            }
            Err(no_text(&path.join(member)))
        })
    }

    /// The path of a file, exactly. The paths in results are only for showing.
    pub fn path_of(&self, file: i64) -> Result<PathBuf> {
        self.reader.path_of(file)
    }

    /// A path as the library would have it.
    pub fn full_path(&self, path: &Path) -> Result<PathBuf> {
        self.read(|snapshot| known_path(snapshot, path))
    }
}

/// A file that has been read, and those of its documents that have text.
pub fn documents_at(snapshot: &Snapshot, path: &Path) -> Result<(FileId, Vec<DocumentId>)> {
    let file = known_file(snapshot, path)?;
    Ok((file.id, snapshot.documents_of(file.content.ok_or_else(|| no_text(path))?)?))
}

fn known_file(snapshot: &Snapshot, path: &Path) -> Result<File> {
    let unknown = || Error::new(Code::NotFound, format!("{} is not a file of this library.", path.display()));
    snapshot.file_at(&known_path(snapshot, path)?)?.ok_or_else(unknown)
}

fn no_text(path: &Path) -> Error {
    Error::new(Code::NotFound, format!("The library has no text of {}.", path.display()))
}
