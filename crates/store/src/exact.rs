//! Finds the nearest vectors by comparing the query with each.

use kindred_types::{ModelId, TextId};

use crate::transaction::json_list;
use crate::vectors::{Form, to_blob};
use crate::{Result, Snapshot, dot};

/// The most neighbours that sqlite-vec returns.
const MAX_NEIGHBOURS: usize = 4096;

/// A text that is near to a query.
#[derive(Debug, Clone, PartialEq)]
pub struct Neighbour {
    pub text: TextId,
    pub cosine: f32,
    pub vector: Vec<f32>,
}

impl Snapshot<'_> {
    /// The `count` texts nearest to `query` in a small library, by sqlite-vec's scan of its floats.
    pub(crate) fn scan(
        &self,
        model: ModelId,
        query: &[f32],
        count: usize,
        among: Option<&[TextId]>,
    ) -> Result<Vec<Neighbour>> {
        let scan = format!("SELECT rowid FROM {} WHERE vector MATCH ? AND k = ?", Form::Floats.table(model));
        let texts = match among {
            // With one value, `rowid IN` would filter after the top k.
            Some(texts) if texts.len() <= count || count > MAX_NEIGHBOURS => texts.to_vec(),
            Some(texts) => self.values(
                &format!("{scan} AND rowid IN (SELECT value FROM json_each(?))"),
                (to_blob(query), count as i64, json_list(texts.iter().map(|text| text.0))),
            )?,
            None if count > MAX_NEIGHBOURS => self.texts_with_floats(model)?,
            None => self.values(&scan, (to_blob(query), count as i64))?,
        };
        self.nearest_of(model, query, count, &texts)
    }

    /// The `count` nearest among a few texts, whose vectors are looked up one by one.
    pub(crate) fn nearest_of(
        &self,
        model: ModelId,
        query: &[f32],
        count: usize,
        texts: &[TextId],
    ) -> Result<Vec<Neighbour>> {
        let mut nearest: Vec<Neighbour> = Vec::new();
        let keep_best = |nearest: &mut Vec<Neighbour>| {
            nearest.sort_by(|a, b| b.cosine.total_cmp(&a.cosine));
            nearest.truncate(count);
        };
        for &text in texts {
            nearest.extend(self.vector(model, text)?.map(|vector| Neighbour {
                text,
                cosine: dot(query, &vector),
                vector,
            }));
            if nearest.len() / 4 > count {
                keep_best(&mut nearest);
            }
        }
        keep_best(&mut nearest);
        Ok(nearest)
    }

    pub(crate) fn texts_with_floats(&self, model: ModelId) -> Result<Vec<TextId>> {
        self.values(&format!("SELECT rowid FROM {}", Form::Floats.table(model)), [])
    }
}
