//! Looks patterns and filters up in the library, and remembers the answers until its text changes.
//!
//! In a large library a common word has hundreds of thousands of postings. The same words come up in query after
//! query, and all but the last of them at every key.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use kindred_store::{self as store, DocumentId, Filter, PassageId, Snapshot};

use super::document_set::DocumentSet;
use super::query::Pattern;
use crate::Result;
use crate::text::{Language, is_stop_word, pair_key};

/// A shorter start of a word matches too much of the library to be of use.
const SHORTEST_PREFIX: usize = 2;
/// The most that is remembered: postings, at 8 bytes each, and patterns.
const KEPT_POSTINGS: usize = 16_000_000;
const KEPT_PATTERNS: usize = 1000;

/// A passage, and how often it holds a pattern. In order, they are in the order of their passages.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Posting(u64);

impl Posting {
    fn new(passage: PassageId, count: u32) -> Self {
        Self((passage.0 as u64) << 8 | u64::from(count.min(255)))
    }

    pub fn passage(self) -> PassageId {
        PassageId((self.0 >> 8) as i64)
    }

    pub fn count(self) -> u32 {
        self.0 as u32 & 255
    }
}

/// Where a pattern is found.
pub struct Found {
    pub postings: Vec<Posting>,
    pub documents: DocumentSet,
    /// For an identifier: the documents that have its punctuation too.
    pub literal: Option<DocumentSet>,
}

impl Found {
    pub fn in_document(&self, document: DocumentId) -> &[Posting] {
        let from = &self.postings[self.postings.partition_point(|posting| posting.passage().document() < document)..];
        &from[..from.partition_point(|posting| posting.passage().document() == document)]
    }
}

#[derive(Default)]
pub struct Memory(Mutex<Remembered>);

#[derive(Default)]
struct Remembered {
    generation: i64,
    /// The one used last comes last.
    patterns: Vec<(Pattern, Arc<Found>)>,
    filter: Option<(Filter, DocumentSet)>,
}

/// One state of the library.
pub struct Index<'a> {
    pub library: &'a Snapshot<'a>,
    pub languages: Vec<store::Language>,
    generation: i64,
    memory: &'a Memory,
}

impl<'a> Index<'a> {
    pub fn new(library: &'a Snapshot<'a>, memory: &'a Memory) -> Result<Self> {
        Ok(Self { library, languages: library.languages()?, generation: library.generation()?, memory })
    }

    pub fn find(&self, pattern: &Pattern) -> Result<Arc<Found>> {
        let known = self.remembered(|remembered| {
            let at = remembered.patterns.iter().position(|(known, _)| known == pattern)?;
            remembered.patterns[at..].rotate_left(1);
            Some(remembered.patterns.last()?.1.clone())
        });
        if let Some(found) = known {
            return Ok(found);
        }
        let found = Arc::new(self.look_up(pattern)?);
        self.remembered(|Remembered { patterns, .. }| {
            patterns.push((pattern.clone(), found.clone()));
            while patterns.len() > KEPT_PATTERNS
                || patterns.iter().map(|(_, found)| found.postings.len()).sum::<usize>() > KEPT_POSTINGS
            {
                patterns.remove(0);
            }
            Some(())
        });
        Ok(found)
    }

    pub fn documents_in(&self, filter: &Filter) -> Result<DocumentSet> {
        if let Some((_, documents)) =
            self.remembered(|remembered| remembered.filter.clone().filter(|(known, _)| known == filter))
        {
            return Ok(documents);
        }
        let documents: DocumentSet = self.library.documents_in(filter)?.into_iter().collect();
        self.remembered(|remembered| remembered.filter.replace((filter.clone(), documents.clone())));
        Ok(documents)
    }

    /// A search that still sees an older state of the library goes without.
    fn remembered<T>(&self, visit: impl FnOnce(&mut Remembered) -> Option<T>) -> Option<T> {
        let mut remembered = self.memory.0.lock().unwrap_or_else(PoisonError::into_inner);
        if remembered.generation < self.generation {
            *remembered = Remembered { generation: self.generation, ..Remembered::default() };
        }
        (remembered.generation == self.generation).then(|| visit(&mut remembered))?
    }

    fn look_up(&self, pattern: &Pattern) -> Result<Found> {
        let (mut postings, mut literal) = (Vec::new(), None);
        let (terms, phrase): (BTreeSet<String>, Option<(&[String], bool)>) = match pattern {
            Pattern::Word(word) => (self.forms(word), None),
            Pattern::Typed(word) => {
                let is_prefix = word.chars().count() >= SHORTEST_PREFIX && !is_stop_word(word);
                (self.forms(word), is_prefix.then_some((std::slice::from_ref(word), true)))
            }
            Pattern::Pair(first, second) => ([pair_key(first, second)].into(), None),
            Pattern::Phrase { words, prefix: false } if words.len() == 1 => ([words[0].clone()].into(), None),
            Pattern::Phrase { words, prefix } => (BTreeSet::new(), Some((words, *prefix))),
            Pattern::Identifier { words, key } => {
                self.library.postings(key, |passage, count| postings.push(Posting::new(passage, count)))?;
                literal = Some(postings.iter().map(|posting| posting.passage().document()).collect());
                // The `c` of C++ is not C++.
                (BTreeSet::new(), (!key.ends_with(['+', '#'])).then_some((words, false)))
            }
        };
        for term in terms {
            self.library.postings(&term, |passage, count| postings.push(Posting::new(passage, count)))?;
        }
        if let Some((words, prefix)) = phrase {
            postings
                .extend(self.library.passages_with(words, prefix)?.into_iter().map(|passage| Posting::new(passage, 1)));
        }
        postings.sort();
        postings.dedup_by(|next, kept| {
            let same = next.passage() == kept.passage();
            *kept = if same { *next } else { *kept };
            same
        });
        postings.shrink_to_fit();
        Ok(Found {
            documents: postings.iter().map(|posting| posting.passage().document()).collect(),
            postings,
            literal,
        })
    }

    /// A query has no language of its own, so a word is stemmed in each of the library's. Stop words have no stems.
    fn forms(&self, word: &str) -> BTreeSet<String> {
        match is_stop_word(word) {
            true => [word.to_owned()].into(),
            false => self.languages.iter().map(|language| Language::of(&language.code).stem_key(word)).collect(),
        }
    }
}
