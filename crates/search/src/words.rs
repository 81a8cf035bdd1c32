//! Ranks by words: BM25 over FTS5's postings, for a passage and for its whole document.
//!
//! FTS5's own `bm25` knows only rows, and looks up the length of every one that matches. Here a first pass needs the
//! postings of the rarer words alone, and lengths are read for the best documents only.

use std::collections::HashMap;
use std::sync::Arc;

use kindred_error::Result;
use kindred_store::{Brief, Document, DocumentId, PassageId};
use kindred_text::{Pattern, Query};
use kindred_types::Mode;

use crate::document_set::DocumentSet;
use crate::index::Index;
use crate::names::by_name;
use crate::postings::{Posting, Postings};
use crate::scope::Scope;

/// BM25's usual constants: how fast repeats of a word stop counting, and how much length is held against a text.
const K1: f32 = 1.2;
const B: f32 = 0.75;
/// Once the first pass has this many postings to choose from, it takes no word that would bring it past the second
/// number. Such a word still counts in the scores of the documents that are chosen.
const ENOUGH_POSTINGS: usize = 2000;
const FIRST_PASS_POSTINGS: usize = 200_000;
/// How many passages of a document the first pass hands on.
const PASSAGES_A_DOCUMENT: usize = 5;
/// A query of at most this many clauses is looking for its very words, not for a topic.
const SHORT_QUERY: usize = 3;
/// Its bonus for all of its words. With the best score by words, that beats the best by meaning alone.
const HAS_ALL: f32 = 0.3;

struct Term {
    found: Arc<Postings>,
    /// Its inverse document frequency among passages and among documents, times its count in the query.
    passage_weight: f32,
    document_weight: f32,
    piece: bool,
}

pub struct Words {
    terms: Vec<Term>,
    average_passage: f32,
    average_document: f32,
    matched: DocumentSet,
    /// The documents whose file's name holds the query, with how surely the name is what the user means.
    named: HashMap<DocumentId, f32>,
    /// The passages of the first pass, in order, with their scores at the average length.
    rough: Vec<(PassageId, f32)>,
}

fn idf(holders: usize, all: u32) -> f32 {
    (1.0 + ((all as f32 - holders as f32).max(0.0) + 0.5) / (holders as f32 + 0.5)).ln()
}

/// What `count` occurrences are worth in a text of `length` times the average.
fn saturation(count: u32, length: f32) -> f32 {
    count as f32 * (K1 + 1.0) / (count as f32 + K1 * (1.0 - B + B * length))
}

fn first_pass(terms: &[Term], scope: &Scope) -> Vec<(PassageId, f32)> {
    let (mut rarest_first, mut rough, mut matching) = (Vec::from_iter(terms), Vec::new(), 0);
    rarest_first.sort_by_key(|term| term.found.list.len());
    for Term { found, passage_weight, piece, .. } in rarest_first {
        if matching >= ENOUGH_POSTINGS && rough.len() + found.list.len() > FIRST_PASS_POSTINGS {
            break;
        }
        for posting in found.list.iter().filter(|posting| scope.allows(posting.document())) {
            let literal = found.literal.as_ref().is_some_and(|documents| documents.contains(posting.document()));
            rough.push((posting.passage(), passage_weight * (saturation(posting.count(), 1.0) + f32::from(literal))));
            matching += usize::from(!piece);
        }
    }
    summed(rough)
}

/// Each passage once and in order, with the sum of its scores.
fn summed(mut scores: Vec<(PassageId, f32)>) -> Vec<(PassageId, f32)> {
    scores.sort_by_key(|&(passage, _)| passage);
    scores.dedup_by(|next, kept| {
        let same = next.0 == kept.0;
        kept.1 += if same { next.1 } else { 0.0 };
        same
    });
    scores
}

impl Words {
    pub fn new(index: &Index, query: &Query, scope: &Scope, mode: Mode) -> Result<Self> {
        let sums = |sum: (u32, u32, i64), it: &kindred_store::Language| {
            (sum.0 + it.documents, sum.1 + it.passages, sum.2 + it.length)
        };
        let (documents, passages, length) = index.languages.iter().fold((0, 0, 0), sums);
        let mut named = by_name(index.library, query, mode)?;
        named.retain(|&document, _| scope.allows(document));
        let (mut terms, mut matched): (Vec<Term>, DocumentSet) = (Vec::new(), named.keys().copied().collect());
        for clause in &query.clauses {
            let found = index.find(&clause.pattern)?;
            if !clause.piece {
                matched.add(&found.documents);
            }
            let passage_weight = clause.count * idf(found.list.len(), passages);
            let document_weight = clause.count * idf(found.documents.len(), documents);
            terms.push(Term { found, passage_weight, document_weight, piece: clause.piece });
        }
        let average = |count: u32| (length as f32 / count.max(1) as f32).max(1.0);
        Ok(Self {
            average_passage: average(passages),
            average_document: average(documents),
            matched: scope.among(matched),
            named,
            rough: first_pass(&terms, scope),
            terms,
        })
    }

    /// How many documents match.
    pub fn documents(&self) -> u64 {
        self.matched.len() as u64
    }

    pub fn matches(&self, document: DocumentId) -> bool {
        self.matched.contains(document)
    }

    /// The words of the query that are nowhere in the library.
    pub fn unknown<'a>(&self, query: &'a Query) -> Vec<&'a str> {
        let absent = query
            .clauses
            .iter()
            .zip(&self.terms)
            .filter(|(_, term)| term.found.list.is_empty() && !term.piece && self.named.is_empty());
        absent
            .filter_map(|(clause, _)| {
                if let Pattern::Word(word) | Pattern::Typed(word) = &clause.pattern {
                    Some(word.as_str())
                } else {
                    None
                }
            })
            .collect()
    }

    /// About the best `count` matching documents, by the first pass.
    pub fn candidates(&self, count: usize) -> Vec<DocumentId> {
        let best = |passages: &[(PassageId, f32)]| {
            (passages.iter().map(|&(_, score)| score).fold(0.0, f32::max), passages[0].0.document())
        };
        let mut documents: Vec<(f32, DocumentId)> = self
            .rough
            .chunk_by(|a, b| a.0.document() == b.0.document())
            .map(best)
            .filter(|&(_, document)| self.matches(document))
            .collect();
        if documents.len() > count {
            documents.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            documents.truncate(count);
        }
        // Where the first pass left common words out, documents with only those make up the number.
        let rest = self.matched.iter().take(if documents.len() < count { count } else { 0 });
        documents.into_iter().map(|(_, document)| document).chain(self.named.keys().copied()).chain(rest).collect()
    }

    pub fn in_document(&self, document: DocumentId) -> Held<'_> {
        let postings = self.terms.iter().map(|term| (term, term.found.in_document(document)));
        Held { words: self, postings: postings.filter(|(_, postings)| !postings.is_empty()).collect() }
    }

    /// How surely a document has the exact thing that a short query names, from 0 to 1 and more: its identifiers with
    /// their punctuation, all of its words, or its file's name.
    pub fn exactness(&self, document: DocumentId) -> f32 {
        let whole: Vec<&Postings> = self.terms.iter().filter(|term| !term.piece).map(|term| &*term.found).collect();
        let name = self.named.get(&document).copied().unwrap_or(0.0);
        if whole.len() > SHORT_QUERY {
            return name;
        }
        let identifier = |found: &&Postings| match &found.literal {
            Some(literal) if literal.contains(document) => 1.0,
            Some(_) if found.documents.contains(document) => 0.6,
            _ => 0.0,
        };
        let has_all = !whole.is_empty() && whole.iter().all(|found| found.documents.contains(document));
        name + whole.iter().map(identifier).sum::<f32>() + HAS_ALL * f32::from(has_all)
    }
}

/// The words of the query that one document holds.
pub struct Held<'a> {
    words: &'a Words,
    postings: Vec<(&'a Term, &'a [Posting])>,
}

impl Held<'_> {
    /// Its best passages, at the average length.
    pub fn passages(&self) -> Vec<PassageId> {
        let scores = self.postings.iter().flat_map(|(term, postings)| {
            postings.iter().map(|posting| (posting.passage(), term.passage_weight * saturation(posting.count(), 1.0)))
        });
        let mut passages = summed(scores.collect());
        passages.sort_by(|a, b| b.1.total_cmp(&a.1));
        // One that is far behind the best can neither lift the document nor be shown.
        let least = passages.first().map_or(0.0, |(_, best)| best / 2.0);
        let best = passages.into_iter().take_while(|(_, score)| *score >= least).take(PASSAGES_A_DOCUMENT);
        best.map(|(passage, _)| passage).collect()
    }

    pub fn passage_score(&self, passage: &Brief) -> f32 {
        let score = |(term, postings): &(&Term, &[Posting])| {
            let at = postings.binary_search_by_key(&passage.id, |posting| posting.passage()).ok()?;
            Some(
                term.passage_weight
                    * saturation(postings[at].count(), passage.length as f32 / self.words.average_passage),
            )
        };
        self.postings.iter().filter_map(score).sum()
    }

    pub fn document_score(&self, document: &Document) -> f32 {
        let score = |(term, postings): &(&Term, &[Posting])| {
            let count = postings.iter().map(|posting| posting.count()).sum();
            term.document_weight * saturation(count, document.length as f32 / self.words.average_document)
        };
        self.postings.iter().map(score).sum()
    }
}
