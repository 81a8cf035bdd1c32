//! Approximate nearest neighbours (ANN) in a large library, from sketches: its vectors under binary quantisation.
//!
//! Three passes narrow the search: the bits against the query's bits, the best of those against the query's floats,
//! and the best of those by their stored vectors.

use fixedbitset::FixedBitSet;
use kindred_types::{ModelId, TextId};
use rayon::prelude::*;

use crate::hamming::Shortlist;
use crate::quantisation::{code_bytes, sketch};
use crate::vectors::{from_blob, to_blob};
use crate::{Change, Model, Neighbour, Result, Snapshot, dot};

/// Below this many vectors, sqlite-vec's exact scan takes a few milliseconds and no sketches are kept.
const SKETCH_FROM: u64 = 20_000;
/// The candidates that the first pass keeps, and the second, for each neighbour wanted.
const FIRST_PASS: usize = 80;
const SECOND_PASS: usize = 4;
/// Neither pass works as if fewer neighbours than this were wanted.
const LEAST_WANTED: usize = 200;
/// Fewer sketches than this are not worth a thread of their own.
const LEAST_FOR_A_THREAD: usize = 250_000;

/// A model's sketches in memory: 56 bytes for a vector of 384 dimensions. It follows the library as it is used.
#[derive(Default)]
pub struct AnnIndex {
    model: Option<ModelId>,
    last_row: i64,
    removed_at_start: i64,
    texts: Vec<TextId>,
    bits: Vec<u64>,
}

impl Model {
    /// About what this many more vectors will take on the disk.
    pub fn bytes_for(&self, vectors: u64) -> u64 {
        let dimensions = u64::from(self.file.dimensions);
        let floats = SKETCH_FROM.saturating_sub(self.vectors as u64).min(vectors);
        floats * dimensions * 4
            + (vectors - floats) * (code_bytes(dimensions as usize) as u64 + dimensions / 8)
            + vectors * 48
    }
}

impl Snapshot<'_> {
    /// The `count` texts nearest to `query`, nearest first. Exact in a small library, and nearly so in a large one.
    pub fn neighbours(
        &self,
        sketches: &mut AnnIndex,
        model: &Model,
        query: &[f32],
        count: usize,
        among: Option<&[TextId]>,
    ) -> Result<Vec<Neighbour>> {
        let visible = self.visible()?;
        let among = match (among, &visible) {
            (None, Some(visible)) => visible.texts(self)?,
            _ => among,
        };
        let Some(centre) = self.centre(model.id)? else { return self.scan(model.id, query, count, among) };
        let wanted = count.max(LEAST_WANTED);
        if let Some(few) = among.filter(|among| among.len() <= wanted * SECOND_PASS) {
            return self.nearest_of(model.id, query, count, few);
        }
        self.catch_up(sketches, model)?;
        let near = sketches.by_bits(&sketch(query, &centre), wanted * FIRST_PASS, among);
        // Taking all of the centre from the query suits a narrow cone, whose centre has nearly length 1. For a wide
        // one, such as MiniLM's, it loses twice as many neighbours as taking this share.
        let share = dot(&centre, &centre).sqrt();
        let centred: Vec<f32> = query.iter().zip(&centre).map(|(value, centre)| value - share * centre).collect();
        self.nearest_of(model.id, query, count, &sketches.by_floats(&centred, near, wanted * SECOND_PASS))
    }

    pub(crate) fn centre(&self, model: ModelId) -> Result<Option<Vec<f32>>> {
        let blob = self.value::<Option<Vec<u8>>>("SELECT centre FROM models WHERE id = ?", [model])?;
        Ok(blob.flatten().map(|blob| from_blob(&blob)))
    }

    fn catch_up(&self, sketches: &mut AnnIndex, model: &Model) -> Result<()> {
        // A deleted vector's sketch only wastes a place on the shortlist, so a few of them can stay.
        let stale = (model.removed - sketches.removed_at_start) * 100 > model.vectors;
        if sketches.model != Some(model.id) || stale {
            *sketches = AnnIndex { model: Some(model.id), removed_at_start: model.removed, ..AnnIndex::default() };
        }
        let mut statement = self
            .connection
            .prepare_cached("SELECT id, text_id, bits FROM sketches WHERE id > ? AND model_id = ? ORDER BY id")?;
        let mut rows = statement.query((sketches.last_row, model.id))?;
        while let Some(row) = rows.next()? {
            let bits = row.get_ref(2)?.as_blob().map_err(rusqlite::Error::from)?;
            sketches.last_row = row.get(0)?;
            sketches.texts.push(row.get(1)?);
            sketches.bits.extend(bits.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes)));
        }
        Ok(())
    }
}

impl AnnIndex {
    /// The places of about `count` sketches with the fewest bits that differ from the query's.
    fn by_bits(&self, query: &[u64], count: usize, among: Option<&[TextId]>) -> Vec<usize> {
        let allowed = among.map(|among| {
            let mut allowed = FixedBitSet::with_capacity(among.iter().max().map_or(0, |text| text.0 as usize + 1));
            allowed.extend(among.iter().map(|text| text.0 as usize));
            allowed
        });
        let is_allowed = |place: usize| allowed.as_ref().is_none_or(|it| it.contains(self.texts[place].0 as usize));
        let share = self.texts.len().div_ceil(rayon::current_num_threads()).max(LEAST_FOR_A_THREAD);
        let shares = self.bits.par_chunks(share * query.len()).enumerate();
        let shortlists = shares.map(|(index, bits)| Shortlist::of(bits, index * share, query, count, is_allowed));
        shortlists.reduce_with(Shortlist::merged).map(Shortlist::into_places).unwrap_or_default()
    }

    /// The texts of the `count` of these sketches whose set bits cover most of the query.
    fn by_floats(&self, query: &[f32], places: Vec<usize>, count: usize) -> Vec<TextId> {
        // What each value of a byte covers of its eight dimensions.
        let table = |values: &[f32]| {
            let mut sums = [0.0; 256];
            for byte in 1..256_usize {
                sums[byte] = sums[byte & (byte - 1)] + values.get(byte.trailing_zeros() as usize).unwrap_or(&0.0);
            }
            sums
        };
        let words = query.len().div_ceil(64);
        let mut tables: Vec<[f32; 256]> = query.chunks(8).map(table).collect();
        tables.resize(words * 8, [0.0; 256]);
        let score = |place: usize| {
            let mut sums = [0.0; 8];
            for (word, tables) in self.bits[place * words..][..words].iter().zip(tables.as_chunks::<8>().0) {
                let bytes = word.to_le_bytes();
                sums = std::array::from_fn(|lane| sums[lane] + tables[lane][usize::from(bytes[lane])]);
            }
            (sums.iter().sum::<f32>(), self.texts[place])
        };
        let mut scored: Vec<(f32, TextId)> = places.into_iter().map(score).collect();
        if scored.len() > count {
            scored.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0));
        }
        let mut texts: Vec<TextId> = scored.into_iter().take(count).map(|(_, text)| text).collect();
        texts.sort_unstable();
        texts
    }
}

impl Change<'_> {
    /// Sketches new vectors, or all of them when the library has just grown large.
    pub(crate) fn sketch(&self, model: ModelId, added: &[(TextId, &[f32])]) -> Result<()> {
        if let Some(centre) = self.centre(model)? {
            return added.iter().try_for_each(|(text, vector)| self.add_sketch(model, *text, vector, &centre));
        }
        if self.count("SELECT vectors FROM models WHERE id = ?", [model])? < SKETCH_FROM {
            return Ok(());
        }
        let texts = self.texts_with_floats(model)?;
        let mut centre = Vec::new();
        for &text in &texts {
            let vector = self.vector(model, text)?.unwrap_or_default();
            centre.resize(vector.len(), 0.0);
            centre.iter_mut().zip(vector).for_each(|(mean, value)| *mean += value / texts.len() as f32);
        }
        self.execute("UPDATE models SET centre = ? WHERE id = ?", (to_blob(&centre), model))?;
        texts
            .into_iter()
            .try_for_each(|text| self.add_sketch(model, text, &self.vector(model, text)?.unwrap_or_default(), &centre))
    }

    fn add_sketch(&self, model: ModelId, text: TextId, vector: &[f32], centre: &[f32]) -> Result<()> {
        let bits: Vec<u8> = sketch(vector, centre).into_iter().flat_map(u64::to_le_bytes).collect();
        self.execute("INSERT INTO sketches (text_id, model_id, bits) VALUES (?, ?, ?)", (text, model, bits)).map(drop)
    }
}
