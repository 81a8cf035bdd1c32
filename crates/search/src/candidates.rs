//! The passages that either side names, by document, with what the blend needs to know of each.

use std::collections::{BTreeMap, HashSet};

use kindred_store::{Document, PassageStats, Snapshot};
use kindred_types::{DocumentId, ModelId, PassageId, Result};

use crate::detail_index::CERTAIN;
use crate::exact::Exact;
use crate::meaning::Nearest;
use crate::words::{Words, best};

/// How many passages a hit has, unless the request says otherwise.
pub const DEFAULT_PASSAGES: u32 = 5;
/// A document of so few passages says one thing. All of them are scored, and its match as a whole counts for each.
const SHORT_DOCUMENT: u32 = 4;
/// Added for each of the query's phrases when a document's passages are chosen. It exceeds any BM25 score.
const PIN: f32 = 1e4;
/// The start of a named document goes before a passage with any number of phrases.
const OPENS: u32 = 1000;

pub struct Candidate {
    pub id: DocumentId,
    pub document: Document,
    pub passages: Vec<Evidence>,
    /// Of the whole document.
    pub bm25: f32,
    pub matches: bool,
}

pub struct Evidence {
    pub stats: PassageStats,
    pub bm25: f32,
    pub vector: Option<Vec<f32>>,
    pub bonus: f32,
    /// How many of the query's phrases and identifiers it holds.
    pub pins: u32,
}

impl Candidate {
    pub fn is_short(&self) -> bool {
        self.document.passages <= SHORT_DOCUMENT
    }
}

pub struct Sides<'a> {
    pub words: Option<(&'a Words, &'a Exact)>,
    /// With the model whose vectors are loaded.
    pub meaning: Option<(ModelId, Nearest)>,
    /// Documents that are candidates whatever they score.
    pub also: &'a [DocumentId],
}

/// The candidates in the order of their ids. BM25 proposes about `count` documents, with up to `each` passages apiece.
pub fn gather(snapshot: &Snapshot, sides: Sides, count: usize, each: usize) -> Result<Vec<Candidate>> {
    let (model, nearest) = sides.meaning.unzip();
    let mut nearest = nearest.unwrap_or_default();
    let mut by_words = sides.words.map_or_else(BTreeMap::new, |(words, _)| words.candidates(count));
    nearest.keys().chain(sides.also).for_each(|&id| _ = by_words.entry(id).or_default());

    let mut candidates = Vec::new();
    for (id, mut wanted) in by_words {
        // The side of meaning may have seen a later state of the library.
        let Some(document) = snapshot.document(id)? else { continue };
        let is_short = document.passages <= SHORT_DOCUMENT;
        let held = sides.words.map(|(words, exact)| (words.in_document(id, &document), exact.in_document(id)));
        if let Some((held, exact)) = &held {
            let pinned = |(passage, score): (PassageId, f32)| (passage, score + PIN * exact.pins(passage) as f32);
            let best_passages = best(held.passages().into_iter().map(pinned).collect(), each);
            // One that is far behind the best cannot lift the document, and is shown only to those who ask for more.
            let least = best_passages.iter().map(|(_, score)| score % PIN).fold(0.0, f32::max) / 2.0;
            let counts = |(_, score): &(PassageId, f32)| *score >= least || each > DEFAULT_PASSAGES as usize;
            wanted.extend(best_passages.into_iter().filter(counts).map(|(passage, _)| passage));
        }
        let name = sides.words.and_then(|(words, _)| words.named.get(&id)).copied().unwrap_or(0.0);
        // A document that is asked for by its name opens at its start.
        let start = (name >= CERTAIN).then(|| PassageId::new(id, 0));
        wanted.extend(start);
        let near = nearest.remove(&id).unwrap_or_default();
        let opening = if is_short && model.is_some() {
            document.passages
        } else {
            u32::from(near.is_empty() && wanted.is_empty())
        };
        wanted.extend((0..opening).map(|index| PassageId::new(id, index)));

        let mut loaded = Vec::from_iter(near.into_iter().map(|(stats, vector)| (stats, Some(vector))));
        let mut known = HashSet::<PassageId>::from_iter(loaded.iter().map(|(stats, _)| stats.id));
        for passage in wanted {
            if known.insert(passage)
                && let Some(stats) = snapshot.passage_stats(passage)?
            {
                loaded.push((stats, model.map(|model| snapshot.vector(model, stats.text)).transpose()?.flatten()));
            }
        }
        let evidence = |(stats, vector): (PassageStats, Option<Vec<f32>>)| Evidence {
            bm25: held.as_ref().map_or(0.0, |(held, _)| held.passage_score(&stats)),
            bonus: name + held.as_ref().map_or(0.0, |(_, exact)| exact.bonus(stats.id, is_short)),
            pins: held.as_ref().map_or(0, |(_, exact)| exact.pins(stats.id))
                + u32::from(start == Some(stats.id)) * OPENS,
            stats,
            vector,
        };
        candidates.push(Candidate {
            passages: loaded.into_iter().map(evidence).collect(),
            bm25: held.as_ref().map_or(0.0, |(held, _)| held.document_score(&document)),
            matches: sides.words.is_some_and(|(words, _)| words.matches(id)),
            id,
            document,
        });
    }
    Ok(candidates)
}
