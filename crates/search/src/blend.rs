//! Blends words and meaning into one score for each passage.
//!
//! Each side names its best passages, and every one of those is then scored by both. The two scores are scaled to the
//! range of this query's candidates and added.

use kindred_store::dot;
use kindred_text::ENGLISH;
use kindred_types::{Features, PassageKind, QueryVector, centroid};

use crate::candidates::{Candidate, Evidence};
use crate::ranking::{Ranked, Relation, Scored, sort};
use crate::words::Words;

/// The scores are scaled to the range of this many passages.
pub const POOL: usize = 100;
/// Meaning's part of the blend: as a rule, where the model cannot read the query or the text, and where it reads both
/// but they are in two languages, so that shared words are names or accidents.
const MEANING: f32 = 0.5;
const UNREAD_MEANING: f32 = 0.1;
const TRANSLATED_MEANING: f32 = 0.7;
const STEERED_MEANING: f32 = 0.8;
/// A long query describes a topic, which a short document's vector holds better than its words do. Meaning's part in
/// such a document grows to this between queries of `TOPICAL_FROM_WORDS` and of `LONG_QUERY` words. Only in English: in
/// other languages the small models are not good enough to outweigh the words.
const TOPICAL_MEANING: f32 = 0.7;
const TOPICAL_FROM_WORDS: f32 = 3.0;
/// The BM25 score that counts as a full match, as a share of the query's ideal score. A poorer best stays below 1.
const GOOD_WORDS: f32 = 0.7;
/// In a query of fewer words than this, each that is missing costs more: one word of two is mostly an accident.
const LONG_QUERY: f32 = 8.0;
/// The cosine that counts as a full match, on a scale from an unrelated text's cosine (0) to 1. Models differ in that.
const GOOD_MEANING: f32 = 0.45;
/// The narrowest range of cosines, on that scale, that is stretched over 0 to 1.
const LEAST_RANGE: f32 = 0.1;
/// A hit that holds none of the words is weak below this cosine, on that scale.
const WEAK_BELOW: f32 = 0.25;
/// A short document's part in the scores of its passages.
const WHOLE: f32 = 0.5;
/// Rocchio's feedback adds the mean of so many of the best passages to the query's vector, which brings in their
/// synonyms. One of a long document would only bring in the rest of what that says, and without it the others would
/// lift themselves past it. So there is no feedback where such a passage is among them.
const FEEDBACK_PASSAGES: usize = 3;
/// What remains of the score of a reference list, a running header, a table of contents or what a reply quotes.
const ASIDE: f32 = 0.4;
/// A passage is worth showing from this much of the score of its document's best.
const SHOWN_FROM: f32 = 0.35;

pub struct Blend<'a> {
    pub candidates: &'a [Candidate],
    /// `None` where words do not count.
    pub words: Option<&'a Words>,
    pub query: Option<&'a QueryVector>,
    /// The query's language, where that is known.
    pub language: Option<&'a str>,
    /// The query is a whole document, so a long candidate's meaning as a whole counts too.
    pub by_document: bool,
    /// More passages than usual are asked for, so none that holds a word is too poor to show.
    pub keeps_matches: bool,
    /// The user has moved the query's vector, and its words no longer say all that is meant.
    pub steered: bool,
}

/// Min-max normalisation. Below the bottom, scores still keep their order.
struct Scale {
    bottom: f32,
    top: f32,
}

impl Scale {
    /// The bottom is the lowest score in a full pool, or else at most `nothing`. The top is the best, or at least
    /// `good`.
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
        if matches!(self.stats.kind, PassageKind::Aside | PassageKind::Quoted) { ASIDE } else { 1.0 }
    }
}

impl Candidate {
    /// The direction of its scored passages together, which stands for the document.
    fn vector(&self) -> Option<Vec<f32>> {
        let content = self.passages.iter().filter(|passage| passage.stats.kind != PassageKind::Aside);
        centroid(content.filter_map(|passage| Some((passage.vector.as_deref()?, passage.stats.length.max(1) as f32))))
    }
}

impl Blend<'_> {
    pub fn rank(&self) -> Vec<Ranked> {
        let wanted =
            |candidate: &Candidate| if candidate.is_short() || self.by_document { candidate.vector() } else { None };
        let wholes = Vec::from_iter(self.candidates.iter().map(wanted));
        let ranked = self.order(&wholes, self.query.map(|query| &query.vector[..]));
        let Some(query) = self.query else { return ranked };
        if self.candidates.len() < POOL / 2 || self.steered {
            return ranked;
        }

        let mut best = Vec::from_iter(ranked.iter().take(FEEDBACK_PASSAGES).flat_map(|hit| &hit.passages));
        best.sort_by(|a, b| b.score().total_cmp(&a.score()));
        let vector_of = |passage: &Scored| {
            let at = self.candidates.binary_search_by_key(&passage.id.document(), |candidate| candidate.id).ok()?;
            wholes[at].as_ref()?;
            let evidence = self.candidates[at].passages.iter().find(|evidence| evidence.stats.id == passage.id)?;
            Some((evidence.vector.as_deref()?, 1.0 / FEEDBACK_PASSAGES as f32))
        };
        let Some(pull) = best.into_iter().take(FEEDBACK_PASSAGES).map(vector_of).collect::<Option<Vec<_>>>() else {
            return ranked;
        };
        self.order(&wholes, centroid([(&query.vector[..], 1.0)].into_iter().chain(pull)).as_deref())
    }

    /// How much of the query the best passage by words holds, from 0 to 1 for enough.
    fn coverage(&self) -> f32 {
        let (Some(words), Some(_)) = (self.words, self.query) else { return 1.0 };
        let best =
            self.candidates.iter().flat_map(|it| &it.passages).map(|it| it.bm25 * it.prior()).fold(0.0, f32::max);
        let share = (best / (GOOD_WORDS * words.ideal).max(f32::EPSILON)).min(1.0);
        share.powf((LONG_QUERY / words.count.max(1) as f32).clamp(1.0, 4.0))
    }

    fn order(&self, wholes: &[Option<Vec<f32>>], vector: Option<&[f32]>) -> Vec<Ranked> {
        let sides = |(candidate, whole): (&Candidate, &Option<Vec<f32>>)| {
            let whole = cosine(vector, whole);
            Vec::from_iter(candidate.passages.iter().map(|passage| self.sides(candidate, passage, vector, whole)))
        };
        let sides: Vec<Vec<(f32, Option<f32>)>> = self.candidates.iter().zip(wholes).map(sides).collect();
        let all = || {
            self.candidates
                .iter()
                .flat_map(|it| &it.passages)
                .zip(sides.iter().flatten())
                .filter(|(it, _)| !it.is_extra)
                .map(|(_, side)| side)
        };
        let unrelated = self.query.map_or(0.0, |query| query.unrelated);
        let words = Scale::of(all().map(|side| side.0), 0.0, 0.0, |best| 0.2 * best);
        let coverage = self.coverage();
        let good = unrelated + GOOD_MEANING * (1.0 - unrelated);
        let meaning = Scale::of(all().filter_map(|side| side.1), unrelated, good, |_| LEAST_RANGE * (1.0 - unrelated));

        let rank = |(candidate, sides): (&Candidate, &Vec<(f32, Option<f32>)>)| {
            let weight = self.meaning_weight(candidate);
            let score = |(passage, &(bm25, mixed)): (&Evidence, &(f32, Option<f32>))| {
                let by_words = coverage * words.apply(bm25);
                // A text that has no vector is taken to mean about as much as its words say.
                let by_meaning = mixed.map_or(0.5 * by_words, |mixed| meaning.apply(mixed));
                let features = Features {
                    words: 2.0 * (1.0 - weight) * by_words,
                    meaning: 2.0 * weight * by_meaning,
                    exact: f32::from(passage.has_all),
                    name: candidate.name,
                    period: candidate.period,
                    aside: f32::from(passage.prior() < 1.0),
                    ..Features::default()
                };
                let own = self.query.map(|query| &query.vector[..]);
                let whole = candidate.vector();
                let raw = vec![
                    passage.bm25,
                    cosine(own, &passage.vector).unwrap_or(-9.0),
                    cosine(vector, &passage.vector).unwrap_or(-9.0),
                    candidate.bm25,
                    cosine(own, &whole).unwrap_or(-9.0),
                    cosine(vector, &whole).unwrap_or(-9.0),
                    candidate.document.passages as f32,
                    passage.coverage,
                    candidate.coverage,
                    passage.stats.length as f32,
                    self.words.map_or(0.0, |it| it.ideal),
                    self.words.map_or(0.0, |it| it.count as f32),
                    unrelated,
                    words.bottom,
                    words.top,
                    meaning.bottom,
                    meaning.top,
                    weight,
                    passage.stats.kind as u8 as f32,
                ];
                Scored {
                    id: passage.stats.id,
                    tier: passage.tier,
                    pins: passage.pins,
                    is_extra: passage.is_extra,
                    is_title_block: passage.stats.kind == PassageKind::TitleBlock && !passage.has_all,
                    features,
                    bm25: passage.bm25,
                    cosine: cosine(own, &passage.vector),
                    logit: None,
                    raw,
                }
            };
            let mut passages = Vec::from_iter(candidate.passages.iter().zip(sides).map(score));
            let worth = |passage: &Scored| passage.features.words + passage.features.meaning;
            let best = passages.iter().filter(|passage| !passage.is_extra).map(worth).fold(f32::MIN, f32::max);
            let least = best.min(SHOWN_FROM * best);
            passages.retain_mut(|passage| {
                let is_promised = passage.pins > 0 || passage.tier.named.is_some();
                let is_poor = !is_promised && worth(passage) < least;
                passage.is_extra |= is_poor;
                !is_poor || self.keeps_matches && passage.bm25 > 0.0
            });
            let nearest = passages.iter().filter_map(|passage| passage.cosine).fold(f32::MIN, f32::max);
            let reaches = |share: f32| self.reads(candidate) && nearest >= unrelated + share * (1.0 - unrelated);
            let relation = match () {
                _ if candidate.matches || reaches(GOOD_MEANING) => Relation::Match,
                _ if reaches(WEAK_BELOW) => Relation::Near,
                _ => Relation::Weak,
            };
            let is_english = candidate.document.language == ENGLISH;
            Ranked { document: candidate.id, relation, is_english, passages }
        };
        let mut ranked = Vec::from_iter(self.candidates.iter().zip(&sides).map(rank));
        sort(&mut ranked);
        ranked
    }

    /// A passage's BM25 and cosine, each mixed with its document's where that is short.
    fn sides(
        &self,
        candidate: &Candidate,
        passage: &Evidence,
        vector: Option<&[f32]>,
        whole: Option<f32>,
    ) -> (f32, Option<f32>) {
        let mix = |passage_score: f32, whole: Option<f32>| {
            whole.map_or(passage_score, |whole| (1.0 - WHOLE) * passage_score + WHOLE * whole)
        };
        let bm25 = mix(passage.bm25, (candidate.is_short() && passage.bm25 > 0.0).then_some(candidate.bm25));
        (bm25 * passage.prior(), cosine(vector, &passage.vector).map(|passage_score| mix(passage_score, whole)))
    }

    fn reads(&self, candidate: &Candidate) -> bool {
        let is_english =
            self.language.is_none_or(|language| language == ENGLISH) && candidate.document.language == ENGLISH;
        self.query.is_some_and(|query| query.multilingual || is_english)
    }

    fn meaning_weight(&self, candidate: &Candidate) -> f32 {
        let Some(words) = self.words else { return 1.0 };
        match self.query {
            None => 0.0,
            Some(_) if !self.reads(candidate) => UNREAD_MEANING,
            Some(_) if self.language.is_some_and(|language| language != candidate.document.language) => {
                TRANSLATED_MEANING
            }
            Some(_) if self.steered => STEERED_MEANING,
            Some(_) if candidate.is_short() && candidate.document.language == ENGLISH => {
                let length = (words.count as f32 - TOPICAL_FROM_WORDS) / (LONG_QUERY - TOPICAL_FROM_WORDS);
                MEANING + (TOPICAL_MEANING - MEANING) * length.clamp(0.0, 1.0)
            }
            Some(_) => MEANING,
        }
    }
}

fn cosine(query: Option<&[f32]>, vector: &Option<Vec<f32>>) -> Option<f32> {
    Some(dot(query?, vector.as_deref()?))
}
