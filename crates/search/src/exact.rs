//! What a query asks for to the letter: its phrases and identifiers, and all the words of a short one.

use std::sync::Arc;

use kindred_text::{Demand, Pattern, Query};
use kindred_types::{DocumentId, PassageId, Result};

use crate::index::Index;
use crate::naming::Naming;
use crate::postings::{Posting, Postings};
use crate::ranking::Tier;

/// A query of at most this many clauses is looking for its very words, not for a topic.
const MOST_LITERAL_CLAUSES: usize = 3;
/// In a longer query, an identifier that a document has in more passages than this is its topic, and no place in it.
const RARE_IN_A_DOCUMENT: usize = 3;
/// A quotation with more postings than this has whole ones enough to show, and is not looked up again for them.
const FEW_POSTINGS: usize = 10_000;

pub struct Exact {
    /// All clauses of a short query, and none of a longer one.
    short: Vec<Arc<Postings>>,
    /// What the first passage of a hit must hold, each with the most passages in which a document may have it for that.
    pinned: Vec<(Arc<Postings>, usize)>,
    /// The query is nothing but phrases and identifiers.
    pub is_lookup: bool,
    is_one_word: bool,
}

fn holds(postings: &[Posting], passage: PassageId) -> bool {
    postings.binary_search_by_key(&passage, |posting| posting.passage()).is_ok()
}

fn is_word(pattern: &Pattern) -> bool {
    matches!(pattern, Pattern::Word(_) | Pattern::Typed(_) | Pattern::Pair(..))
}

/// The phrases that a document is asked to have, and not to lack.
fn demanded<'a>(demands: &'a [Demand], patterns: &mut Vec<&'a Pattern>) {
    for demand in demands {
        match demand {
            Demand::Holds(pattern) if !is_word(pattern) => patterns.push(pattern),
            Demand::All(inner) | Demand::Any(inner) => demanded(inner, patterns),
            _ => {}
        }
    }
}

impl Exact {
    /// Words that only choose a document need not stand in its passage.
    pub fn new(index: &Index, query: &Query, naming: Option<&Naming>) -> Result<Self> {
        let mut whole =
            Vec::from_iter(query.clauses.iter().filter(|clause| !clause.piece).map(|clause| &clause.pattern));
        let is_short = whole.len() <= MOST_LITERAL_CLAUSES;
        whole.retain(|pattern| !naming.is_some_and(|naming| naming.covers(pattern)));
        let mut phrases = Vec::new();
        let mut pinned = Vec::new();
        demanded(&query.demands, &mut phrases);
        for &pattern in &phrases {
            let found = index.find(pattern)?;
            // A passage with all of a quotation goes before the two that share one.
            if let Pattern::Quotation(words) = pattern
                && found.list.len() <= FEW_POSTINGS
            {
                pinned.push((index.find(&Pattern::Phrase { words: words.clone(), prefix: false })?, usize::MAX));
            }
            pinned.push((found, usize::MAX));
        }
        for &pattern in &whole {
            match pattern {
                Pattern::Identifier { .. } if is_short => pinned.push((index.find(pattern)?, usize::MAX)),
                // A plain number in a question is a year or an amount, which the answer need not repeat.
                Pattern::Identifier { key, .. } if key[1..].parse::<f64>().is_err() => {
                    pinned.push((index.find(pattern)?, RARE_IN_A_DOCUMENT));
                }
                _ => {}
            }
        }
        let is_literal = |pattern: &&Pattern| {
            phrases.contains(pattern) || matches!(pattern, Pattern::Identifier { .. } | Pattern::TypedRun(_))
        };
        let short =
            if is_short { whole.iter().map(|pattern| index.find(pattern)).collect::<Result<_>>()? } else { Vec::new() };
        Ok(Self {
            short,
            pinned,
            is_one_word: whole.len() == 1 && !query.text.contains(' '),
            is_lookup: is_short && !whole.is_empty() && whole.iter().all(is_literal),
        })
    }

    pub fn in_document(&self, document: DocumentId) -> InDocument<'_> {
        let is_literal = |found: &Postings| found.literal.as_ref().map(|literal| literal.contains(document));
        let pinned = self.pinned.iter().map(|(found, most)| (found.in_document(document), *most));
        InDocument {
            is_one_word: self.is_one_word,
            short: self.short.iter().map(|found| (found.in_document(document), is_literal(found))).collect(),
            pinned: pinned
                .filter(|(postings, most)| (1..=*most).contains(&postings.len()))
                .map(|(postings, _)| postings)
                .collect(),
        }
    }
}

pub struct InDocument<'a> {
    /// An identifier comes with whether the document has it with its punctuation.
    short: Vec<(&'a [Posting], Option<bool>)>,
    pinned: Vec<&'a [Posting]>,
    is_one_word: bool,
}

impl InDocument<'_> {
    /// How many of the query's phrases and identifiers a passage holds.
    pub fn pins(&self, passage: PassageId) -> u32 {
        self.pinned.iter().filter(|postings| holds(postings, passage)).count() as u32
    }

    /// Whether a passage holds every word of a short query. With `as_a_whole`, they may be anywhere in its document.
    pub fn has_all(&self, passage: PassageId, as_a_whole: bool) -> bool {
        !self.short.is_empty() && self.held(passage, as_a_whole).count() == self.short.len()
    }

    pub fn tier(&self, passage: PassageId, as_a_whole: bool) -> Tier {
        let identifiers = || self.held(passage, as_a_whole).flatten();
        Tier {
            has_only_word: self.is_one_word && self.has_all(passage, as_a_whole),
            identifiers: identifiers().count() as u32,
            literal_identifiers: identifiers().filter(|&is_literal| is_literal).count() as u32,
            ..Tier::default()
        }
    }

    fn held(&self, passage: PassageId, as_a_whole: bool) -> impl Iterator<Item = Option<bool>> {
        let has = move |postings: &[Posting]| if as_a_whole { !postings.is_empty() } else { holds(postings, passage) };
        self.short.iter().filter(move |(postings, _)| has(postings)).map(|&(_, is_literal)| is_literal)
    }
}
