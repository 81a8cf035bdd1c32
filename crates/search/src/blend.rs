//! Blends words and meaning into one score for each passage.
//!
//! Each side names its best passages, and every one of those is then scored by both. The two scores are scaled to the
//! range of this query's candidates and added.

use kindred_models::centroid;
use kindred_store::{Kind, dot};
use kindred_text::ENGLISH;
use kindred_types::Score;

use crate::QueryVector;
use crate::candidates::{Candidate, Evidence};
use crate::ranking::{Ranked, Scored, sort};

/// The scores are scaled to the range of this many passages.
pub const POOL: usize = 100;
/// Meaning's part of the blend: as a rule, where the model cannot read the query or the text, and where it reads both
/// but they are in two languages, so that shared words are names or accidents.
const MEANING: f32 = 0.5;
const UNREAD_MEANING: f32 = 0.1;
const TRANSLATED_MEANING: f32 = 0.7;
/// A side whose best is poor is not stretched to 1. Words get there with this much of the score for all of the query,
/// and meaning this far from an unrelated text's cosine towards 1. So no constant depends on a model's range of cosines.
const GOOD_WORDS: f32 = 0.6;
const GOOD_MEANING: f32 = 0.45;
/// On that same scale: the least range that is stretched over 0 to 1, and below what a hit with none of the words is weak.
const LEAST_RANGE: f32 = 0.1;
const WEAK_BELOW: f32 = 0.25;
/// Rocchio's feedback moves the query's vector this far towards the best few documents, which brings in their synonyms.
/// A long one would only bring in the rest of what it says, and is left out.
const FEEDBACK: f32 = 0.6;
const FEEDBACK_DOCUMENTS: usize = 3;
/// What remains of the score of a reference list, a running header or a table of contents.
const ASIDE: f32 = 0.4;
/// A passage is worth showing from this much of the score of its document's best.
const SHOWN_FROM: f32 = 0.35;

pub struct Blend<'a> {
    pub candidates: &'a [Candidate],
    /// The score by words of a passage with all of the query. `None` where words do not count.
    pub ideal: Option<f32>,
    pub query: Option<&'a QueryVector>,
    /// The query's language, where that is known.
    pub language: Option<&'a str>,
    /// The query is a whole document, so a candidate's match as a whole counts half, for better or worse.
    pub by_document: bool,
}

/// Min-max normalisation. Below the bottom, scores still keep their order.
struct Scale {
    bottom: f32,
    top: f32,
}

impl Scale {
    /// From the last of the pool, or else from `nothing`, to the best of them or at least `good`.
    fn of(scores: impl Iterator<Item = f32>, nothing: f32, good: f32, least_range: impl Fn(f32) -> f32) -> Self {
        let mut scores = Vec::from_iter(scores);
        scores.sort_by(|a, b| b.total_cmp(a));
        let best = scores.first().copied().unwrap_or(nothing);
        let bottom = scores.get(POOL - 1).copied().unwrap_or(scores.last().map_or(nothing, |last| last.min(nothing)));
        Self { bottom: bottom.min(best - least_range(best)), top: best.max(good) }
    }

    fn apply(&self, score: f32) -> f32 {
        let scaled = (score - self.bottom) / (self.top - self.bottom).max(f32::EPSILON);
        if scaled < 0.0 { 0.01 * scaled } else { scaled }
    }
}

impl Evidence {
    fn prior(&self) -> f32 {
        if self.brief.kind == Kind::Aside { ASIDE } else { 1.0 }
    }
}

impl Candidate {
    /// The direction of its scored passages together, which stands for the document.
    fn vector(&self) -> Option<Vec<f32>> {
        let content = self.passages.iter().filter(|passage| passage.brief.kind != Kind::Aside);
        centroid(content.filter_map(|passage| Some((passage.vector.as_deref()?, passage.brief.length.max(1) as f32))))
    }
}

impl Blend<'_> {
    pub fn rank(&self) -> Vec<Ranked> {
        let wanted = |candidate: &Candidate| candidate.vector().filter(|_| candidate.is_short() || self.by_document);
        let wholes = Vec::from_iter(self.candidates.iter().map(wanted));
        let ranked = self.order(&wholes, self.query.map(|query| &query.vector[..]));
        let Some(query) = self.query.filter(|_| self.candidates.len() >= POOL / 2) else { return ranked };

        let whole_of =
            |hit: &Ranked| wholes[self.candidates.binary_search_by_key(&hit.document, |it| it.id).ok()?].as_deref();
        let pull = ranked.iter().take(FEEDBACK_DOCUMENTS).filter_map(whole_of);
        let pull = pull.map(|vector| (vector, FEEDBACK / FEEDBACK_DOCUMENTS as f32));
        self.order(&wholes, centroid([(&query.vector[..], 1.0)].into_iter().chain(pull)).as_deref())
    }

    fn order(&self, wholes: &[Option<Vec<f32>>], vector: Option<&[f32]>) -> Vec<Ranked> {
        let sides = |(candidate, whole): (&Candidate, &Option<Vec<f32>>)| {
            let whole = cosine(vector, whole);
            Vec::from_iter(candidate.passages.iter().map(|passage| self.sides(candidate, passage, vector, whole)))
        };
        let sides: Vec<Vec<(f32, Option<f32>)>> = self.candidates.iter().zip(wholes).map(sides).collect();
        let (all, unrelated) = (|| sides.iter().flatten(), self.query.map_or(0.0, |query| query.unrelated));
        let words = Scale::of(all().map(|side| side.0), 0.0, GOOD_WORDS * self.ideal.unwrap_or(0.0), |best| 0.2 * best);
        let good = unrelated + GOOD_MEANING * (1.0 - unrelated);
        let meaning = Scale::of(all().filter_map(|side| side.1), unrelated, good, |_| LEAST_RANGE * (1.0 - unrelated));

        let rank = |(candidate, sides): (&Candidate, &Vec<(f32, Option<f32>)>)| {
            let weight = self.meaning_weight(candidate);
            let score = |(passage, &(bm25, lifted)): (&Evidence, &(f32, Option<f32>))| {
                let by_words = words.apply(bm25);
                // A text that has no vector is taken to mean about as much as its words say.
                let by_meaning = lifted.map_or(0.5 * by_words, |lifted| meaning.apply(lifted));
                let score = Score {
                    words: (1.0 - weight) * by_words,
                    meaning: weight * by_meaning * passage.prior().sqrt(),
                    exact: passage.bonus * passage.prior(),
                    reranker: 0.0,
                    bm25: passage.bm25,
                    cosine: cosine(self.query.map(|query| &query.vector[..]), &passage.vector),
                };
                // A mail's first passage is its headers, which a hit shows anyway.
                let is_headers = candidate.document.sender.is_some()
                    && passage.brief.id.index() == 0
                    && passage.brief.kind == Kind::Preformatted;
                Scored { id: passage.brief.id, score, pins: passage.pins, is_headers }
            };
            let mut passages = Vec::from_iter(candidate.passages.iter().zip(sides).map(score));
            let best = passages.iter().map(|passage| passage.score.total()).fold(f32::MIN, f32::max);
            let least = best.min(SHOWN_FROM * best);
            passages.retain(|passage| passage.pins > 0 || passage.score.total() >= least);
            let nearest = passages.iter().filter_map(|passage| passage.score.cosine).fold(f32::MIN, f32::max);
            let is_near = self.reads(candidate) && nearest >= unrelated + WEAK_BELOW * (1.0 - unrelated);
            let is_english = candidate.document.language == ENGLISH;
            Ranked { document: candidate.id, weak: !candidate.matches && !is_near, is_english, passages }
        };
        let mut ranked = Vec::from_iter(self.candidates.iter().zip(&sides).map(rank));
        sort(&mut ranked);
        ranked
    }

    /// A passage's BM25 and cosine, each lifted to its document's where that is short and matches better as a whole.
    fn sides(
        &self,
        candidate: &Candidate,
        passage: &Evidence,
        vector: Option<&[f32]>,
        whole: Option<f32>,
    ) -> (f32, Option<f32>) {
        let lifts = candidate.is_short() && passage.bm25 > 0.0;
        // The passage's own score still tells the passages of one document apart.
        let lift = |own: f32, whole: f32| own.max(0.1 * own + 0.9 * whole);
        let bm25 = if lifts { lift(passage.bm25, candidate.bm25) } else { passage.bm25 };
        let cosine = cosine(vector, &passage.vector).map(|own| match whole {
            Some(whole) if self.by_document => (own + whole) / 2.0,
            whole => lift(own, whole.unwrap_or(own)),
        });
        (bm25 * passage.prior(), cosine)
    }

    fn reads(&self, candidate: &Candidate) -> bool {
        let is_english =
            self.language.is_none_or(|language| language == ENGLISH) && candidate.document.language == ENGLISH;
        self.query.is_some_and(|query| query.multilingual || is_english)
    }

    fn meaning_weight(&self, candidate: &Candidate) -> f32 {
        match self.query {
            _ if self.ideal.is_none() => 1.0,
            None => 0.0,
            Some(_) if !self.reads(candidate) => UNREAD_MEANING,
            Some(_) if self.language.is_some_and(|language| language != candidate.document.language) => {
                TRANSLATED_MEANING
            }
            Some(_) => MEANING,
        }
    }
}

fn cosine(query: Option<&[f32]>, vector: &Option<Vec<f32>>) -> Option<f32> {
    Some(dot(query?, vector.as_deref()?))
}
