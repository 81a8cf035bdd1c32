//! Rocchio's relevance feedback: moves a query's vector towards the wanted hits, and away from the unwanted ones.

use kindred_store::{Snapshot, dot};
use kindred_types::{DocumentId, QueryVector, Result, centroid};

/// What the wanted hits weigh together, and the unwanted ones, where the query weighs 1. A mark is made to
/// change the list, so it outweighs the query.
const WANTED: f32 = 2.0;
const UNWANTED: f32 = -0.5;
/// Among how many of a document's passages, evenly spread, the nearest to the query is looked for.
const SAMPLE: usize = 512;

#[derive(Debug, Clone, Copy)]
pub struct Judgement {
    pub document: DocumentId,
    /// If absent, the one that is nearest to the query.
    pub passage: Option<u32>,
    pub wanted: bool,
}

pub fn steered(snapshot: &Snapshot, query: QueryVector, judgements: &[Judgement]) -> Result<QueryVector> {
    if judgements.is_empty() {
        return Ok(query);
    }
    let mut weighted = vec![(query.vector.clone(), 1.0)];
    for &Judgement { document, passage, wanted } in judgements {
        let texts = snapshot.texts_of(document)?;
        let texts = passage.and_then(|index| texts.get(index as usize..=index as usize)).unwrap_or(&texts);
        let sample = texts.iter().step_by(texts.len().div_ceil(SAMPLE).max(1));
        let vectors =
            sample.map(|&text| snapshot.vector(query.model, text)).collect::<kindred_store::Result<Vec<_>>>()?;
        let nearest =
            vectors.into_iter().flatten().max_by(|a, b| dot(a, &query.vector).total_cmp(&dot(b, &query.vector)));
        let peers = judgements.iter().filter(|other| other.wanted == wanted).count();
        weighted.extend(nearest.map(|vector| (vector, if wanted { WANTED } else { UNWANTED } / peers as f32)));
    }
    let moved = centroid(weighted.iter().map(|(vector, weight)| (&vector[..], *weight)));
    Ok(QueryVector { vector: moved.unwrap_or(query.vector), ..query })
}
