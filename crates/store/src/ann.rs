//! Approximate nearest neighbours (ANN) in a large library, from sketches: its vectors under binary quantisation.
//!
//! Three passes narrow the search: the bits against the query's bits, the best of those against the query's floats,
//! and the best of those by their stored vectors.

use kindred_types::{ModelId, TextId};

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
        self.catch_up(sketches, model)?;
        let wanted = count.max(LEAST_WANTED);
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
        let mut distances = distances(&self.bits, query);
        if let Some(among) = among {
            let mut allowed = vec![false; among.iter().map(|text| text.0 as usize + 1).max().unwrap_or(0)];
            among.iter().for_each(|text| allowed[text.0 as usize] = true);
            let barred =
                distances.iter_mut().zip(&self.texts).filter(|(_, text)| allowed.get(text.0 as usize) != Some(&true));
            barred.for_each(|(distance, _)| *distance = u16::MAX);
        }
        let mut tally = vec![0; query.len() * 64 + 1];
        distances
            .iter()
            .filter(|&&distance| distance != u16::MAX)
            .for_each(|&distance| tally[usize::from(distance)] += 1);
        let mut taken = 0;
        let enough = |sketches: &usize| {
            taken += sketches;
            taken >= count
        };
        let furthest = tally.iter().position(enough).unwrap_or(tally.len());
        distances
            .iter()
            .enumerate()
            .filter(|&(_, &distance)| usize::from(distance) <= furthest)
            .map(|(place, _)| place)
            .collect()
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

fn distances(bits: &[u64], query: &[u64]) -> Vec<u16> {
    #[inline(always)]
    fn count(bits: &[u64], query: &[u64]) -> Vec<u16> {
        let mut distances = vec![0; bits.len() / query.len()];
        let differing =
            |sketch: &[u64], query: &[u64]| sketch.iter().zip(query).map(|(a, b)| (a ^ b).count_ones() as u16).sum();
        // Knowing the length unrolls the loop, for the usual 384 dimensions.
        if let Ok(query) = <&[u64; 6]>::try_from(query) {
            for (distance, sketch) in distances.iter_mut().zip(bits.as_chunks::<6>().0) {
                *distance = differing(sketch, query);
            }
        } else {
            for (distance, sketch) in distances.iter_mut().zip(bits.chunks_exact(query.len())) {
                *distance = differing(sketch, query);
            }
        }
        distances
    }

    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("popcnt") {
        #[target_feature(enable = "popcnt")]
        fn count_in_hardware(bits: &[u64], query: &[u64]) -> Vec<u16> {
            count(bits, query)
        }
        // SAFETY: the CPU has the instruction.
        return unsafe { count_in_hardware(bits, query) };
    }
    count(bits, query)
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
