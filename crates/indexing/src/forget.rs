//! Clears the text of removed sources out of the library's files.

use kindred_error::Result;
use tokio::task::block_in_place;

use crate::Indexer;

/// Set from the moment that a source is removed until its text has left the library's files.
pub const FORGETTING: &str = "forgetting";

impl Indexer {
    /// Completes a removal, also one that was cut short.
    pub fn finish_forgetting(&self) -> Result<()> {
        if self.database.read(|library| Ok(library.setting(FORGETTING)?))?.is_some_and(|value| value == "yes") {
            block_in_place(|| self.database.store.scrub())?;
            self.database.write(|library| Ok(library.set_setting(FORGETTING, "no")?))?;
        }
        Ok(())
    }
}
