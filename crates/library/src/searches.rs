//! The searches that the user keeps.

use kindred_store as store;

use crate::types::{Filters, KeptSearch};
use crate::{Library, Result};

impl Library {
    pub fn searches(&self) -> Result<Vec<KeptSearch>> {
        let kept = |(id, store::Search { query, filters, saved })| KeptSearch {
            id,
            query,
            filters: serde_json::from_str(&filters).unwrap_or_default(),
            saved,
        };
        Ok(self.read(|snapshot| Ok(snapshot.searches()?))?.into_iter().map(kept).collect())
    }

    pub fn keep_search(&self, query: &str, filters: &Filters, saved: bool) -> Result<()> {
        let search =
            store::Search { query: query.trim().to_owned(), filters: serde_json::json!(filters).to_string(), saved };
        match saved {
            true => self.write(|change| Ok(change.keep_search(&search)?)),
            false => self.database.write_if_possible(|change| change.keep_search(&search)),
        }
    }

    pub fn forget_search(&self, id: i64) -> Result<()> {
        self.write(|change| Ok(change.remove_search(id)?))
    }
}
