//! Which of Zotero's items a document of the library is.

use std::path::PathBuf;

use kindred_bibliography::zotero;
use kindred_store::{File, known_path};
use kindred_types::Result;

use crate::Indexer;
use crate::read::zotero_notes::MEMBER_PREFIX;

impl Indexer {
    /// The database of the Zotero that keeps a file, or that links to it. Its own notes are members of the database.
    pub fn zotero_of(&self, file: &File) -> Result<Option<PathBuf>> {
        let storage = file.path.ancestors().nth(2).filter(|folder| folder.ends_with("storage"));
        let keeper = storage.map(|folder| folder.with_file_name(zotero::DATABASE)).filter(|path| path.is_file());
        let catalogues = self.database.read(|snapshot| Ok(snapshot.catalogues_of(file.id)?))?;
        Ok(keeper.or(catalogues.into_iter().chain([file.path.clone()]).find(|path| zotero::is_database(path))))
    }

    /// As a `zotero://` address has it: `library/items/KEY`, or `groups/ID/items/KEY`.
    pub fn zotero_item(&self, file: &File, member: Option<&str>) -> Result<Option<String>> {
        let Some(Ok(catalogue)) = self.zotero_of(file)?.and_then(|path| self.catalogues.get(&path)) else {
            return Ok(None);
        };
        let mut key =
            member.filter(|_| zotero::is_database(&file.path)).and_then(|name| name.strip_prefix(MEMBER_PREFIX));
        for (path, own) in catalogue.keys.iter().filter(|(path, _)| path.file_name() == file.path.file_name()) {
            if self.database.read(|snapshot| known_path(snapshot, path))? == file.path {
                key = Some(own);
            }
        }
        Ok(key.map(|key| match catalogue.groups.get(key) {
            Some(group) => format!("groups/{group}/items/{key}"),
            None => format!("library/items/{key}"),
        }))
    }
}
