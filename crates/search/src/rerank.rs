//! Refines the order of the top hits with a model that reads the query and a passage together.

use kindred_error::{Code, Error, Result};
use kindred_store::{DocumentId, Snapshot};
use kindred_text::ENGLISH;
use kindred_types::Hit;

/// How many hits are reranked, and how many passages of each.
pub const TOP: usize = 12;
const PASSAGES: usize = 2;
/// The reranker's part of the new score. On its own it is better than the blend on questions, and worse on claims.
const RERANKER: f32 = 0.6;

/// The texts that the reranker is to score.
pub fn passages(library: &Snapshot, hits: &[Hit]) -> Result<Vec<String>> {
    let hits = &hits[..hits.len().min(TOP)];
    let documents = hits.iter().map(|hit| Ok(library.document(DocumentId(hit.id.document))?));
    let documents = documents.collect::<Result<Vec<_>>>()?;
    if documents.iter().flatten().filter(|document| document.language != ENGLISH).count() * 2 > hits.len() {
        return Err(Error::new(
            Code::OtherLanguage,
            "The reranker reads English, and these hits are in another language.",
        ));
    }
    Ok(hits.iter().flat_map(|hit| hit.passages.iter().take(PASSAGES).map(|passage| passage.text.clone())).collect())
}

/// Orders the hits by the `scores` of their `passages`.
pub fn apply(hits: &mut [Hit], scores: Vec<f32>) {
    let top = hits.len().min(TOP);
    let hits = &mut hits[..top];
    // Probabilities crowd at 0 and 1, where their logits still tell passages apart.
    let mut logits =
        scores.into_iter().map(|score| score.clamp(1e-7, 1.0 - 1e-7)).map(|score| (score / (1.0 - score)).ln());
    let mut judged = Vec::new();
    for hit in hits.iter_mut() {
        let own = logits.by_ref().take(hit.passages.len().min(PASSAGES)).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        let (best, logit) = own.unwrap_or((0, f32::MIN));
        hit.passages[..own.map_or(0, |_| best + 1)].rotate_right(usize::from(best > 0));
        judged.push(logit);
    }
    // The logits are stretched over the hits' own range of scores, so that the hits below them stay below.
    let range = |scores: &mut dyn Iterator<Item = f32>| {
        scores.fold((f32::MAX, f32::MIN), |(low, high), score| (low.min(score), high.max(score)))
    };
    let ((low, high), (least, most)) =
        (range(&mut hits.iter().map(|hit| hit.score)), range(&mut judged.iter().copied()));
    for (hit, logit) in hits.iter_mut().zip(judged) {
        hit.score += RERANKER * (low + (high - low) * (logit - least) / (most - least).max(f32::EPSILON) - hit.score);
    }
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
}
