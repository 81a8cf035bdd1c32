//! Ranks by words: BM25 over FTS5's postings, for a passage and for its whole document.
//!
//! FTS5's own `bm25` knows only rows, and looks up the length of every one that matches. Here a first pass needs the
//! postings alone, and lengths are read for the best documents only.

use std::collections::{BTreeSet, HashMap};

use kindred_store::{self as store, Brief, Document, DocumentId, PassageId, Snapshot};

use super::document_set::DocumentSet;
use super::query::{Pattern, Query};
use super::scope::Scope;
use crate::Result;
use crate::text::{Language, is_stop_word, pair_key, tokens};
use crate::types::Mode;

/// BM25's usual constants: how fast repeats of a word stop counting, and how much length is held against a text.
const K1: f32 = 1.2;
const B: f32 = 0.75;
/// A shorter start of a word matches too much of the library to be of use.
const SHORTEST_PREFIX: usize = 2;
/// How many passages of a document the first pass hands on.
const PASSAGES_A_DOCUMENT: usize = 5;
/// A query of at most this many clauses is looking for its very words, not for a topic.
const SHORT_QUERY: usize = 3;
/// A word that more files than this have in their names tells nothing about any of them.
const MAX_NAMED: usize = 50;

/// Passages in order, each with how often it holds a pattern.
type Postings = Vec<(PassageId, u32)>;

struct Term {
    postings: Postings,
    /// Its rarity among passages and among documents, times its count in the query.
    passage_weight: f32,
    document_weight: f32,
    piece: bool,
    /// For an identifier: the passages that have its punctuation too.
    literal: Option<Postings>,
}

pub struct Words {
    terms: Vec<Term>,
    average_passage: f32,
    average_document: f32,
    matched: DocumentSet,
    /// The documents whose file's name holds the query, with how surely the name is what the user means.
    named: HashMap<DocumentId, f32>,
    /// Every passage in scope that holds a term, in order, with its score at the average length.
    rough: Vec<(PassageId, f32)>,
}

fn merged(mut postings: Postings) -> Postings {
    postings.sort_by_key(|&(passage, _)| passage);
    postings
        .chunk_by(|a, b| a.0 == b.0)
        .map(|same| (same[0].0, same.iter().map(|&(_, count)| count).max().unwrap_or(1)))
        .collect()
}

/// The passages that hold a pattern.
pub fn postings(library: &Snapshot, languages: &[store::Language], pattern: &Pattern) -> Result<Postings> {
    let in_a_row = |words: &[String], prefix: bool| -> Result<Postings> {
        Ok(library.passages_with(words, prefix)?.into_iter().map(|passage| (passage, 1)).collect())
    };
    // A query has no language of its own, so it is stemmed in each of the library's.
    let any_form = |word: &str| -> Result<Postings> {
        let stems: BTreeSet<String> =
            languages.iter().map(|language| Language::of(&language.code).stem_key(word)).collect();
        let keys = if is_stop_word(word) { BTreeSet::from([word.to_owned()]) } else { stems };
        Ok(keys.iter().map(|key| library.postings(key)).collect::<store::Result<Vec<Postings>>>()?.concat())
    };
    Ok(match pattern {
        Pattern::Typed(word) if word.chars().count() >= SHORTEST_PREFIX && !is_stop_word(word) => {
            merged([any_form(word)?, in_a_row(std::slice::from_ref(word), true)?].concat())
        }
        Pattern::Word(word) | Pattern::Typed(word) => merged(any_form(word)?),
        Pattern::Pair(first, second) => library.postings(&pair_key(first, second))?,
        Pattern::Phrase { words, prefix: false } if words.len() == 1 => library.postings(&words[0])?,
        Pattern::Phrase { words, prefix } => in_a_row(words, *prefix)?,
        // The `c` of C++ is not C++.
        Pattern::Identifier { key, .. } if key.ends_with(['+', '#']) => library.postings(key)?,
        Pattern::Identifier { words, key } if words.len() == 1 => {
            merged([library.postings(key)?, library.postings(&words[0])?].concat())
        }
        Pattern::Identifier { words, key } => merged([library.postings(key)?, in_a_row(words, false)?].concat()),
    })
}

/// The passages of one document that hold words of the query, in reading order.
pub fn matching_passages(library: &Snapshot, query: &Query, document: DocumentId) -> Result<BTreeSet<PassageId>> {
    let (languages, mut passages) = (library.languages()?, BTreeSet::new());
    for clause in query.clauses.iter().filter(|clause| !clause.piece) {
        passages.extend(
            of_document(&postings(library, &languages, &clause.pattern)?, document).iter().map(|&(passage, _)| passage),
        );
    }
    Ok(passages)
}

fn of_document<T>(postings: &[(PassageId, T)], document: DocumentId) -> &[(PassageId, T)] {
    let from = &postings[postings.partition_point(|(passage, _)| passage.document() < document)..];
    &from[..from.partition_point(|(passage, _)| passage.document() == document)]
}

fn rarity(holders: usize, all: u32) -> f32 {
    (1.0 + ((all as f32 - holders as f32).max(0.0) + 0.5) / (holders as f32 + 0.5)).ln()
}

/// What `count` occurrences are worth in a text of `length` times the average.
fn saturation(count: u32, length: f32) -> f32 {
    count as f32 * (K1 + 1.0) / (count as f32 + K1 * (1.0 - B + B * length))
}

impl Words {
    pub fn new(
        library: &Snapshot,
        languages: &[store::Language],
        query: &Query,
        scope: &Scope,
        mode: Mode,
    ) -> Result<Self> {
        let (documents, passages, length) = languages.iter().fold((0, 0, 0), |sum, language| {
            (sum.0 + language.documents, sum.1 + language.passages, sum.2 + language.length)
        });
        let (mut terms, mut rough, mut matched) = (Vec::new(), Vec::new(), DocumentSet::default());
        for clause in &query.clauses {
            let postings = postings(library, languages, &clause.pattern)?;
            let holders = postings.chunk_by(|a, b| a.0.document() == b.0.document()).count();
            let literal =
                if let Pattern::Identifier { key, .. } = &clause.pattern { Some(library.postings(key)?) } else { None };
            let (passage_weight, document_weight) =
                (clause.count * rarity(postings.len(), passages), clause.count * rarity(holders, documents));
            let allowed = || postings.iter().filter(|(passage, _)| scope.allows(passage.document()));
            rough.extend(allowed().map(|&(passage, count)| (passage, passage_weight * saturation(count, 1.0))));
            rough.extend(
                literal
                    .iter()
                    .flatten()
                    .filter(|(passage, _)| scope.allows(passage.document()))
                    .map(|&(passage, _)| (passage, passage_weight)),
            );
            matched.extend(allowed().filter(|_| !clause.piece).map(|(passage, _)| passage.document()));
            terms.push(Term { postings, passage_weight, document_weight, piece: clause.piece, literal });
        }
        rough.sort_by_key(|&(passage, _)| passage);
        let rough = rough
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, same.iter().map(|(_, score)| score).sum()))
            .collect();

        let mut named = by_name(library, query, mode)?;
        named.retain(|&document, _| scope.allows(document));
        matched.extend(named.keys().copied());
        let average = |count: u32| (length as f32 / count.max(1) as f32).max(1.0);
        Ok(Self {
            terms,
            average_passage: average(passages),
            average_document: average(documents),
            matched,
            named,
            rough,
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
            .filter(|(clause, term)| term.postings.is_empty() && !clause.piece && self.named.is_empty());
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
        documents.into_iter().map(|(_, document)| document).chain(self.named.keys().copied()).collect()
    }

    /// A document's best passages, by the first pass.
    pub fn passages(&self, document: DocumentId) -> Vec<PassageId> {
        let mut passages = of_document(&self.rough, document).to_vec();
        passages.sort_by(|a, b| b.1.total_cmp(&a.1));
        passages.into_iter().take(PASSAGES_A_DOCUMENT).map(|(passage, _)| passage).collect()
    }

    pub fn passage_score(&self, passage: &Brief) -> f32 {
        let count = |postings: &Postings| {
            postings.binary_search_by_key(&passage.id, |&(id, _)| id).map_or(0, |at| postings[at].1)
        };
        self.terms
            .iter()
            .map(|term| {
                term.passage_weight * saturation(count(&term.postings), passage.length as f32 / self.average_passage)
            })
            .sum()
    }

    pub fn document_score(&self, id: DocumentId, document: &Document) -> f32 {
        let count = |postings: &Postings| of_document(postings, id).iter().map(|&(_, count)| count).sum();
        self.terms
            .iter()
            .map(|term| {
                term.document_weight * saturation(count(&term.postings), document.length as f32 / self.average_document)
            })
            .sum()
    }

    /// How surely a document has the exact thing that a short query names, from 0 to 1 and more: its identifiers with
    /// their punctuation, all of its words, or its file's name.
    pub fn exactness(&self, document: DocumentId) -> f32 {
        let holds = |postings: &Postings| !of_document(postings, document).is_empty();
        let whole: Vec<&Term> = self.terms.iter().filter(|term| !term.piece).collect();
        let name = self.named.get(&document).copied().unwrap_or(0.0);
        if whole.len() > SHORT_QUERY {
            return name;
        }
        let identifier = |term: &&Term| {
            term.literal
                .as_ref()
                .map_or(0.0, |literal| if holds(literal) { 1.0 } else { 0.6 * f32::from(holds(&term.postings)) })
        };
        let has_all = !whole.is_empty() && whole.iter().all(|term| holds(&term.postings));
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
    let typed = query
        .clauses
        .iter()
        .any(|clause| matches!(&clause.pattern, Pattern::Typed(word) if word.len() > SHORTEST_PREFIX));
    let documents = library.documents_named(&words, typed)?;
    Ok(documents.iter().filter(|_| documents.len() <= MAX_NAMED).map(|&document| (document, sureness)).collect())
}
