//! The outcome of a search before any text is loaded: documents in order, each with its passages in order.

use std::sync::Arc;

use kindred_store::Selection;
use kindred_text::Pattern;
use kindred_types::{DocumentId, PassageId, Results, Score};

use crate::named_document::NamedDocument;

/// What a mail's headers keep of their score, when the passages of one hit are put in order.
const HEADERS: f32 = 0.5;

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
    /// How many words the query has, stop words aside.
    pub words: usize,
    /// The query's language, where that is known.
    pub language: Option<&'static str>,
    /// Set where words of the query name the first document.
    pub named_document: Option<NamedDocument>,
}

pub struct Ranked {
    pub document: DocumentId,
    pub weak: bool,
    pub is_english: bool,
    pub passages: Vec<Scored>,
}

pub struct Scored {
    pub id: PassageId,
    pub score: Score,
    /// How many of the query's phrases and identifiers it holds. That goes before its score.
    pub pins: u32,
    pub is_headers: bool,
}

impl Ranked {
    pub fn unscored(document: DocumentId) -> Self {
        let opening = Scored { id: PassageId::new(document, 0), score: Score::default(), pins: 0, is_headers: false };
        Self { document, weak: false, is_english: true, passages: vec![opening] }
    }

    /// Its best passage's: a long document is never marked down for the rest of what it says.
    pub fn score(&self) -> f32 {
        self.passages.iter().map(|passage| passage.score.total()).reduce(f32::max).unwrap_or(0.0)
    }
}

pub fn sort(ranked: &mut [Ranked]) {
    let worth = |passage: &Scored| passage.score.total() * if passage.is_headers { HEADERS } else { 1.0 };
    for hit in ranked.iter_mut() {
        hit.passages.sort_by(|a, b| b.pins.cmp(&a.pins).then(worth(b).total_cmp(&worth(a))).then(a.id.cmp(&b.id)));
    }
    ranked.sort_by(|a, b| b.score().total_cmp(&a.score()));
}
