//! Looks patterns and filters up in one state of the library, reading only what is not remembered.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use kindred_error::{Code, Error, Result};
use kindred_store::{self as store, Anchor, DocumentId, PassageId, Selection, Snapshot, TextId};
use kindred_text::{Language, Pattern, Query, is_stop_word, pair_key};
use tokio_util::sync::CancellationToken;

use crate::cache::{Answer, Cache, KEPT_LOOKUPS, KEPT_POSTINGS};
use crate::document_set::DocumentSet;
use crate::postings::{Lookup, Postings};

/// In passages.
const LARGE_LIBRARY: usize = 200_000;
/// A shorter start of a word that is being typed matches too much of the library to be of use, or quick.
const SHORTEST_PREFIX: usize = 2;
const SHORTEST_PREFIX_IF_LARGE: usize = 4;
/// How many documents tell which words are common, and how many passages of each.
const SAMPLED_DOCUMENTS: usize = 500;
const SAMPLED_PASSAGES: u32 = 4;

pub struct Index<'a> {
    pub library: &'a Snapshot<'a>,
    pub languages: Vec<store::Language>,
    generation: i64,
    pub(crate) cache: &'a Cache,
    cancel: &'a CancellationToken,
}

impl<'a> Index<'a> {
    pub fn new(library: &'a Snapshot<'a>, cache: &'a Cache, cancel: &'a CancellationToken) -> Result<Self> {
        Ok(Self { library, languages: library.languages()?, generation: library.generation()?, cache, cancel })
    }

    /// Fails once the caller has left.
    pub(crate) fn go_on(&self) -> Result<()> {
        if self.cancel.is_cancelled() { Err(Error::new(Code::Cancelled, "The search was cancelled.")) } else { Ok(()) }
    }

    /// Reads a pattern's postings into the cache, for a search that follows.
    pub fn prefetch(&self, pattern: &Pattern) -> Result<()> {
        self.find(pattern).map(drop)
    }

    /// How many documents hold these very words in a row.
    pub fn documents_with(&self, words: &[String]) -> Result<usize> {
        Ok(self.find(&Pattern::Phrase { words: words.to_vec(), prefix: false })?.documents.len())
    }

    /// The passages of one document that hold words of the query, in reading order.
    pub fn matching_passages(&self, query: &Query, document: DocumentId) -> Result<BTreeSet<PassageId>> {
        let mut passages = BTreeSet::new();
        for clause in query.clauses.iter().filter(|clause| !clause.piece) {
            passages.extend(self.find(&clause.pattern)?.in_document(document).iter().map(|posting| posting.passage()));
        }
        Ok(passages)
    }

    pub fn is_large(&self) -> bool {
        self.passages() >= LARGE_LIBRARY
    }

    pub(crate) fn find(&self, pattern: &Pattern) -> Result<Arc<Postings>> {
        self.go_on()?;
        let lookup = self.lookup(pattern);
        let read_from = |first: DocumentId| {
            let stems = self.languages.iter().map(|language| Language::of(&language.code).stem_key(""));
            Postings::read(self.library, &lookup, first, &Vec::from_iter(stems))
        };
        let found = Arc::new(match self.cache.answers.get(&lookup) {
            Some(answer) if answer.generation == self.generation => return Ok(answer.found),
            Some(Answer { found, generation, unsettled }) if generation < self.generation => {
                let unsettled =
                    self.library.first_revised_since(generation)?.map_or(unsettled, |grown| grown.min(unsettled));
                let (all, later) = (self.documents()?, read_from(unsettled)?);
                found.updated(|document| document < unsettled && all.contains(document), later)
            }
            _ => read_from(DocumentId(0))?,
        });
        let unsettled = self.library.first_unsettled()?;
        self.cache.answers.insert(lookup, Answer { found: found.clone(), generation: self.generation, unsettled });
        Ok(found)
    }

    pub(crate) fn documents(&self) -> Result<Arc<DocumentSet>> {
        self.cache.all.get_or(self.generation, || Ok(self.library.document_ids()?.into_iter().collect()))
    }

    pub(crate) fn documents_in(&self, selection: &Selection) -> Result<Arc<DocumentSet>> {
        let key = (self.generation, selection.clone());
        self.cache.selected.get_or(key, || Ok(self.library.documents_in(selection)?.into_iter().collect()))
    }

    /// The texts of these documents, in order and once each.
    pub(crate) fn texts_of(&self, documents: DocumentSet) -> Result<Arc<Vec<TextId>>> {
        self.cache.texts.get_or((self.generation, documents.clone()), || {
            let mut texts = Vec::new();
            for document in documents.iter() {
                texts.extend(self.library.texts_of(document)?);
            }
            texts.sort_unstable();
            texts.dedup();
            Ok(texts)
        })
    }

    /// The words that have the most postings, judged by a sample of passages. The commonest comes last.
    pub fn common_words(&self) -> Result<Vec<Pattern>> {
        let documents = self.library.document_ids()?;
        let (mut holders, mut sampled): (BTreeMap<Lookup, (usize, Pattern)>, usize) = Default::default();
        for &document in documents.iter().step_by(documents.len().div_ceil(SAMPLED_DOCUMENTS).max(1)) {
            for passage in self.library.passages(PassageId::new(document, 0), SAMPLED_PASSAGES)? {
                let patterns = Query::default()
                    .with_words_of([passage.text.as_str()])
                    .clauses
                    .into_iter()
                    .map(|clause| clause.pattern);
                let own: BTreeMap<Lookup, Pattern> = patterns.map(|word| (self.lookup(&word), word)).collect();
                own.into_iter().for_each(|(lookup, word)| holders.entry(lookup).or_insert((0, word)).0 += 1);
                sampled += 1;
            }
        }
        let mut words = Vec::from_iter(holders.into_values());
        words.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
        let (passages, mut postings) = (self.passages(), 0);
        let fits = |(count, _): &(usize, Pattern)| {
            postings += count * passages / sampled;
            postings <= KEPT_POSTINGS * 7 / 8
        };
        let common = words.into_iter().take(KEPT_LOOKUPS / 2).take_while(fits).map(|(_, word)| word);
        Ok(Vec::from_iter(common).into_iter().rev().collect())
    }

    fn passages(&self) -> usize {
        self.languages.iter().map(|language| language.passages as usize).sum()
    }

    fn lookup(&self, pattern: &Pattern) -> Lookup {
        let phrase =
            |words: &[String], anchor: Anchor| Lookup { phrase: Some((words.to_vec(), anchor)), ..Lookup::default() };
        let terms = |terms: BTreeSet<String>| Lookup { terms, ..Lookup::default() };
        let too_common = |word: &String| self.is_large() && word.chars().count() < SHORTEST_PREFIX_IF_LARGE;
        let is_prefix =
            |word: &String| word.chars().count() >= SHORTEST_PREFIX && !too_common(word) && !is_stop_word(word);
        match pattern {
            Pattern::Typed(word) if is_prefix(word) => {
                Lookup { terms: self.forms(word), ..phrase(std::slice::from_ref(word), Anchor::Prefix) }
            }
            Pattern::Word(word) | Pattern::Typed(word) => terms(self.forms(word)),
            Pattern::Pair(first, second) => terms([pair_key(first, second)].into()),
            Pattern::TypedRun(words) if words.last().is_some_and(too_common) => phrase(words, Anchor::Anywhere),
            Pattern::TypedRun(words) | Pattern::Phrase { words, prefix: true } => phrase(words, Anchor::Prefix),
            Pattern::Phrase { words, .. } if words.len() == 1 => terms([words[0].clone()].into()),
            Pattern::Phrase { words, .. } => phrase(words, Anchor::Anywhere),
            Pattern::Quotation(words) => Lookup { straddles: true, ..phrase(words, Anchor::Anywhere) },
            // The `c` of C++ is not C++.
            Pattern::Identifier { key, .. } if key.ends_with(['+', '#']) => {
                Lookup { literal: Some(key.clone()), ..Lookup::default() }
            }
            Pattern::Identifier { words, key } => {
                Lookup { literal: Some(key.clone()), ..phrase(words, Anchor::Anywhere) }
            }
        }
    }

    /// A query has no language of its own, so a word is stemmed in each of the library's. Stop words have no stems.
    fn forms(&self, word: &str) -> BTreeSet<String> {
        match is_stop_word(word) {
            true => [word.to_owned()].into(),
            false => self.languages.iter().map(|language| Language::of(&language.code).stem_key(word)).collect(),
        }
    }
}
