//! Looks patterns and filters up in the library, and remembers the answers until its text changes.
//!
//! In a large library a common word has hundreds of thousands of postings. The same words come up in query after
//! query, and all but the last of them at every key.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use kindred_store::{self as store, DocumentId, Filter, PassageId, Snapshot};

use super::document_set::DocumentSet;
use super::query::Pattern;
use crate::Result;
use crate::text::{Language, is_stop_word, pair_key, tokens};

/// A shorter start of a word matches too much of the library to be of use.
const SHORTEST_PREFIX: usize = 2;
/// The most that is remembered: postings, at 8 bytes each, and patterns.
const KEPT_POSTINGS: usize = 16_000_000;
const KEPT_PATTERNS: usize = 1500;
/// How many documents tell which words are common, and how many passages of each.
const SAMPLED_DOCUMENTS: usize = 500;
const SAMPLED_PASSAGES: u32 = 4;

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
        &from[..from.iter().take_while(|posting| posting.passage().document() == document).count()]
    }
}

/// What a pattern asks of the word index. All forms of a word ask the same.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Lookup {
    terms: BTreeSet<String>,
    /// Words in a row, and whether the last is a prefix.
    phrase: Option<(Vec<String>, bool)>,
    literal: Option<String>,
}

#[derive(Default)]
pub struct Memory(Mutex<Remembered>);

#[derive(Default)]
struct Remembered {
    generation: i64,
    /// The one used last comes last.
    patterns: Vec<(Lookup, Arc<Found>)>,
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
        let lookup = self.lookup(pattern);
        let known = self.remembered(|remembered| {
            let at = remembered.patterns.iter().position(|(known, _)| *known == lookup)?;
            remembered.patterns[at..].rotate_left(1);
            Some(remembered.patterns.last()?.1.clone())
        });
        if let Some(found) = known {
            return Ok(found);
        }
        let found = Arc::new(self.read(&lookup)?);
        self.remembered(|Remembered { patterns, .. }| {
            patterns.push((lookup, found.clone()));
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

    /// The words that have the most postings, judged by a sample of passages. The commonest comes last.
    pub fn common_words(&self) -> Result<Vec<Pattern>> {
        let documents = self.library.document_ids()?;
        let (mut holders, mut sampled): (BTreeMap<Lookup, (usize, Pattern)>, usize) = Default::default();
        for &document in documents.iter().step_by(documents.len().div_ceil(SAMPLED_DOCUMENTS).max(1)) {
            for passage in self.library.passages(PassageId::new(document, 0), SAMPLED_PASSAGES)? {
                let words =
                    tokens(&passage.text).into_iter().filter(|token| !token.unspaced && !is_stop_word(&token.word));
                let own: BTreeMap<Lookup, Pattern> =
                    words.map(|token| Pattern::Word(token.word)).map(|word| (self.lookup(&word), word)).collect();
                own.into_iter().for_each(|(lookup, word)| holders.entry(lookup).or_insert((0, word)).0 += 1);
                sampled += 1;
            }
        }
        let mut words = Vec::from_iter(holders.into_values());
        words.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
        let (passages, mut postings) =
            (self.languages.iter().map(|language| language.passages as usize).sum::<usize>(), 0);
        let fits = |(count, _): &(usize, Pattern)| {
            postings += count * passages / sampled;
            postings <= KEPT_POSTINGS * 7 / 8
        };
        let common = words.into_iter().take(KEPT_PATTERNS / 2).take_while(fits).map(|(_, word)| word);
        Ok(Vec::from_iter(common).into_iter().rev().collect())
    }

    fn lookup(&self, pattern: &Pattern) -> Lookup {
        let (terms, phrase, literal) = match pattern {
            Pattern::Word(word) => (self.forms(word), None, None),
            Pattern::Typed(word) => {
                let is_prefix = word.chars().count() >= SHORTEST_PREFIX && !is_stop_word(word);
                (self.forms(word), is_prefix.then(|| (vec![word.clone()], true)), None)
            }
            Pattern::Pair(first, second) => ([pair_key(first, second)].into(), None, None),
            Pattern::Phrase { words, prefix: false } if words.len() == 1 => ([words[0].clone()].into(), None, None),
            Pattern::Phrase { words, prefix } => (BTreeSet::new(), Some((words.clone(), *prefix)), None),
            // The `c` of C++ is not C++.
            Pattern::Identifier { words, key } => {
                (BTreeSet::new(), (!key.ends_with(['+', '#'])).then(|| (words.clone(), false)), Some(key.clone()))
            }
        };
        Lookup { terms, phrase, literal }
    }

    fn read(&self, lookup: &Lookup) -> Result<Found> {
        let (mut postings, mut literal) = (Vec::new(), None);
        if let Some(key) = &lookup.literal {
            self.library.postings(key, |passage, count| postings.push(Posting::new(passage, count)))?;
            literal = Some(postings.iter().map(|posting| posting.passage().document()).collect());
        }
        for term in &lookup.terms {
            self.library.postings(term, |passage, count| postings.push(Posting::new(passage, count)))?;
        }
        if let Some((words, prefix)) = &lookup.phrase {
            postings.extend(
                self.library.passages_with(words, *prefix)?.into_iter().map(|passage| Posting::new(passage, 1)),
            );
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
