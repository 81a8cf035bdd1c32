//! The vectors, in sqlite-vec. A small library keeps them as they are, and a large one as codes of 9 bits a dimension.

use std::rc::Rc;

use kindred_types::{ModelId, TextId};

use crate::quantisation::{code_bytes, decode, encode};
use crate::{Change, Result, Snapshot};

/// sqlite-vec keeps a chunk of vectors in one blob, and walks that blob's pages to reach one of them. Its default of
/// 1,024 makes every lookup and insert slow.
const CHUNK_VECTORS: u32 = 64;
/// The most bytes that a code can have as a vector of sqlite-vec's.
const LONGEST_CODE: usize = 8192;

/// Each has a table for a model. While a library turns large, its vectors move from the first to the second.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Floats,
    Codes,
}

impl Form {
    pub fn table(self, model: ModelId) -> String {
        format!("{}_{}", if self == Self::Floats { "vectors" } else { "codes" }, model.0)
    }
}

pub(crate) fn to_blob(vector: &[f32]) -> Vec<u8> {
    vector.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub(crate) fn from_blob(blob: &[u8]) -> Vec<f32> {
    blob.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
}

impl Snapshot<'_> {
    /// It has length 1. In a large library its cosine with the one that was stored is above 0.9999.
    pub fn vector(&self, model: ModelId, text: TextId) -> Result<Option<Vec<f32>>> {
        if let Some(centre) = self.centre_of_codes(model)?
            && let Some(code) = self.stored_vector(Form::Codes, model, text)?
        {
            return Ok(decode(&code, &centre));
        }
        Ok(self.stored_vector(Form::Floats, model, text)?.map(|blob| from_blob(&blob)))
    }

    fn stored_vector(&self, form: Form, model: ModelId, text: TextId) -> Result<Option<Vec<u8>>> {
        self.value(&format!("SELECT vector FROM {} WHERE rowid = ?", form.table(model)), [text])
    }

    /// `None` for a model that has no table of codes.
    fn centre_of_codes(&self, model: ModelId) -> Result<Option<Rc<[f32]>>> {
        if let Some(known) = self.centres.borrow().get(&model) {
            return Ok(known.clone());
        }
        let blob = self.value::<Vec<u8>>("SELECT centre FROM models WHERE id = ? AND quantised", [model])?;
        Ok(self.centres.borrow_mut().entry(model).or_insert(blob.map(|blob| from_blob(&blob).into())).clone())
    }

    /// The forms for which the model has a table.
    pub(crate) fn forms(&self, model: ModelId) -> Result<&'static [Form]> {
        Ok(if self.centre_of_codes(model)?.is_some() { &[Form::Floats, Form::Codes] } else { &[Form::Floats] })
    }

    /// A model of a large library that still has floats.
    pub(crate) fn model_to_quantise(&self) -> Result<Option<ModelId>> {
        for model in self.models()? {
            let id = model.id;
            let any = format!("SELECT 1 FROM {}_rowids", Form::Floats.table(id));
            if code_bytes(model.file.dimensions as usize) <= LONGEST_CODE
                && self.centre(id)?.is_some()
                && self.value::<i64>(&any, [])?.is_some()
            {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }
}

impl Change<'_> {
    /// Stores the vectors of those texts that are still pending, and returns how many those were.
    pub fn add_vectors(&self, model: ModelId, vectors: &[(TextId, Vec<f32>)]) -> Result<u64> {
        let centre = self.begin_codes(model)?;
        let mut added = Vec::new();
        for (text, vector) in vectors {
            if self.execute("DELETE FROM pending WHERE text_id = ? AND model_id = ?", (text, model))? > 0 {
                match &centre {
                    Some(centre) => self.insert_vector(Form::Codes, model, *text, &encode(vector, centre))?,
                    None => self.insert_vector(Form::Floats, model, *text, &to_blob(vector))?,
                }
                added.push((*text, &vector[..]));
            }
        }
        self.execute("UPDATE models SET vectors = vectors + ? WHERE id = ?", (added.len() as i64, model))?;
        self.sketch(model, &added)?;
        Ok(added.len() as u64)
    }

    /// Vectors have length 1, so the Euclidean distance, which sqlite-vec computes fastest, ranks as the cosine does.
    pub(crate) fn create_vector_table(&self, form: Form, model: ModelId, dimensions: usize) -> Result<()> {
        let column = match form {
            Form::Floats => format!("float[{dimensions}]"),
            Form::Codes => format!("int8[{}]", code_bytes(dimensions)),
        };
        let table = form.table(model);
        Ok(self.connection.execute_batch(&format!(
            "CREATE VIRTUAL TABLE {table} USING vec0(vector {column}, chunk_size={CHUNK_VECTORS})"
        ))?)
    }

    /// Gives a model its table of codes once it has a centre, and returns that.
    fn begin_codes(&self, model: ModelId) -> Result<Option<Rc<[f32]>>> {
        if self.centre_of_codes(model)?.is_none()
            && let Some(centre) = self.centre(model)?.filter(|centre| code_bytes(centre.len()) <= LONGEST_CODE)
        {
            self.create_vector_table(Form::Codes, model, centre.len())?;
            self.execute("UPDATE models SET quantised = 1 WHERE id = ?", [model])?;
            self.centres.take();
        }
        self.centre_of_codes(model)
    }

    /// Turns up to `count` floats into codes, the latest first, and returns whether any may be left.
    pub(crate) fn quantise_slice(&self, model: ModelId, count: u32) -> Result<bool> {
        let Some(centre) = self.begin_codes(model)? else { return Ok(false) };
        let floats = Form::Floats.table(model);
        let sql = format!("SELECT rowids FROM {floats}_chunks ORDER BY chunk_id DESC LIMIT ?");
        let chunks: Vec<Vec<u8>> = self.values(&sql, [count.div_ceil(CHUNK_VECTORS)])?;
        for text in chunks.iter().flat_map(|ids| texts_in(ids)) {
            if let Some(blob) = self.take_vector(Form::Floats, model, text)? {
                self.insert_vector(Form::Codes, model, text, &encode(&from_blob(&blob), &centre))?;
            }
        }
        Ok(!chunks.is_empty())
    }

    /// sqlite-vec frees a chunk only when all of its vectors are gone, and fills only its last. So this moves about
    /// `count` vectors out of chunks that are a quarter holes, and returns whether any may be left.
    pub(crate) fn compact_vectors_slice(&self, count: u32) -> Result<bool> {
        let mut moved = 0;
        for id in self.models()?.into_iter().map(|model| model.id) {
            for &form in self.forms(id)? {
                for ids in self.sparse_chunks(&form.table(id), count.div_ceil(CHUNK_VECTORS / 8))? {
                    for text in texts_in(&ids) {
                        self.take_vector(form, id, text)?
                            .map(|blob| self.insert_vector(form, id, text, &blob))
                            .transpose()?;
                        moved += 1;
                    }
                    if moved >= count {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(moved > 0)
    }

    /// The lists of ids of the first `count` of them.
    fn sparse_chunks(&self, table: &str, count: u32) -> Result<Vec<Vec<u8>>> {
        let sql = format!("SELECT rowids FROM {table}_chunks ORDER BY chunk_id DESC LIMIT -1 OFFSET 1");
        let is_sparse = |ids: &Vec<u8>| (1..=CHUNK_VECTORS as usize * 3 / 4).contains(&texts_in(ids).count());
        let mut statement = self.connection.prepare_cached(&sql)?;
        let chunks = statement.query_map([], |row| row.get(0))?.filter(|ids| ids.as_ref().map_or(true, is_sparse));
        Ok(chunks.take(count as usize).collect::<rusqlite::Result<_>>()?)
    }

    pub(crate) fn delete_vectors(&self, text: TextId) -> Result<()> {
        self.execute("DELETE FROM pending WHERE text_id = ?", [text])?;
        self.execute("DELETE FROM sketches WHERE text_id = ?", [text])?;
        for model in self.values::<ModelId>("SELECT id FROM models", [])? {
            for form in self.forms(model)? {
                if self.execute(&format!("DELETE FROM {} WHERE rowid = ?", form.table(model)), [text])? > 0 {
                    self.execute(
                        "UPDATE models SET vectors = vectors - 1, removed = removed + 1 WHERE id = ?",
                        [model],
                    )?;
                }
            }
        }
        Ok(())
    }

    fn insert_vector(&self, form: Form, model: ModelId, text: TextId, blob: &[u8]) -> Result<()> {
        let value = if form == Form::Floats { "?" } else { "vec_int8(?)" };
        self.execute(&format!("INSERT INTO {} (rowid, vector) VALUES (?, {value})", form.table(model)), (text, blob))
            .map(drop)
    }

    fn take_vector(&self, form: Form, model: ModelId, text: TextId) -> Result<Option<Vec<u8>>> {
        let blob = self.stored_vector(form, model, text)?;
        self.execute(&format!("DELETE FROM {} WHERE rowid = ?", form.table(model)), [text]).map(|_| blob)
    }
}

/// The texts in a chunk's list of ids, where 0 is a hole.
fn texts_in(ids: &[u8]) -> impl Iterator<Item = TextId> {
    ids.as_chunks().0.iter().map(|&bytes| TextId(i64::from_le_bytes(bytes))).filter(|text| text.0 != 0)
}
