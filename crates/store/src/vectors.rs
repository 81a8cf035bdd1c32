//! The vectors, in sqlite-vec, and the texts that still await one.

use crate::transaction::json_list;
use crate::{Change, Model, ModelId, Result, Snapshot, TextId, compression};

/// The most neighbours that sqlite-vec returns.
const MAX_NEIGHBOURS: usize = 4096;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PendingText {
    pub id: TextId,
    pub context: String,
    pub body: String,
}

/// A text that is near to a query.
#[derive(Debug, Clone, PartialEq)]
pub struct Neighbour {
    pub text: TextId,
    pub cosine: f32,
    pub vector: Vec<f32>,
}

pub(crate) fn cosines(neighbours: Vec<Neighbour>) -> Vec<(TextId, f32)> {
    neighbours.into_iter().map(|neighbour| (neighbour.text, neighbour.cosine)).collect()
}

/// The cosine of two vectors of length 1.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    // Eight sums side by side, which the compiler may not make of one.
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let sums = a
        .iter()
        .zip(b)
        .fold([0.0; 8], |sums: [f32; 8], (a, b)| std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]));
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

pub(crate) fn to_blob(vector: &[f32]) -> Vec<u8> {
    vector.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub(crate) fn from_blob(blob: &[u8]) -> Vec<f32> {
    blob.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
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

    pub fn vector(&self, model: ModelId, text: TextId) -> Result<Option<Vec<f32>>> {
        self.row(&format!("SELECT vector FROM {} WHERE rowid = ?", model.table()), [text], |row| {
            Ok(from_blob(row.get_ref(0)?.as_blob()?))
        })
    }

    /// The `count` texts nearest to `query`, with their cosines, by sqlite-vec's scan of every vector.
    pub fn nearest_exactly(
        &self,
        model: &Model,
        query: &[f32],
        count: usize,
        among: Option<&[TextId]>,
    ) -> Result<Vec<(TextId, f32)>> {
        let cosine = |row: &rusqlite::Row| Ok((row.get(0)?, 1.0 - row.get::<_, f32>(1)?.powi(2) / 2.0));
        let scan = format!("SELECT rowid, distance FROM {} WHERE vector MATCH ? AND k = ?", model.id.table());
        match among {
            // With one value, `rowid IN` would filter after the top k.
            Some(texts) if texts.len() <= count || count > MAX_NEIGHBOURS => {
                self.nearest_of(model.id, query, count, texts).map(cosines)
            }
            Some(texts) => self.rows(
                &format!("{scan} AND rowid IN (SELECT value FROM json_each(?))"),
                (to_blob(query), count as i64, json_list(texts.iter().map(|text| text.0))),
                cosine,
            ),
            None if count > MAX_NEIGHBOURS => {
                self.nearest_of(model.id, query, count, &self.embedded_texts(model.id)?).map(cosines)
            }
            None => self.rows(&scan, (to_blob(query), count as i64), cosine),
        }
    }

    /// The same by looking each text up, for a few of them.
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

    pub(crate) fn embedded_texts(&self, model: ModelId) -> Result<Vec<TextId>> {
        self.values(&format!("SELECT rowid FROM {}", model.table()), [])
    }
}

impl Change<'_> {
    /// Stores the vectors of those texts that are still pending, and returns how many those were.
    pub fn add_vectors(&self, model: ModelId, vectors: &[(TextId, Vec<f32>)]) -> Result<u64> {
        let mut added = Vec::new();
        for (text, vector) in vectors {
            if self.execute("DELETE FROM pending WHERE text_id = ? AND model_id = ?", (text, model))? > 0 {
                self.execute(
                    &format!("INSERT INTO {} (rowid, vector) VALUES (?, ?)", model.table()),
                    (text, to_blob(vector)),
                )?;
                added.push((*text, &vector[..]));
            }
        }
        self.execute("UPDATE models SET vectors = vectors + ? WHERE id = ?", (added.len() as i64, model))?;
        self.sketch(model, &added)?;
        Ok(added.len() as u64)
    }

    /// Takes a text that the model cannot embed out of the queue. The files that hold it get a problem.
    pub fn fail_text(&self, model: ModelId, text: TextId, message: &str) -> Result<()> {
        self.execute("UPDATE pending SET failure = ? WHERE text_id = ? AND model_id = ?", (message, text, model))
            .map(drop)
    }

    /// sqlite-vec frees a chunk only when all of its vectors are gone, and fills only its last. So this moves about
    /// `count` vectors out of chunks that are a quarter holes, and returns whether there were any.
    pub(crate) fn compact_vectors_slice(&self, count: u32) -> Result<bool> {
        let mut moved = 0;
        for model in self.models()? {
            let table = model.id.table();
            let sql =
                format!("SELECT chunk_id, size, validity FROM {table}_chunks ORDER BY chunk_id DESC LIMIT -1 OFFSET 1");
            let chunks = self.rows(&sql, [], |row| {
                let used: u32 = row.get_ref(2)?.as_blob()?.iter().map(|byte| byte.count_ones()).sum();
                Ok((row.get::<_, i64>(0)?, used * 4 <= row.get::<_, u32>(1)? * 3))
            })?;
            for (chunk, _) in chunks.into_iter().filter(|(_, sparse)| *sparse) {
                let ids: Option<Vec<u8>> =
                    self.value(&format!("SELECT rowids FROM {table}_chunks WHERE chunk_id = ?"), [chunk])?;
                for text in ids.unwrap_or_default().as_chunks().0.iter().map(|&bytes| TextId(i64::from_le_bytes(bytes)))
                {
                    if let Some(vector) = self.vector(model.id, text)? {
                        self.execute(&format!("DELETE FROM {table} WHERE rowid = ?"), [text])?;
                        self.execute(
                            &format!("INSERT INTO {table} (rowid, vector) VALUES (?, ?)"),
                            (text, to_blob(&vector)),
                        )?;
                        moved += 1;
                    }
                }
                if moved >= count {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    pub(crate) fn delete_vectors(&self, text: TextId) -> Result<()> {
        self.execute("DELETE FROM pending WHERE text_id = ?", [text])?;
        self.execute("DELETE FROM sketches WHERE text_id = ?", [text])?;
        for model in self.values::<ModelId>("SELECT id FROM models", [])? {
            if self.execute(&format!("DELETE FROM {} WHERE rowid = ?", model.table()), [text])? > 0 {
                self.execute("UPDATE models SET vectors = vectors - 1, removed = removed + 1 WHERE id = ?", [model])?;
            }
        }
        Ok(())
    }
}
