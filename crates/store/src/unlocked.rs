//! The files whose text was read with a password.

use std::path::PathBuf;

use kindred_types::{ContentId, FileId};

use crate::{Change, Result, Snapshot, paths};

impl Snapshot<'_> {
    /// In the order of their paths.
    pub fn unlocked_files(&self) -> Result<Vec<(FileId, PathBuf)>> {
        let sql = "SELECT f.id, f.path FROM contents c CROSS JOIN files f ON f.content_id = c.id
                   WHERE c.unlocked AND f.source_id NOT IN (SELECT id FROM sources WHERE removed) ORDER BY f.path";
        self.rows(sql, [], |row| Ok((row.get(0)?, paths::column(row, 1)?)))
    }

    /// The file's content, if that was read with a password.
    pub fn unlocked_content(&self, file: FileId) -> Result<Option<ContentId>> {
        let sql = "SELECT c.id FROM files f CROSS JOIN contents c ON c.id = f.content_id WHERE f.id = ? AND c.unlocked";
        self.value(sql, [file])
    }

    /// How many words the library has of a file and its members.
    pub fn words_in(&self, file: FileId) -> Result<u64> {
        self.count("SELECT sum(d.length) FROM files f CROSS JOIN documents d USING (content_id) WHERE f.id = ?", [file])
    }
}

impl Change<'_> {
    /// Takes an unlocked content from every file that holds it, and has those read again without the password.
    /// [`crate::Reclaimer`] then leaves no trace of its text.
    pub fn lock_content(&self, content: ContentId) -> Result<()> {
        self.execute("UPDATE files SET content_id = NULL, queue = 1 WHERE content_id = ?", [content])?;
        self.execute("UPDATE contents SET discarded = 1 WHERE id = ?", [content])?;
        self.begin_forgetting()
    }

    /// Says that the password opened nothing of this content, so it holds only what anyone can read.
    pub fn mark_not_unlocked(&self, content: ContentId) -> Result<()> {
        self.execute("UPDATE contents SET unlocked = 0 WHERE id = ?", [content])?;
        self.next_generation()
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use crate::{Document, Error, Extraction, NewPassage, Seen, Stamp, Store};
    use kindred_types::{Passage, Terms, TextId};

    #[test]
    fn no_server_gets_unlocked_text_while_it_is_read_or_afterwards() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("library.db")).unwrap();
        for (number, unlocked) in [(1, false), (2, true)] {
            let shared = store.write(|change| {
                let path = Path::new("/home").join(number.to_string());
                let source = change.add_source(Path::new("/home"), true)?;
                change.see_file(source, &path, String::new(), &Seen::ToRead(Stamp::default()))?;
                let extraction =
                    Extraction { hash: [number; 32], reader: "pdf".into(), version: 1, ocr: None, unlocked };
                let content = change.begin_content(&extraction)?;
                let document = change.add_document(content, &Document::default())?;
                let passage = NewPassage {
                    passage: Passage::default(),
                    context: String::new(),
                    hash: [number; 16],
                    priority: Some(0),
                    terms: Terms::default(),
                };
                change.add_passages(document, vec![passage])?;
                let texts: Vec<TextId> = change.texts_of(document)?;
                let while_read = change.shareable(&texts)? == texts;
                change.complete_content(content, &extraction)?;
                change.settle_file(&change.file_at(&path)?.unwrap(), Some(content), None)?;
                Ok::<_, Error>([while_read, change.shareable(&texts)? == texts])
            });
            assert_eq!(shared.unwrap(), [!unlocked; 2]);
        }
    }
}
