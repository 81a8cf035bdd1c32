//! The passages that either side names, by document, with what their features are made from.

use std::collections::{BTreeMap, HashSet};

use kindred_store::{Document, PassageStats, Snapshot};
use kindred_types::{DocumentId, ModelId, PassageId, Result};

use crate::exact::{Exact, InDocument};
use crate::meaning::Nearest;
use crate::naming::Naming;
use crate::ranking::Tier;
use crate::words::{DocumentTerms, Words};

/// How many passages a hit has, unless the request says otherwise.
pub const DEFAULT_PASSAGES: usize = 5;
/// A document of so few passages says one thing. All of them are scored, and its match as a whole counts for each.
const SHORT_DOCUMENT: u32 = 4;

pub struct Candidate {
    pub id: DocumentId,
    pub document: Document,
    pub passages: Vec<Evidence>,
    /// Of the whole document.
    pub bm25: f32,
    pub coverage: f32,
    pub matches: bool,
    /// How well the query's words fit its name, and its time.
    pub name: f32,
    pub period: f32,
}

pub struct Evidence {
    pub stats: PassageStats,
    pub bm25: f32,
    /// What share of the query it holds, by the weights of the words.
    pub coverage: f32,
    pub vector: Option<Vec<f32>>,
    /// It holds every word of a short query.
    pub has_all: bool,
    pub tier: Tier,
    pub pins: u32,
    pub is_extra: bool,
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
    pub naming: Option<&'a Naming>,
    /// Documents that are candidates whatever they score.
    pub also: &'a [DocumentId],
}

/// The candidates in the order of their ids. BM25 proposes about `count` documents, with up to `each` passages apiece.
pub fn gather(snapshot: &Snapshot, sides: Sides, count: usize, each: usize) -> Result<Vec<Candidate>> {
    let (model, nearest) = sides.meaning.unzip();
    let mut nearest = nearest.unwrap_or_default();
    let chosen = sides.naming.map(|naming| &naming.chosen);
    let mut proposed = sides.words.map_or_else(BTreeMap::new, |(words, _)| words.candidates(count, chosen));
    nearest.keys().chain(sides.also).for_each(|&id| _ = proposed.entry(id).or_default());

    let mut candidates = Vec::new();
    for (id, mut wanted) in proposed {
        // The side of meaning may have seen a later state of the library.
        let Some(document) = snapshot.document(id)? else { continue };
        let is_short = document.passages <= SHORT_DOCUMENT;
        let held = sides.words.map(|(words, exact)| (words.in_document(id, &document), exact.in_document(id)));
        let (best, mut extra) = held.as_ref().map(|(terms, exact)| by_words(terms, exact, each)).unwrap_or_default();
        wanted.extend(best);
        let described = sides.words.and_then(|(words, _)| words.named.get(&id)).copied();
        let named = described.filter(|described| described.is_certain());
        let near = nearest.remove(&id).unwrap_or_default();
        let opening = if is_short && model.is_some() {
            document.passages
        } else {
            u32::from(named.is_some() || near.is_empty() && wanted.is_empty())
        };
        wanted.extend((0..opening).map(|index| PassageId::new(id, index)));
        for neighbour in &near {
            if neighbour.is_extra { &mut extra } else { &mut wanted }.push(neighbour.stats.id);
        }

        let ranked = HashSet::<PassageId>::from_iter(wanted.iter().copied());
        let mut loaded = Vec::from_iter(near.into_iter().map(|neighbour| (neighbour.stats, Some(neighbour.vector))));
        let mut known = HashSet::<PassageId>::from_iter(loaded.iter().map(|(stats, _)| stats.id));
        for passage in wanted.into_iter().chain(extra) {
            if known.insert(passage)
                && let Some(stats) = snapshot.passage_stats(passage)?
            {
                loaded.push((stats, model.map(|model| snapshot.vector(model, stats.text)).transpose()?.flatten()));
            }
        }
        let (terms, exact) = held.unzip();
        let evidence = |(stats, vector): (PassageStats, Option<Vec<f32>>)| Evidence {
            bm25: terms.as_ref().map_or(0.0, |terms| terms.passage_score(&stats)),
            coverage: terms.as_ref().map_or(0.0, |terms| terms.coverage(Some(stats.id))),
            has_all: exact.as_ref().is_some_and(|exact| exact.has_all(stats.id, is_short)),
            tier: Tier {
                named: named.filter(|_| stats.id.index() == 0),
                is_chosen: sides.naming.is_some_and(|naming| naming.surely_names(id)),
                ..exact.as_ref().map(|exact| exact.tier(stats.id, is_short)).unwrap_or_default()
            },
            pins: exact.as_ref().map_or(0, |exact| exact.pins(stats.id)),
            is_extra: !ranked.contains(&stats.id),
            stats,
            vector,
        };
        let by_some_words = sides.naming.map_or(0.0, |naming| naming.name_fit(id));
        candidates.push(Candidate {
            passages: loaded.into_iter().map(evidence).collect(),
            bm25: terms.as_ref().map_or(0.0, |terms| terms.document_score(&document)),
            coverage: terms.as_ref().map_or(0.0, |terms| terms.coverage(None)),
            matches: sides.words.is_some_and(|(words, _)| words.matches(id)),
            name: by_some_words.max(described.map_or(0.0, |described| described.fit())),
            period: sides.naming.map_or(Ok(0.0), |naming| naming.time_fit(snapshot, id, &document))?,
            id,
            document,
        });
    }
    Ok(candidates)
}

/// A document's best passages by their words, and then the extra ones that make up `each`.
fn by_words(terms: &DocumentTerms, exact: &InDocument, each: usize) -> (Vec<PassageId>, Vec<PassageId>) {
    let mut passages = Vec::from_iter(terms.passages().into_iter().map(|(id, score)| (exact.pins(id), score, id)));
    let order = |a: &(u32, f32, PassageId), b: &(u32, f32, PassageId)| {
        b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)).then(a.2.cmp(&b.2))
    };
    if passages.len() > each {
        passages.select_nth_unstable_by(each, order);
        passages.truncate(each);
    }
    passages.sort_by(order);
    // One that is far behind the best cannot lift the document.
    let least = passages.first().map_or(0.0, |(_, score, _)| score / 2.0);
    let ranked = passages.iter().take(DEFAULT_PASSAGES).take_while(|(pins, score, _)| *pins > 0 || *score >= least);
    let count = ranked.count();
    let mut best = Vec::from_iter(passages.into_iter().map(|(.., id)| id));
    let extra = best.split_off(count);
    (best, if each > DEFAULT_PASSAGES { extra } else { Vec::new() })
}
