//! The searches that the user keeps.

use crate::{Change, Result, Snapshot};

/// How many searches are remembered without being saved.
const RECENT_SEARCHES: u32 = 20;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Search {
    pub query: String,
    /// As JSON.
    pub filters: String,
    pub saved: bool,
}

impl Snapshot<'_> {
    /// With their ids, latest first.
    pub fn searches(&self) -> Result<Vec<(i64, Search)>> {
        self.rows("SELECT id, query, filters, saved FROM searches ORDER BY id DESC", [], |row| {
            let (id, query, filters, saved) = row.try_into()?;
            Ok((id, Search { query, filters, saved }))
        })
    }
}

impl Change<'_> {
    /// Makes a search the latest. One that is saved stays saved.
    pub fn keep_search(&self, search: &Search) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO searches (query, filters, saved)
             VALUES (?1, ?2, ?3 OR EXISTS (SELECT 1 FROM searches WHERE query = ?1 AND filters = ?2 AND saved))",
            (&search.query, &search.filters, search.saved),
        )?;
        let sql = "DELETE FROM searches WHERE id IN (SELECT id FROM searches WHERE NOT saved
                   ORDER BY id DESC LIMIT -1 OFFSET ?)";
        self.execute(sql, [RECENT_SEARCHES]).map(drop)
    }

    pub fn remove_search(&self, id: i64) -> Result<()> {
        self.execute("DELETE FROM searches WHERE id = ?", [id]).map(drop)
    }
}
