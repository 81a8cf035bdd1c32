//! Works out the features that come from words, meaning and names. Each side proposes its best passages, and every one
//! of those then gets the features of both.
//!
//! No feature is scaled to the other candidates, so a passage scores the same whatever else is found, feedback aside.

use kindred_store::dot;
use kindred_text::ENGLISH;
use kindred_types::{Features, PassageKind, QueryVector, centroid};

use crate::candidates::{Candidate, Evidence};
use crate::ranking::{Ranked, Relation, Scored, sort};
use crate::weights::WEIGHTS;
use crate::words::Words;

/// A short document's part in the BM25 and the cosine of each of its passages.
const WHOLE: f32 = 0.5;
/// The ideal BM25 of a query of three or four words, for which a passage with all of them has the feature 1.
const TYPICAL_IDEAL: f32 = 16.0;
/// The feature `meaning` of a good match, and that below which a hit with none of the words is weak.
const GOOD_MEANING: f32 = 0.45;
const WEAK_BELOW: f32 = 0.25;
/// What meaning still counts where the model cannot read the language, and words where the user has steered the query.
const UNREAD_MEANING: f32 = 0.1;
const STEERED_WORDS: f32 = 0.25;
/// Rocchio's feedback adds the mean of so many of the best passages to the query's vector, which brings in their
/// synonyms. In a library with fewer candidates than the second number, the best are no sample of a subject.
const FEEDBACK_PASSAGES: usize = 3;
const FEEDBACK_FROM_CANDIDATES: usize = 50;
/// A passage is worth showing from this much of what its document's best gets for words and meaning.
const SHOWN_FROM: f32 = 0.35;

pub struct Scorer<'a> {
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

/// A candidate with the direction of its passages together, where that counts.
struct Whole<'a> {
    candidate: &'a Candidate,
    vector: Option<Vec<f32>>,
}

impl Whole<'_> {
    /// A passage's cosine to a vector, mixed with the document's.
    fn cosine(&self, passage: &Evidence, to: &[f32]) -> Option<f32> {
        let own = dot(passage.vector.as_deref()?, to);
        Some(mix(own, self.vector.as_deref().map(|whole| dot(whole, to))))
    }
}

fn mix(of_passage: f32, of_whole: Option<f32>) -> f32 {
    of_whole.map_or(of_passage, |of_whole| (1.0 - WHOLE) * of_passage + WHOLE * of_whole)
}

/// BM25 grows with the length of a query, and a cosine does not. So it is divided by the root of the query's ideal
/// score, which is how its spread grows.
fn by_words(bm25: f32, ideal: f32) -> f32 {
    bm25 / (ideal * TYPICAL_IDEAL).sqrt().max(f32::EPSILON)
}

/// From 0 for the cosine of unrelated texts, in which models differ widely, to 1 for the same text.
fn by_meaning(cosine: f32, query: &QueryVector) -> f32 {
    (cosine - query.unrelated) / (1.0 - query.unrelated).max(f32::EPSILON)
}

impl Scorer<'_> {
    /// The candidates are in the order of their ids.
    pub fn rank(&self, candidates: &[Candidate]) -> Vec<Ranked> {
        let wholes = Vec::from_iter(candidates.iter().map(|candidate| self.whole(candidate)));
        let ranked = self.order(&wholes, None);
        match self.feedback(candidates, &ranked) {
            Some(feedback) => self.order(&wholes, Some(&feedback)),
            None => ranked,
        }
    }

    fn whole<'a>(&self, candidate: &'a Candidate) -> Whole<'a> {
        if !candidate.is_short() && !self.by_document {
            return Whole { candidate, vector: None };
        }
        let content = candidate.passages.iter().filter(|it| it.stats.kind != PassageKind::Aside && !it.is_extra);
        let weighted = content.filter_map(|it| Some((it.vector.as_deref()?, it.stats.length.max(1) as f32)));
        Whole { candidate, vector: centroid(weighted) }
    }

    /// The query's vector, moved towards the best passages. One of a long document would only bring in the rest of
    /// what that says, so there is no feedback where such a passage is among them.
    fn feedback(&self, candidates: &[Candidate], ranked: &[Ranked]) -> Option<Vec<f32>> {
        if candidates.len() < FEEDBACK_FROM_CANDIDATES || self.steered {
            return None;
        }
        let mut best = Vec::from_iter(ranked.iter().take(FEEDBACK_PASSAGES).flat_map(|hit| &hit.passages));
        best.retain(|passage| !passage.is_extra);
        best.sort_by(|a, b| b.score().total_cmp(&a.score()));
        let mut weighted = vec![(&self.query?.vector[..], 1.0)];
        for passage in best.into_iter().take(FEEDBACK_PASSAGES) {
            let candidate = &candidates[candidates.binary_search_by_key(&passage.id.document(), |it| it.id).ok()?];
            if !candidate.is_short() && !self.by_document {
                return None;
            }
            let evidence = candidate.passages.iter().find(|evidence| evidence.stats.id == passage.id)?;
            weighted.push((evidence.vector.as_deref()?, 1.0 / FEEDBACK_PASSAGES as f32));
        }
        centroid(weighted.into_iter())
    }

    fn order(&self, wholes: &[Whole], feedback: Option<&[f32]>) -> Vec<Ranked> {
        let mut ranked = Vec::from_iter(wholes.iter().map(|whole| self.hit(whole, feedback)));
        sort(&mut ranked);
        ranked
    }

    fn hit(&self, whole: &Whole, feedback: Option<&[f32]>) -> Ranked {
        let candidate = whole.candidate;
        let scored = |passage: &Evidence| Scored {
            id: passage.stats.id,
            tier: passage.tier,
            pins: passage.pins,
            is_extra: passage.is_extra,
            is_title_block: passage.stats.kind == PassageKind::TitleBlock && !passage.has_all,
            features: self.features(whole, passage, feedback),
            bm25: passage.bm25,
            cosine: self.query.zip(passage.vector.as_ref()).map(|(query, vector)| dot(&query.vector, vector)),
            logit: None,
        };
        let mut passages = Vec::from_iter(candidate.passages.iter().map(scored));
        self.drop_poor(&mut passages);
        let is_english = candidate.document.language == ENGLISH;
        Ranked { document: candidate.id, relation: self.relation(candidate, &passages), is_english, passages }
    }

    fn features(&self, whole: &Whole, passage: &Evidence, feedback: Option<&[f32]>) -> Features {
        let candidate = whole.candidate;
        let bm25 = mix(passage.bm25, (candidate.is_short() && passage.bm25 > 0.0).then_some(candidate.bm25));
        let words = self.words.map_or(0.0, |words| by_words(bm25, words.ideal));
        let near_to = |vector: &[f32]| Some(by_meaning(whole.cosine(passage, vector)?, self.query?));
        let own = self.query.and_then(|query| near_to(&query.vector));
        let mut features = Features {
            words: if self.steered { STEERED_WORDS * words } else { words },
            exact: f32::from(passage.has_all),
            document: candidate.coverage,
            name: candidate.name,
            period: candidate.period,
            aside: f32::from(matches!(passage.stats.kind, PassageKind::Aside | PassageKind::Quoted)),
            ..Features::default()
        };
        match own {
            Some(own) if self.reads(candidate) || self.words.is_none() => {
                features.meaning = own;
                features.feedback = feedback.and_then(near_to).map_or(0.0, |moved| moved - own);
            }
            // A text that the model has not read is taken to mean about as much as its words say.
            _ if self.query.is_some() => {
                features.meaning = GOOD_MEANING * passage.coverage + UNREAD_MEANING * own.unwrap_or(0.0);
            }
            _ => {}
        }
        features
    }

    /// Leaves out the passages that are far behind their document's best, and that no promise needs.
    fn drop_poor(&self, passages: &mut Vec<Scored>) {
        let worth = |it: &Scored| it.features.words * WEIGHTS.words + it.features.meaning * WEIGHTS.meaning;
        let best = passages.iter().filter(|passage| !passage.is_extra).map(worth).fold(f32::MIN, f32::max);
        let best_tier = passages.iter().map(|passage| passage.tier).max().unwrap_or_default();
        let leader =
            passages.iter().find(|passage| passage.tier == best_tier && passages.iter().any(|it| it.tier < best_tier));
        let leader = leader.map(|passage| passage.id);
        passages.retain_mut(|passage| {
            let is_promised = passage.pins > 0 || Some(passage.id) == leader;
            let is_poor = !is_promised && worth(passage) < best.min(SHOWN_FROM * best);
            passage.is_extra |= is_poor;
            !is_poor || self.keeps_matches && passage.bm25 > 0.0
        });
    }

    fn relation(&self, candidate: &Candidate, passages: &[Scored]) -> Relation {
        let nearest = passages.iter().filter_map(|passage| passage.cosine).fold(f32::MIN, f32::max);
        let meaning = self.query.filter(|_| self.reads(candidate)).map_or(0.0, |query| by_meaning(nearest, query));
        if candidate.matches || meaning >= GOOD_MEANING {
            Relation::Match
        } else if meaning >= WEAK_BELOW || candidate.name > 0.0 {
            Relation::Near
        } else {
            Relation::Weak
        }
    }

    /// Whether the model reads both the query's language and the document's.
    fn reads(&self, candidate: &Candidate) -> bool {
        let is_english =
            self.language.is_none_or(|language| language == ENGLISH) && candidate.document.language == ENGLISH;
        self.query.is_some_and(|query| query.multilingual || is_english)
    }
}

#[cfg(test)]
mod tests {
    use kindred_store::{Document, PassageStats};
    use kindred_types::{DocumentId, ModelId, PassageId, TextId};

    use super::*;
    use crate::ranking::Tier;

    fn candidate(id: i64, language: &str, cosine: f32) -> Candidate {
        let id = DocumentId(id);
        let stats = PassageStats { id: PassageId::new(id, 0), text: TextId(1), kind: PassageKind::Prose, length: 50 };
        let passage = Evidence {
            stats,
            bm25: 0.0,
            coverage: 0.0,
            vector: Some(vec![cosine, (1.0 - cosine * cosine).sqrt()]),
            has_all: false,
            tier: Tier::default(),
            pins: 0,
            is_extra: false,
        };
        let document = Document { language: language.to_owned(), passages: 20, ..Document::default() };
        Candidate {
            id,
            document,
            passages: vec![passage],
            bm25: 0.0,
            coverage: 0.0,
            matches: false,
            name: 0.0,
            period: 0.0,
        }
    }

    fn ranked(unrelated: f32, candidates: &[Candidate]) -> Vec<Ranked> {
        let query = QueryVector { model: ModelId(1), vector: vec![1.0, 0.0], multilingual: false, unrelated };
        let scorer = Scorer {
            words: None,
            query: Some(&query),
            language: None,
            by_document: false,
            keeps_matches: false,
            steered: false,
        };
        scorer.rank(candidates)
    }

    #[test]
    fn a_score_depends_on_neither_the_models_range_of_cosines_nor_the_other_candidates() {
        let wide = ranked(0.0, &[candidate(1, ENGLISH, 0.5)]);
        let narrow = ranked(0.6, &[candidate(1, ENGLISH, 0.8), candidate(2, ENGLISH, 0.99)]);
        assert!((wide[0].score() - narrow[1].score()).abs() < 1e-5);
    }

    #[test]
    fn a_hit_is_a_match_near_or_weak_by_its_meaning_and_weak_where_the_model_cannot_read_it() {
        let candidates = [(1, ENGLISH, 0.6), (2, "deu", 0.5), (3, ENGLISH, 0.3), (4, ENGLISH, 0.1)];
        let hits = ranked(0.0, &candidates.map(|(id, language, cosine)| candidate(id, language, cosine)));
        let relations = Vec::from_iter(hits.iter().map(|hit| hit.relation));
        assert_eq!(relations, [Relation::Match, Relation::Weak, Relation::Near, Relation::Weak]);
    }

    #[test]
    fn all_words_of_a_long_query_count_for_more_than_those_of_a_short_one_but_not_in_proportion() {
        assert_eq!([4.0, 16.0, 64.0].map(|ideal| by_words(ideal, ideal)), [0.5, 1.0, 2.0]);
    }
}
