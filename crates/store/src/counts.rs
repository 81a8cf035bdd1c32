//! How much the library holds.

use kindred_types::SourceId;

use crate::{Result, Snapshot};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Counts {
    /// The documents with text in each source that has any.
    pub documents: Vec<(SourceId, u32)>,
    pub passages: u64,
    pub pending: u64,
    pub left_out: u64,
}

/// The documents of one language.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Language {
    pub code: String,
    pub documents: u32,
    pub passages: u32,
    /// The number of their words.
    pub length: i64,
}

impl Snapshot<'_> {
    pub fn counts(&self) -> Result<Counts> {
        let by_source = "SELECT source_id, count(*) FROM documents CROSS JOIN files USING (content_id)
             WHERE passages > 0 GROUP BY 1 HAVING source_id NOT IN (SELECT id FROM sources WHERE removed)";
        let passages = "SELECT (SELECT total(passages) FROM languages) - (
                            SELECT total(d.passages) FROM contents c CROSS JOIN documents d ON d.content_id = c.id
                            WHERE c.files = 0)";
        Ok(Counts {
            documents: self.rows(by_source, [], |row| row.try_into())?,
            passages: self.value::<f64>(passages, [])?.unwrap_or(0.0) as u64,
            pending: match self.models()?.last() {
                Some(model) => self.pending_count(model.id)?,
                None => self.count("SELECT count(priority) FROM texts", [])?,
            },
            left_out: self.count("SELECT count(*) FROM files WHERE rule IS NOT NULL", [])?,
        })
    }

    /// A number that has risen whenever the files or their text have changed.
    pub fn generation(&self) -> Result<i64> {
        Ok(self.value("SELECT number FROM generation", [])?.unwrap_or(0))
    }

    /// The languages of the documents, the one with most passages first.
    pub fn languages(&self) -> Result<Vec<Language>> {
        // A view adds its documents up, so it keeps the sums.
        self.visible()?.map_or_else(|| self.count_languages(), |visible| Ok(visible.languages.clone()))
    }

    pub(crate) fn count_languages(&self) -> Result<Vec<Language>> {
        self.rows(
            "SELECT language, documents, passages, length FROM languages WHERE documents > 0
             ORDER BY passages DESC, language",
            [],
            |row| {
                let (code, documents, passages, length) = row.try_into()?;
                Ok(Language { code, documents, passages, length })
            },
        )
    }
}
