//! The texts that still await a vector.

use crate::{Change, ModelId, Result, Snapshot, TextId, compression};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PendingText {
    pub id: TextId,
    pub context: String,
    pub body: String,
}

impl Snapshot<'_> {
    /// The texts to embed next.
    pub fn pending_texts(&self, model: ModelId, limit: u32) -> Result<Vec<PendingText>> {
        let sql = "SELECT t.id, context, body, compressed FROM pending p CROSS JOIN texts t ON t.id = p.text_id
                   WHERE model_id = ? AND failure IS NULL ORDER BY p.priority LIMIT ?";
        self.rows(sql, (model, limit), |row| {
            Ok(PendingText { id: row.get(0)?, context: row.get(1)?, body: compression::body(row, 2)? })
        })
    }

    /// Whether any text awaits a vector. In a library with no model yet, every text does.
    pub fn has_pending(&self) -> Result<bool> {
        match self.models()?.last() {
            Some(model) => Ok(!self.pending_texts(model.id, 1)?.is_empty()),
            None => Ok(self.value::<i64>("SELECT 1 FROM texts WHERE priority IS NOT NULL", [])?.is_some()),
        }
    }

    pub fn pending_count(&self, model: ModelId) -> Result<u64> {
        self.count("SELECT count(*) FROM pending WHERE model_id = ? AND failure IS NULL", [model])
    }
}

impl Change<'_> {
    /// Takes a text that the model cannot embed out of the queue. The files that hold it get a problem.
    pub fn fail_text(&self, model: ModelId, text: TextId, facts: &str) -> Result<()> {
        self.execute("UPDATE pending SET failure = ? WHERE text_id = ? AND model_id = ?", (facts, text, model))
            .map(drop)
    }
}
