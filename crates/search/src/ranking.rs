//! The outcome of a search before any text is loaded: documents in order, each with its passages in order.
//!
//! What Kindred promises is a [`Tier`], and is compared first. Within a tier the order is by the score, which is the
//! weighted sum of a passage's [`Features`].

use std::cmp::Ordering;
use std::sync::Arc;

use kindred_store::Selection;
use kindred_text::Pattern;
use kindred_types::{DocumentId, Features, PassageId, Results, Score};

use crate::names::Described;
use crate::naming::Naming;
use crate::weights::WEIGHTS;

pub struct Ranking {
    pub ranked: Vec<Ranked>,
    pub selection: Selection,
    /// Where the hits go by date: every document that passes the filters, newest first.
    pub newest: Option<Arc<Vec<DocumentId>>>,
    /// All but the hits.
    pub results: Results,
    /// Of misspelt words. They are searched as well.
    pub corrections: Vec<Pattern>,
    /// Misspelt words were not looked for, to save time.
    pub skipped_spelling: bool,
    /// Why a model that was wanted had no part in it. It takes the place of any other notice.
    pub fallback: Option<String>,
    /// The query is a file's name, or nothing but phrases and identifiers, so no model can tell better what is meant.
    pub is_lookup: bool,
    /// The query's language, where that is known.
    pub language: Option<&'static str>,
    /// Set where words of the query choose documents.
    pub naming: Option<Naming>,
}

pub struct Ranked {
    pub document: DocumentId,
    pub relation: Relation,
    pub is_english: bool,
    pub passages: Vec<Scored>,
}

/// What a hit has to do with the query.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    /// It holds a word of the query, or is a good match by meaning.
    Match,
    Near,
    /// It is far by meaning, or in a language that the model cannot read.
    Weak,
}

/// The promises that put one document before another, whatever their scores. The first field is compared first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tier {
    /// The query is the document's name or its citation, and this is its opening.
    pub named: Option<Described>,
    /// How many of a short query's identifiers the passage holds, and how many of them with their punctuation.
    pub identifiers: u32,
    pub literal_identifiers: u32,
    /// The query is one word, and the passage holds it.
    pub has_only_word: bool,
    /// A proper name in the query is surely the document's.
    pub is_chosen: bool,
}

#[derive(Clone)]
pub struct Scored {
    pub id: PassageId,
    pub tier: Tier,
    /// How many of the query's phrases and identifiers it holds. That orders the passages of one document.
    pub pins: u32,
    /// It is there only because more passages than usual were asked for. It follows the others, and changes no order.
    pub is_extra: bool,
    /// It is a mail's headers or a paper's title and authors. It ranks its document, but other passages are shown first.
    pub is_title_block: bool,
    pub features: Features,
    pub bm25: f32,
    pub cosine: Option<f32>,
    /// The reranker's, if that has read it.
    pub logit: Option<f32>,
}

impl Scored {
    pub fn unscored(id: PassageId) -> Self {
        Self {
            id,
            tier: Tier::default(),
            pins: 0,
            is_extra: false,
            is_title_block: false,
            features: Features::default(),
            bm25: 0.0,
            cosine: None,
            logit: None,
        }
    }

    pub fn score(&self) -> f32 {
        self.features.times(&WEIGHTS).sum()
    }

    pub fn explanation(&self) -> Score {
        Score { parts: self.features.times(&WEIGHTS), features: self.features, bm25: self.bm25, cosine: self.cosine }
    }

    fn order_in_document(&self, other: &Self) -> Ordering {
        let promises = |passage: &Self| (!passage.is_extra, passage.tier, passage.pins, !passage.is_title_block);
        promises(other).cmp(&promises(self)).then(other.score().total_cmp(&self.score())).then(self.id.cmp(&other.id))
    }
}

impl Ranked {
    pub fn unscored(document: DocumentId) -> Self {
        let opening = Scored::unscored(PassageId::new(document, 0));
        Self { document, relation: Relation::Match, is_english: true, passages: vec![opening] }
    }

    /// Its best passage's: a long document is never marked down for the rest of what it says.
    pub fn score(&self) -> f32 {
        self.passages.iter().filter(|passage| !passage.is_extra).map(Scored::score).reduce(f32::max).unwrap_or(0.0)
    }

    pub fn tier(&self) -> Tier {
        self.passages.first().map(|best| best.tier).unwrap_or_default()
    }
}

pub fn sort(ranked: &mut Vec<Ranked>) {
    ranked.iter_mut().for_each(|hit| hit.passages.sort_by(Scored::order_in_document));
    let mut keyed = Vec::from_iter(ranked.drain(..).map(|hit| (hit.tier(), hit.score(), hit)));
    keyed.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
    ranked.extend(keyed.into_iter().map(|(.., hit)| hit));
}

/// A passage's hit, and its place in that.
pub type Position = (usize, usize);

impl Ranking {
    /// The best passages of all hits.
    pub fn top_passages(&self, count: usize) -> Vec<Position> {
        let mut top = Vec::new();
        for (at, hit) in self.ranked.iter().enumerate().take(count) {
            let ranked = hit.passages.iter().enumerate().filter(|(_, passage)| !passage.is_extra);
            // A passage that is shown first for a phrase that it holds stands for its document.
            let worth = |place: usize, passage: &Scored| if place == 0 { hit.score() } else { passage.score() };
            top.extend(ranked.map(|(place, passage)| (passage.tier, worth(place, passage), at, place)));
        }
        top.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        top.into_iter().take(count).map(|(.., at, place)| (at, place)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passage(document: i64, index: u32, words: f32) -> Scored {
        let features = Features { words, ..Features::default() };
        Scored { features, ..Scored::unscored(PassageId::new(DocumentId(document), index)) }
    }

    fn order(documents: Vec<Vec<Scored>>) -> Vec<(i64, u32)> {
        let hit = |passages: Vec<Scored>| Ranked {
            passages: passages.clone(),
            ..Ranked::unscored(passages[0].id.document())
        };
        let mut ranked = Vec::from_iter(documents.into_iter().map(hit));
        sort(&mut ranked);
        ranked.iter().map(|hit| (hit.document.0, hit.passages[0].id.index())).collect()
    }

    #[test]
    fn a_tier_beats_any_score() {
        let named = Scored { tier: Tier { named: Some(Described::Name), ..Tier::default() }, ..passage(1, 0, 0.0) };
        let identified = Scored { tier: Tier { identifiers: 1, ..Tier::default() }, ..passage(2, 4, 0.1) };
        let documents = vec![vec![passage(3, 0, 1e6)], vec![passage(2, 0, 9.0), identified], vec![named]];
        assert_eq!(order(documents), [(1, 0), (2, 4), (3, 0)]);
    }

    #[test]
    fn a_pinned_passage_leads_its_document_which_keeps_its_best_score() {
        let pinned = Scored { pins: 1, ..passage(1, 7, 0.1) };
        assert_eq!(order(vec![vec![passage(2, 0, 0.5)], vec![passage(1, 0, 1.0), pinned]]), [(1, 7), (2, 0)]);
    }

    #[test]
    fn an_extra_passage_changes_no_order() {
        let extra = Scored { is_extra: true, ..passage(1, 7, 1.0) };
        assert_eq!(order(vec![vec![extra, passage(1, 0, 0.2)], vec![passage(2, 0, 0.5)]]), [(2, 0), (1, 0)]);
    }
}
