//! Ranks by words: BM25 over FTS5's postings, for a passage and for its whole document.
//!
//! FTS5's own `bm25` knows only rows, and looks up the length of every one that matches. Here a first pass needs the
//! postings of the rarer words alone, and lengths are read for the best documents only.

use std::collections::HashMap;
use std::sync::Arc;

use kindred_store::{Brief, Document, DocumentId, PassageId, Snapshot};

use super::document_set::DocumentSet;
use super::index::{Found, Index};
use super::query::{Pattern, Query};
use super::scope::Scope;
use crate::Result;
use crate::text::tokens;
use crate::types::Mode;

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
/// A word that more files than this have in their names tells nothing about any of them.
const MAX_NAMED: usize = 50;

struct Term {
    found: Arc<Found>,
    /// Its rarity among passages and among documents, times its count in the query.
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

fn rarity(holders: usize, all: u32) -> f32 {
    (1.0 + ((all as f32 - holders as f32).max(0.0) + 0.5) / (holders as f32 + 0.5)).ln()
}

/// What `count` occurrences are worth in a text of `length` times the average.
fn saturation(count: u32, length: f32) -> f32 {
    count as f32 * (K1 + 1.0) / (count as f32 + K1 * (1.0 - B + B * length))
}

fn first_pass(terms: &[Term], scope: &Scope) -> Vec<(PassageId, f32)> {
    let (mut by_rarity, mut rough, mut matching) = (Vec::from_iter(terms), Vec::new(), 0);
    by_rarity.sort_by_key(|term| term.found.postings.len());
    for Term { found, passage_weight, piece, .. } in by_rarity {
        if matching >= ENOUGH_POSTINGS && rough.len() + found.postings.len() > FIRST_PASS_POSTINGS {
            break;
        }
        for posting in found.postings.iter().filter(|posting| scope.allows(posting.passage().document())) {
            let literal =
                found.literal.as_ref().is_some_and(|documents| documents.contains(posting.passage().document()));
            rough.push((posting.passage(), passage_weight * (saturation(posting.count(), 1.0) + f32::from(literal))));
            matching += usize::from(!piece);
        }
    }
    rough.sort_by_key(|&(passage, _)| passage);
    rough.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|(_, score)| score).sum())).collect()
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
            let passage_weight = clause.count * rarity(found.postings.len(), passages);
            let document_weight = clause.count * rarity(found.documents.len(), documents);
            terms.push(Term { found, passage_weight, document_weight, piece: clause.piece });
        }
        let average = |count: u32| (length as f32 / count.max(1) as f32).max(1.0);
        Ok(Self {
            average_passage: average(passages),
            average_document: average(documents),
            matched: matched.iter().filter(|&document| scope.allows(document)).collect(),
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
            .filter(|(_, term)| term.found.postings.is_empty() && !term.piece && self.named.is_empty());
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

    /// A document's best passages, at the average length.
    pub fn passages(&self, document: DocumentId) -> Vec<PassageId> {
        let mut scores: HashMap<PassageId, f32> = HashMap::new();
        for term in &self.terms {
            for posting in term.found.in_document(document) {
                *scores.entry(posting.passage()).or_default() += term.passage_weight * saturation(posting.count(), 1.0);
            }
        }
        let mut passages = Vec::from_iter(scores);
        passages.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        // One that is far behind the best can neither lift the document nor be shown.
        let least = passages.first().map_or(0.0, |(_, best)| best / 2.0);
        passages
            .into_iter()
            .take_while(|(_, score)| *score >= least)
            .take(PASSAGES_A_DOCUMENT)
            .map(|(passage, _)| passage)
            .collect()
    }

    pub fn passage_score(&self, passage: &Brief) -> f32 {
        let count = |found: &Found| {
            found
                .postings
                .binary_search_by_key(&passage.id, |posting| posting.passage())
                .map_or(0, |at| found.postings[at].count())
        };
        self.terms
            .iter()
            .map(|term| {
                term.passage_weight * saturation(count(&term.found), passage.length as f32 / self.average_passage)
            })
            .sum()
    }

    pub fn document_score(&self, id: DocumentId, document: &Document) -> f32 {
        let count = |found: &Found| found.in_document(id).iter().map(|posting| posting.count()).sum();
        self.terms
            .iter()
            .map(|term| {
                term.document_weight * saturation(count(&term.found), document.length as f32 / self.average_document)
            })
            .sum()
    }

    /// How surely a document has the exact thing that a short query names, from 0 to 1 and more: its identifiers with
    /// their punctuation, all of its words, or its file's name.
    pub fn exactness(&self, document: DocumentId) -> f32 {
        let whole: Vec<&Found> = self.terms.iter().filter(|term| !term.piece).map(|term| &*term.found).collect();
        let name = self.named.get(&document).copied().unwrap_or(0.0);
        if whole.len() > SHORT_QUERY {
            return name;
        }
        let identifier = |found: &&Found| match &found.literal {
            Some(literal) if literal.contains(document) => 1.0,
            Some(_) if found.documents.contains(document) => 0.6,
            _ => 0.0,
        };
        let has_all = !whole.is_empty() && whole.iter().all(|found| found.documents.contains(document));
        name + whole.iter().map(identifier).sum::<f32>() + 0.25 * f32::from(has_all)
    }
}

fn by_name(library: &Snapshot, query: &Query, mode: Mode) -> Result<HashMap<DocumentId, f32>> {
    let words: Vec<String> = tokens(&query.text).into_iter().map(|token| token.word).collect();
    let has_extension = query.text.rsplit_once('.').is_some_and(|(_, end)| {
        (1..=5).contains(&end.len()) && end.starts_with(|letter: char| letter.is_ascii_alphabetic())
    });
    let sureness = match words.len() {
        0 | 33.. => return Ok(HashMap::new()),
        2.. if has_extension => 2.0,
        // Search by words returns only what holds them, unless the user plainly names a file.
        _ if mode == Mode::Words => return Ok(HashMap::new()),
        1 => 0.3,
        _ => 1.0,
    };
    let typed = query.clauses.iter().any(|clause| matches!(&clause.pattern, Pattern::Typed(word) if word.len() > 2));
    let documents = library.documents_named(&words, typed)?;
    Ok(documents.iter().filter(|_| documents.len() <= MAX_NAMED).map(|&document| (document, sureness)).collect())
}
