//! Blends words and meaning into one order of documents.
//!
//! Each side names its best documents, and every one of those is then scored by both. The two scores are scaled to the
//! range of this query's candidates and added.

use kindred_models::centroid;
use kindred_store::{DocumentId, Kind, PassageId, dot};
use kindred_text::ENGLISH;

use crate::QueryVector;
use crate::candidates::{Candidate, Scored};
use crate::meaning::Wanted;

/// How many documents each side names. The scores are scaled to the range of this many.
const POOL: usize = 100;
/// Meaning's part of the blend, and its part where the model cannot read the language.
const MEANING: f32 = 0.6;
const FOREIGN_MEANING: f32 = 0.1;
/// The whole document's part of a score, beside its best passage's.
const WHOLE_BY_WORDS: f32 = 0.5;
const WHOLE_BY_MEANING: f32 = 0.5;
/// The query's vector is moved this far towards the best few documents, which brings in their synonyms.
const FEEDBACK: f32 = 0.5;
const FEEDBACK_DOCUMENTS: usize = 3;
/// What remains of the score of a reference list, a running header or a table of contents.
const ASIDE: f32 = 0.4;
/// A hit shows the passages that score at least this much of its best one's, up to this many.
const SHOWN_FROM: f32 = 0.5;
const SHOWN: usize = 5;
/// A hit with none of the words is weak below this much of the range of meaning.
const WEAK_BELOW: f32 = 0.5;

pub struct Ranked {
    pub document: DocumentId,
    pub score: f32,
    pub weak: bool,
    /// Best first.
    pub passages: Vec<PassageId>,
}

impl Ranked {
    pub fn unscored(document: DocumentId) -> Self {
        Self { document, score: 0.0, weak: false, passages: vec![PassageId::new(document, 0)] }
    }
}

pub fn pool(limit: usize) -> Wanted {
    Wanted { pool: POOL.max(limit + 1), least: limit + 1 }
}

impl Scored {
    fn prior(&self) -> f32 {
        if self.brief.kind == Kind::Aside { ASIDE } else { 1.0 }
    }
}

impl Candidate {
    /// A mail's first passage is its headers, which a hit shows anyway.
    fn novelty(&self, passage: &Scored) -> f32 {
        if self.document.sender.is_some() && passage.brief.id.index() == 0 && passage.brief.kind == Kind::Preformatted {
            SHOWN_FROM
        } else {
            1.0
        }
    }

    fn best_passage_by_words(&self) -> f32 {
        self.passages.iter().map(|passage| passage.words * passage.prior()).fold(0.0, f32::max)
    }

    /// The direction of its scored passages together, which stands for the document.
    fn vector(&self) -> Option<Vec<f32>> {
        let content = self.passages.iter().filter(|passage| passage.brief.kind != Kind::Aside);
        centroid(content.filter_map(|passage| Some((passage.vector.as_deref()?, passage.brief.length.max(1) as f32))))
    }
}

/// Maps the best of these scores to 1, and the last of the pool to 0. Where there are fewer, `floor` is 0. Scores that
/// are nearly all equal are not stretched apart.
fn scale(mut scores: Vec<f32>, floor: Option<f32>) -> impl Fn(f32) -> f32 {
    scores.sort_by(|a, b| b.total_cmp(a));
    let top = scores.first().copied().unwrap_or(0.0);
    let bottom =
        scores.get(POOL - 1).copied().or(floor).or(scores.last().map(|last| last.min(top - 0.2))).unwrap_or(0.0);
    let bottom = if top - bottom < 0.2 * top.abs() && floor.is_some() { 0.0 } else { bottom };
    move |score| if top > bottom { (score - bottom) / (top - bottom) } else { 0.0 }
}

/// `by_words` tells whether words count at all.
pub fn rank(candidates: &[Candidate], by_words: bool, query: Option<&QueryVector>) -> Vec<Ranked> {
    let vectors: Vec<Option<Vec<f32>>> = candidates.iter().map(Candidate::vector).collect();
    let meaning_weight = |candidate: &Candidate| match query {
        _ if !by_words => 1.0,
        None => 0.0,
        Some(query) if query.understood && (query.multilingual || candidate.document.language == ENGLISH) => MEANING,
        Some(_) => FOREIGN_MEANING,
    };
    let ranked = order(candidates, &vectors, query.map(|query| &query.vector[..]), meaning_weight);
    let Some(query) = query.filter(|_| candidates.len() >= POOL / 2) else { return ranked };
    let best = ranked
        .iter()
        .take(FEEDBACK_DOCUMENTS)
        .filter_map(|hit| vectors[candidates.binary_search_by_key(&hit.document, |it| it.id).ok()?].as_deref());
    let pull = best.map(|vector| (vector, FEEDBACK / FEEDBACK_DOCUMENTS as f32));
    let moved = centroid([(&query.vector[..], 1.0)].into_iter().chain(pull));
    order(candidates, &vectors, moved.as_deref(), meaning_weight)
}

fn order(
    candidates: &[Candidate],
    vectors: &[Option<Vec<f32>>],
    query: Option<&[f32]>,
    meaning_weight: impl Fn(&Candidate) -> f32,
) -> Vec<Ranked> {
    let cosine = |vector: &Option<Vec<f32>>| query.zip(vector.as_deref()).map(|(query, vector)| dot(query, vector));
    let by_words = |candidate: &Candidate| {
        // A document that has the words only in its references does not have them as a whole either.
        let prior =
            candidate.passages.iter().filter(|passage| passage.words > 0.0).map(Scored::prior).fold(0.0, f32::max);
        WHOLE_BY_WORDS * candidate.words * prior + (1.0 - WHOLE_BY_WORDS) * candidate.best_passage_by_words()
    };
    let by_meaning = |(candidate, vector): (&Candidate, &Option<Vec<f32>>)| {
        let best = candidate
            .passages
            .iter()
            .filter_map(|passage| Some(cosine(&passage.vector)? * passage.prior().sqrt()))
            .reduce(f32::max)?;
        Some(WHOLE_BY_MEANING * cosine(vector).unwrap_or(best) + (1.0 - WHOLE_BY_MEANING) * best)
    };
    let word_scores: Vec<f32> = candidates.iter().map(by_words).collect();
    let meaning_scores: Vec<Option<f32>> = candidates.iter().zip(vectors).map(by_meaning).collect();
    let (words_scale, meaning_scale) =
        (scale(word_scores.clone(), Some(0.0)), scale(meaning_scores.iter().flatten().copied().collect(), None));
    let top_passage = candidates.iter().map(Candidate::best_passage_by_words).fold(f32::MIN_POSITIVE, f32::max);

    let rank = |((candidate, words), meaning): ((&Candidate, f32), Option<f32>)| {
        let weight = meaning_weight(candidate);
        // A text that has no vector yet is taken to mean about as much as its words say.
        let blend = |words: f32, meaning: Option<f32>| (1.0 - weight) * words + weight * meaning.unwrap_or(0.5 * words);
        let passage_score = |passage: &Scored| {
            blend(
                passage.words / top_passage,
                cosine(&passage.vector).map(|cosine| meaning_scale(cosine).max(0.001 * (1.0 + cosine))),
            ) * passage.prior()
        };
        let mut passages: Vec<(f32, PassageId)> = candidate
            .passages
            .iter()
            .map(|passage| (passage_score(passage) * candidate.novelty(passage), passage.brief.id))
            .collect();
        passages.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let best = passages.first().map_or(0.0, |&(score, _)| score);
        let meaning = meaning.map(&meaning_scale);
        // Below the pool, scores still keep their order.
        let soft = |score: f32| if score < 0.0 { 0.01 * score } else { score };
        Ranked {
            document: candidate.id,
            score: blend(soft(words_scale(words)), meaning.map(soft)) + candidate.exactness,
            weak: !candidate.matches && meaning.is_none_or(|meaning| meaning < WEAK_BELOW),
            passages: passages
                .into_iter()
                .filter(|&(score, _)| score >= SHOWN_FROM * best)
                .take(SHOWN)
                .map(|(_, passage)| passage)
                .collect(),
        }
    };
    let mut ranked: Vec<Ranked> = candidates.iter().zip(word_scores).zip(meaning_scores).map(rank).collect();
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked
}
