//! Ranks by meaning: the passages in scope whose vectors are nearest to the query's.

use std::collections::BTreeMap;

use kindred_store::{Neighbour, PassageStats, Role};
use kindred_types::{DocumentId, QueryVector, Result};

use crate::candidates::DEFAULT_PASSAGES;
use crate::index::Index;
use crate::scope::Scope;

/// Under a filter that allows less of the library than this, its passages are listed and searched alone. Under a wider
/// one, listing them costs more than searching everything and dropping the rest.
const NARROW_SCOPE: f32 = 0.2;
/// How many passages are first fetched for each document wanted, and by how much that widens while they are too few.
const PASSAGES_A_DOCUMENT: usize = 2;
const WIDENING: usize = 4;
/// Past this many neighbours, the search makes do with the documents that it has, if they fill the page.
const ENOUGH_PASSAGES: usize = 800;

/// The nearest passages of the nearest documents, with their vectors.
pub type Nearest = BTreeMap<DocumentId, Vec<NearPassage>>;

pub struct NearPassage {
    pub stats: PassageStats,
    pub vector: Vec<f32>,
    /// It is kept only because more passages than usual were asked for.
    pub is_extra: bool,
}

/// A query's vector, with the passages that lie nearest to it.
pub struct Meaning {
    pub(crate) query: QueryVector,
    pub(crate) nearest: Nearest,
}

/// How many documents a search would like to choose from, and how many it must have.
#[derive(Debug, Clone, Copy)]
pub struct Wanted {
    pub pool: usize,
    pub least: usize,
    /// How many passages are kept of each document, beyond those among the nearest of all.
    pub passages: usize,
}

impl Meaning {
    /// Adds the passages that another search for the same vector has found.
    pub(crate) fn merge(&mut self, other: Self) {
        for (document, passages) in other.nearest {
            let kept = self.nearest.entry(document).or_default();
            for passage in passages {
                match kept.iter_mut().find(|known| known.stats.id == passage.stats.id) {
                    Some(known) => known.is_extra &= passage.is_extra,
                    None => kept.push(passage),
                }
            }
        }
    }

    /// `None` where the library no longer has the model that made the vector.
    pub(crate) fn of(index: &Index, query: QueryVector, scope: &Scope, wanted: Wanted) -> Result<Option<Self>> {
        let snapshot = index.snapshot;
        let Some(model) = &snapshot.model(Role::Current)?.filter(|model| model.id == query.model) else {
            return Ok(None);
        };
        let mut among = (scope.share() < NARROW_SCOPE).then(|| index.texts_of(scope.documents(index)?)).transpose()?;
        let mut count =
            ((wanted.pool * PASSAGES_A_DOCUMENT) as f32 / if among.is_some() { 1.0 } else { scope.share() }) as usize;
        let mut nearest = Nearest::new();
        loop {
            index.check_cancelled()?;
            let known = nearest.len();
            let texts = snapshot.neighbours(
                &mut index.cache.sketches(),
                model,
                &query.vector,
                count,
                among.as_ref().map(|texts| &texts[..]),
            )?;
            for (rank, Neighbour { text, vector, .. }) in texts.iter().enumerate() {
                let is_top = known == 0 && rank < wanted.pool;
                for stats in
                    snapshot.passages_with_text(*text)?.into_iter().filter(|stats| scope.allows(stats.id.document()))
                {
                    let room = nearest.len() < wanted.pool * PASSAGES_A_DOCUMENT;
                    if !room && !nearest.contains_key(&stats.id.document()) {
                        continue;
                    }
                    let kept = nearest.entry(stats.id.document()).or_default();
                    if kept.iter().all(|other| other.stats.text != stats.text)
                        && (is_top || kept.len() < wanted.passages)
                    {
                        let is_extra = !is_top && kept.len() >= DEFAULT_PASSAGES;
                        kept.push(NearPassage { stats, vector: vector.clone(), is_extra });
                    }
                }
            }
            let exhausted = texts.len() < count || count as i64 >= model.vectors;
            let satisfied = nearest.len() >= wanted.pool || count >= ENOUGH_PASSAGES && nearest.len() >= wanted.least;
            if satisfied
                || exhausted && (among.is_some() || count as i64 >= model.vectors)
                || count >= ENOUGH_PASSAGES && nearest.len() == known && among.is_some()
            {
                return Ok(Some(Self { query, nearest }));
            }
            // A few long documents, or what the filter drops, fill the top. Go on among the other documents alone.
            if count >= ENOUGH_PASSAGES {
                among = Some(index.texts_of(scope.documents(index)?.without(&nearest.keys().copied().collect()))?);
            } else {
                count *= WIDENING;
            }
        }
    }
}
