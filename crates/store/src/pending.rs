//! The texts that still await a vector.

use std::collections::HashMap;

use kindred_types::{ModelId, TextId};

use crate::transaction::json_list;
use crate::{Change, Result, Snapshot, compression};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PendingText {
    pub id: TextId,
    pub context: String,
    pub body: String,
}

fn pending_text(row: &rusqlite::Row) -> rusqlite::Result<PendingText> {
    Ok(PendingText { id: row.get(0)?, context: row.get(1)?, body: compression::body(row, 2)? })
}

/// Gives each pending text once. It holds the last id of each priority: ids only rise, so it misses no new text.
#[derive(Default)]
pub struct PendingCursor(HashMap<i64, TextId>);

impl Snapshot<'_> {
    /// The texts to embed next.
    pub fn pending_texts(&self, model: ModelId, limit: u32) -> Result<Vec<PendingText>> {
        let sql = "SELECT t.id, context, body, compressed FROM pending p CROSS JOIN texts t ON t.id = p.text_id
                   WHERE model_id = ? AND failure IS NULL ORDER BY p.priority LIMIT ?";
        self.rows(sql, (model, limit), pending_text)
    }

    /// Those of these that still await a vector.
    pub fn pending_among(&self, model: ModelId, texts: &[TextId]) -> Result<Vec<PendingText>> {
        let sql = "SELECT t.id, context, body, compressed FROM json_each(?) wanted
                   CROSS JOIN pending p ON p.text_id = wanted.value CROSS JOIN texts t ON t.id = p.text_id
                   WHERE model_id = ? AND failure IS NULL";
        self.rows(sql, (json_list(texts.iter().map(|text| text.0)), model), pending_text)
    }

    /// The first `limit` texts that the cursor has not given yet.
    pub fn next_pending(&self, model: ModelId, cursor: &mut PendingCursor, limit: usize) -> Result<Vec<TextId>> {
        let next_priority = "SELECT priority FROM pending WHERE model_id = ? AND failure IS NULL AND priority > ?
                             ORDER BY priority LIMIT 1";
        let sql = "SELECT text_id FROM pending INDEXED BY pending_in_order
                   WHERE model_id = ? AND failure IS NULL AND priority = ? AND text_id > ? ORDER BY text_id LIMIT ?";
        let mut texts = Vec::new();
        let mut priority = i64::MIN;
        while texts.len() < limit
            && let Some(next) = self.value(next_priority, (model, priority))?
        {
            priority = next;
            let last = cursor.0.entry(priority).or_insert(TextId(0));
            let found: Vec<TextId> = self.values(sql, (model, priority, *last, (limit - texts.len()) as i64))?;
            *last = found.last().copied().unwrap_or(*last);
            texts.extend(found);
        }
        Ok(texts)
    }

    /// Whether any text awaits a vector. In a library with no model yet, every text does.
    pub fn has_pending(&self) -> Result<bool> {
        match self.models()?.last() {
            Some(model) => Ok(!self.pending_texts(model.id, 1)?.is_empty()),
            None => Ok(self.value::<i64>("SELECT 1 FROM texts WHERE priority IS NOT NULL", [])?.is_some()),
        }
    }

    /// Whether files wait to be read, so that more texts are likely to come.
    pub fn has_queued_files(&self) -> Result<bool> {
        Ok(self.value::<i64>("SELECT 1 FROM files WHERE queue IS NOT NULL", [])?.is_some())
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
