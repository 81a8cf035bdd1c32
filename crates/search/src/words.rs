//! The side of words: BM25 over FTS5's postings, for a passage and for its whole document.
//!
//! FTS5's own `bm25` knows only rows, and looks up the length of every one that matches. Here a first pass needs the
//! postings of the rarer words alone, and lengths are read for the best passages only.

use std::collections::BTreeMap;
use std::sync::Arc;

use kindred_store::{Document, PassageStats};
use kindred_text::{Pattern, Query};
use kindred_types::{DocumentId, PassageId, Result};

use crate::bm25::{Bm25, idf};
use crate::document_set::DocumentSet;
use crate::index::Index;
use crate::names::Named;
use crate::postings::{Posting, Postings};
use crate::scope::Scope;

/// Once the first pass has this many postings to choose from, it takes no word that would bring it past the second
/// number. Such a word still counts in the scores of the passages that are chosen.
const ENOUGH_POSTINGS: usize = 2000;
const FIRST_PASS_POSTINGS: usize = 200_000;
/// A word's IDF within a document is worked out as if that had this many more passages, like the library's others.
const SMOOTHING_PASSAGES: f32 = 30.0;
/// What the correction of a misspelt word weighs. It may be a true word that the library lacks, so meaning can win.
const CORRECTION: f32 = 0.6;

struct Term {
    found: Arc<Postings>,
    /// Its count in the query.
    weight: f32,
    /// Among all passages, and among all documents.
    idf: f32,
    document_idf: f32,
    /// A document that holds nothing else is no candidate.
    piece: bool,
}

pub struct Words {
    terms: Vec<Term>,
    passages: u32,
    average_passage: f32,
    average_document: f32,
    /// The documents that hold a word of the query, and those together with the ones that hold a correction.
    matched: DocumentSet,
    reached: DocumentSet,
    pub named: Named,
    /// The passages of the first pass, in order, with their scores at the average length.
    rough: Vec<(PassageId, f32)>,
    /// The score of an average passage that holds each word of the query once.
    pub ideal: f32,
}

fn first_pass(terms: &[Term], scope: &Scope) -> Vec<(PassageId, f32)> {
    let mut rarest_first = Vec::from_iter(terms);
    let mut rough = Vec::new();
    let mut matching = 0;
    rarest_first.sort_by_key(|term| term.found.list.len());
    for Term { found, weight, idf, piece, .. } in rarest_first {
        if matching >= ENOUGH_POSTINGS && rough.len() + found.list.len() > FIRST_PASS_POSTINGS {
            break;
        }
        for posting in found.list.iter().filter(|posting| scope.allows(posting.document())) {
            let literal = found.literal.as_ref().is_some_and(|documents| documents.contains(posting.document()));
            let worth = Bm25::PASSAGES.saturation(posting.count(), 1.0) + f32::from(literal);
            rough.push((posting.passage(), weight * idf * worth));
            matching += usize::from(!piece);
        }
    }
    summed(rough)
}

/// Each passage once and in order, with the sum of its scores.
pub fn summed(mut scores: Vec<(PassageId, f32)>) -> Vec<(PassageId, f32)> {
    scores.sort_by_key(|&(passage, _)| passage);
    scores.dedup_by(|next, kept| {
        let same = next.0 == kept.0;
        kept.1 += if same { next.1 } else { 0.0 };
        same
    });
    scores
}

/// The `count` with the highest scores, in no order.
fn best(mut scores: Vec<(PassageId, f32)>, count: usize) -> Vec<(PassageId, f32)> {
    if scores.len() > count {
        scores.select_nth_unstable_by(count, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        scores.truncate(count);
    }
    scores
}

impl Words {
    /// `corrections` are searched beside the query's own words, for less.
    pub fn new(index: &Index, query: &Query, corrections: &[Pattern], named: Named, scope: &Scope) -> Result<Self> {
        let sums = |sum: (u32, u32, i64), it: &kindred_store::Language| {
            (sum.0 + it.documents, sum.1 + it.passages, sum.2 + it.length)
        };
        let (documents, passages, length) = index.languages.iter().fold((0, 0, 0), sums);
        let term = |pattern: &Pattern, weight: f32, piece: bool| {
            let (stop_passages, stop_documents) = index.stop_word_in(pattern);
            index.find(pattern).map(|found| Term {
                idf: idf(found.list.len() + stop_passages, passages),
                document_idf: idf(found.documents.len() + stop_documents, documents),
                found,
                weight,
                piece,
            })
        };
        let typed = query.clauses.iter().map(|clause| term(&clause.pattern, clause.count, clause.piece));
        let mut terms = typed.collect::<Result<Vec<Term>>>()?;
        let whole = || terms.iter().filter(|term| !term.piece);
        let ideal = whole().map(|term| term.weight * term.idf).sum::<f32>();
        let holders = |terms: &[Term]| {
            let mut all: DocumentSet = named.keys().copied().collect();
            terms.iter().filter(|term| !term.piece).for_each(|term| all.add(&term.found.documents));
            scope.among(all)
        };
        let matched = holders(&terms);
        for pattern in corrections {
            terms.push(term(pattern, CORRECTION, false)?);
        }
        let average = |count: u32| (length as f32 / count.max(1) as f32).max(1.0);
        Ok(Self {
            average_passage: average(passages),
            average_document: average(documents),
            reached: if corrections.is_empty() { matched.clone() } else { holders(&terms) },
            rough: first_pass(&terms, scope),
            matched,
            named,
            passages,
            terms,
            ideal,
        })
    }

    /// How many documents hold a word of the query as it was typed.
    pub fn documents(&self) -> u64 {
        self.matched.len() as u64
    }

    pub fn matches(&self, document: DocumentId) -> bool {
        self.reached.contains(document)
    }

    /// About the best `count` matching documents by the first pass, each with those of its passages that are among the
    /// best `count` of all, or of the `chosen` documents.
    pub fn candidates(&self, count: usize, chosen: Option<&DocumentSet>) -> BTreeMap<DocumentId, Vec<PassageId>> {
        let matching =
            Vec::from_iter(self.rough.iter().copied().filter(|(passage, _)| self.matches(passage.document())));
        let by_document = matching.chunk_by(|a, b| a.0.document() == b.0.document());
        let leaders =
            by_document.filter_map(|passages| passages.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1))).collect();
        let documents = best(leaders, count).into_iter().map(|(passage, _)| passage.document());
        // Where the first pass left common words out, documents with only those make up the number.
        let rest = self.reached.iter().take(if documents.len() < count { count } else { 0 });
        let mut candidates: BTreeMap<DocumentId, Vec<PassageId>> =
            documents.chain(self.named.keys().copied()).chain(rest).map(|document| (document, Vec::new())).collect();
        let is_chosen = |(passage, _): &(PassageId, f32)| chosen.is_some_and(|it| it.contains(passage.document()));
        let of_chosen = best(matching.iter().copied().filter(is_chosen).collect(), count);
        for (passage, _) in best(matching, count).into_iter().chain(of_chosen) {
            candidates.entry(passage.document()).or_default().push(passage);
        }
        candidates
    }

    pub fn in_document(&self, id: DocumentId, document: &Document) -> DocumentTerms<'_> {
        let terms = self.terms.iter().map(|term| (term, term.found.in_document(id)));
        let held = |(term, postings): (&Term, &[Posting])| {
            // A word that is all over a document tells which document is meant, and less which of its passages.
            let expected = SMOOTHING_PASSAGES * term.found.list.len() as f32 / self.passages.max(1) as f32;
            let others = (postings.len() - 1) as f32 + expected;
            let local = (1.0 + (document.passages as f32 + SMOOTHING_PASSAGES) / others).ln();
            term.weight * (term.idf + term.idf.min(local)) / 2.0
        };
        let terms = terms.filter(|(_, postings)| !postings.is_empty());
        DocumentTerms {
            words: self,
            terms: terms.map(|(term, postings)| (term, held((term, postings)), postings)).collect(),
        }
    }
}

/// The words of the query that one document holds, each with its weight there.
pub struct DocumentTerms<'a> {
    words: &'a Words,
    terms: Vec<(&'a Term, f32, &'a [Posting])>,
}

impl DocumentTerms<'_> {
    /// Each passage that holds any, with its score at the average length.
    pub fn passages(&self) -> Vec<(PassageId, f32)> {
        let scores = self.terms.iter().flat_map(|(_, weight, postings)| {
            postings
                .iter()
                .map(move |posting| (posting.passage(), weight * Bm25::PASSAGES.saturation(posting.count(), 1.0)))
        });
        summed(scores.collect())
    }

    pub fn passage_score(&self, passage: &PassageStats) -> f32 {
        let length = passage.length as f32 / self.words.average_passage;
        let score = |(_, weight, postings): &(&Term, f32, &[Posting])| {
            let at = postings.binary_search_by_key(&passage.id, |posting| posting.passage()).ok()?;
            Some(weight * Bm25::PASSAGES.saturation(postings[at].count(), length))
        };
        // An empty `sum` would be a negative zero.
        self.terms.iter().filter_map(score).fold(0.0, |sum, score| sum + score)
    }

    /// What share of the query a passage holds, or else the document, by the weights of the words.
    pub fn coverage(&self, passage: Option<PassageId>) -> f32 {
        let holds = |postings: &[Posting]| {
            passage.is_none_or(|passage| postings.binary_search_by_key(&passage, |posting| posting.passage()).is_ok())
        };
        let held = self.terms.iter().filter(|(term, _, postings)| !term.piece && holds(postings));
        (held.map(|(term, ..)| term.weight * term.idf).sum::<f32>() / self.words.ideal.max(f32::EPSILON)).min(1.0)
    }

    pub fn document_score(&self, document: &Document) -> f32 {
        let length = document.length as f32 / self.words.average_document;
        let score = |(term, _, postings): &(&Term, f32, &[Posting])| {
            let count = postings.iter().map(|posting| posting.count()).sum();
            term.weight * term.document_idf * Bm25::DOCUMENTS.saturation(count, length)
        };
        self.terms.iter().map(score).sum()
    }
}
