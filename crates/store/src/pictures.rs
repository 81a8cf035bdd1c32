//! What OCR found in each picture of a document: the words with their boxes, in a form that only `extract` knows.

use kindred_types::DocumentId;

use crate::{Change, Result, Snapshot};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Picture {
    pub page: Option<u32>,
    /// Of its bytes and the languages that it was read in.
    pub hash: [u8; 32],
    pub words: Vec<u8>,
}

impl Snapshot<'_> {
    /// The words of each picture on a page.
    pub fn pictures_on(&self, document: DocumentId, page: u32) -> Result<Vec<Vec<u8>>> {
        let sql = "SELECT words FROM pictures WHERE document_id = ? AND page = ? ORDER BY rowid";
        self.rows(sql, (document, page), |row| row.get(0))
    }

    /// The words of a picture that any document has.
    pub fn picture_words(&self, hash: &[u8; 32]) -> Result<Option<Vec<u8>>> {
        self.value("SELECT words FROM pictures WHERE hash = ?", [hash])
    }
}

impl Change<'_> {
    pub fn add_picture(&self, document: DocumentId, picture: &Picture) -> Result<()> {
        let sql = "INSERT INTO pictures (document_id, page, hash, words) VALUES (?, ?, ?, ?)";
        self.execute(sql, (document, picture.page, picture.hash, &picture.words)).map(drop)
    }
}
