//! The user's collections, and the quotes in them.

use kindred_types::{DocumentId, FileId};
use rusqlite::Row;

use crate::{Change, Result, Snapshot};

/// The collection that every library has, and that cannot be removed.
pub const FIRST_COLLECTION: i64 = 1;
const COLUMNS: &str = "collection_id, path, member, hash, page, title, place, text, note, reference";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Collection {
    pub id: i64,
    pub name: Option<String>,
    pub quotes: u32,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Quote {
    pub collection: i64,
    pub path: String,
    pub member: Option<String>,
    /// Of its file's bytes when it was collected.
    pub hash: Option<[u8; 32]>,
    pub page: Option<u32>,
    pub title: String,
    pub place: Option<String>,
    pub text: String,
    pub note: Option<String>,
    /// What its document was known by when it was collected, as JSON.
    pub reference: Option<String>,
}

fn quote(row: &Row) -> rusqlite::Result<(i64, Quote)> {
    let (id, collection, path, member, hash, page, title, place, text, note, reference) = row.try_into()?;
    Ok((id, Quote { collection, path, member, hash, page, title, place, text, note, reference }))
}

impl Snapshot<'_> {
    /// In the order in which they were made.
    pub fn collections(&self) -> Result<Vec<Collection>> {
        let sql =
            "SELECT id, name, (SELECT count(*) FROM quotes WHERE collection_id = c.id) FROM collections c ORDER BY id";
        self.rows(sql, [], |row| Ok(Collection { id: row.get(0)?, name: row.get(1)?, quotes: row.get(2)? }))
    }

    /// With their ids, in the order of their collections and within each.
    pub fn quotes(&self) -> Result<Vec<(i64, Quote)>> {
        self.rows(&format!("SELECT id, {COLUMNS} FROM quotes ORDER BY collection_id, position, id"), [], quote)
    }

    pub fn quote(&self, id: i64) -> Result<Option<Quote>> {
        Ok(self.row(&format!("SELECT id, {COLUMNS} FROM quotes WHERE id = ?"), [id], quote)?.map(|(_, quote)| quote))
    }

    /// The ids of a collection's quotes, in order.
    pub fn quotes_in(&self, collection: i64) -> Result<Vec<i64>> {
        self.values("SELECT id FROM quotes WHERE collection_id = ? ORDER BY position, id", [collection])
    }

    /// The file's own document, or the member of this name.
    pub fn member_of(&self, file: FileId, member: Option<&str>) -> Result<Option<DocumentId>> {
        let sql = "SELECT d.id FROM files f JOIN documents d USING (content_id)
                   WHERE f.id = ? AND member IS ? AND passages > 0";
        self.value(sql, (file, member))
    }

    pub fn hash_of(&self, file: FileId) -> Result<Option<[u8; 32]>> {
        let sql = "SELECT hash FROM files f JOIN contents c ON c.id = content_id WHERE f.id = ? AND length(hash) = 32";
        self.value(sql, [file])
    }

    pub fn files_with_hash(&self, hash: [u8; 32]) -> Result<Vec<FileId>> {
        self.values(
            "SELECT f.id FROM contents c JOIN files f ON content_id = c.id WHERE hash = ? ORDER BY path",
            [hash],
        )
    }
}

impl Change<'_> {
    pub fn add_collection(&self, name: &str) -> Result<i64> {
        self.insert("INSERT INTO collections (name) VALUES (?)", [name])
    }

    pub fn rename_collection(&self, id: i64, name: &str) -> Result<()> {
        self.execute("UPDATE collections SET name = ? WHERE id = ?", (name, id)).map(drop)
    }

    /// With its quotes.
    pub fn remove_collection(&self, id: i64) -> Result<()> {
        self.execute("DELETE FROM collections WHERE id = ?", [id]).map(drop)
    }

    /// Puts a quote at the end of its collection unless it is in there, and returns its id. `id` is one that it had.
    pub fn add_quote(&self, id: Option<i64>, quote: &Quote) -> Result<i64> {
        let Quote { collection, path, member, hash, page, title, place, text, note, reference } = quote;
        let sql = format!(
            "INSERT INTO quotes (id, {COLUMNS}, position)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT coalesce(max(position), 0) + 1 FROM quotes))
             ON CONFLICT (collection_id, path, text) DO UPDATE SET note = coalesce(note, excluded.note) RETURNING id"
        );
        let values = (id, collection, path, member, hash, page, title, place, text, note, reference);
        Ok(self.value(&sql, values)?.unwrap_or_default())
    }

    pub fn set_note(&self, id: i64, note: Option<&str>) -> Result<()> {
        self.execute("UPDATE quotes SET note = ? WHERE id = ?", (note, id)).map(drop)
    }

    /// Puts a quote at `index` in a collection, or at its end. Returns false if that has the same quote already.
    pub fn move_quote(&self, id: i64, collection: i64, index: usize) -> Result<bool> {
        if self.execute("UPDATE OR IGNORE quotes SET collection_id = ? WHERE id = ?", (collection, id))? == 0 {
            return Ok(false);
        }
        let mut order = self.quotes_in(collection)?;
        order.retain(|&other| other != id);
        order.insert(index.min(order.len()), id);
        for (id, position) in order.into_iter().zip(0_i64..) {
            self.execute("UPDATE quotes SET position = ?1 WHERE id = ?2 AND position <> ?1", (position, id))?;
        }
        Ok(true)
    }

    pub fn remove_quote(&self, id: i64) -> Result<()> {
        self.execute("DELETE FROM quotes WHERE id = ?", [id]).map(drop)
    }
}
