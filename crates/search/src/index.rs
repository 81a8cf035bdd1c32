//! Looks patterns and filters up in one state of the library, reading only what is not remembered.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use kindred_store as store;
use kindred_store::{Anchor, Selection, Snapshot};
use kindred_text::{
    ANALYSER_VERSION, Forms, Language, Pattern, Query, common_gram_key, first_digit_key, fold, is_stop_word, pair_key,
};
use kindred_types::{Code, DocumentId, Error, PassageId, Result, TextId};
use tokio_util::sync::CancellationToken;

use crate::cache::{Answer, Cache, KEPT_LOOKUPS, KEPT_POSTINGS};
use crate::column::{Column, ColumnKind};
use crate::described::Described;
use crate::document_set::DocumentSet;
use crate::postings::{Literal, Lookup, Postings};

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
    /// The word index has the shortcuts' keys. One that an older analyser made, and that cannot be written, has not.
    pub(crate) has_shortcuts: bool,
    pub(crate) cache: &'a Cache,
    cancel: &'a CancellationToken,
}

impl<'a> Index<'a> {
    pub fn new(library: &'a Snapshot<'a>, cache: &'a Cache, cancel: &'a CancellationToken) -> Result<Self> {
        let has_shortcuts = library.analyser_version()? == Some(ANALYSER_VERSION);
        Ok(Self {
            library,
            languages: library.languages()?,
            generation: library.generation()?,
            has_shortcuts,
            cache,
            cancel,
        })
    }

    /// Fails once the caller has left.
    pub(crate) fn go_on(&self) -> Result<()> {
        if self.cancel.is_cancelled() { Err(Error::new(Code::Cancelled, "The search was cancelled.")) } else { Ok(()) }
    }

    /// Reads a pattern's postings into the cache, for a search that follows.
    pub fn prefetch(&self, pattern: &Pattern) -> Result<()> {
        self.find(pattern).map(drop)
    }

    pub(crate) fn described(&self) -> Result<Arc<Described>> {
        self.cache.described.get_or(self.generation, || Described::read(self.library))
    }

    pub(crate) fn column(&self, kind: ColumnKind) -> Result<Arc<Column>> {
        self.go_on()?;
        self.cache.columns[kind as usize].get_or(self.generation, || Column::read(self.library, kind))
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
        if let Pattern::Hyphenated { written, joined } = pattern {
            return Ok(self.find(written)?.or(&*self.find(joined)?));
        }
        let lookup = self.lookup(pattern);
        let read_from = |first: DocumentId| Postings::read(self, &lookup, first);
        let found = Arc::new(match self.cache.answers.get(&lookup) {
            Some(answer) if answer.generation == self.generation => return Ok(answer.found),
            Some(Answer { found, generation, unsettled, visible }) if generation < self.generation => {
                let all = self.documents()?;
                let grown = self.library.first_revised_since(generation)?;
                let revealed = visible.and_then(|before| (*all).clone().without(&before).iter().next());
                let unsettled = grown.into_iter().chain(revealed).fold(unsettled, DocumentId::min);
                let later = read_from(unsettled)?;
                found.updated(|document| document < unsettled && all.contains(document), later)
            }
            _ => read_from(DocumentId(0))?,
        });
        let unsettled = self.library.first_unsettled()?;
        let visible = self.library.is_narrowed().then(|| self.documents()).transpose()?;
        let answer = Answer { found: found.clone(), generation: self.generation, unsettled, visible };
        self.cache.answers.insert(lookup, answer);
        Ok(found)
    }

    pub(crate) fn documents(&self) -> Result<Arc<DocumentSet>> {
        self.cache.all.get_or(self.generation, || Ok(self.library.document_ids()?.into_iter().collect()))
    }

    pub(crate) fn documents_in(&self, selection: &Selection) -> Result<Arc<DocumentSet>> {
        self.go_on()?;
        let key = (self.generation, selection.clone());
        self.cache.selected.get_or(key, || Ok(self.library.documents_in(selection)?.into_iter().collect()))
    }

    /// The documents that pass, newest first.
    pub(crate) fn newest(&self, selection: &Selection) -> Result<Arc<Vec<DocumentId>>> {
        let key = (self.generation, selection.clone());
        self.cache.newest.get_or(key, || Ok(self.library.newest_documents(selection)?))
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
        let phrase = |words: &[String], anchor: Anchor| {
            let shortcut = match (words, anchor) {
                ([first, second], Anchor::Anywhere) => common_gram_key(first, second),
                ([start], Anchor::Prefix) => first_digit_key(start),
                _ => None,
            };
            let phrase = shortcut
                .filter(|_| self.has_shortcuts)
                .map_or_else(|| (words.to_vec(), anchor), |key| (vec![key], Anchor::Anywhere));
            Lookup { phrase: Some(phrase), ..Lookup::default() }
        };
        let term =
            |term: String| Lookup { forms: Forms { own: [term].into(), ..Forms::default() }, ..Lookup::default() };
        let too_common = |word: &String| self.is_large() && word.chars().count() < SHORTEST_PREFIX_IF_LARGE;
        let is_prefix =
            |word: &String| word.chars().count() >= SHORTEST_PREFIX && !too_common(word) && !is_stop_word(word);
        let forms = |word: &str| Forms::of(word, &self.stemmers());
        match pattern {
            Pattern::Typed(word) if is_prefix(&fold(word)) => {
                Lookup { forms: forms(word), ..phrase(&[fold(word)], Anchor::Prefix) }
            }
            Pattern::Word(word) | Pattern::Typed(word) => Lookup { forms: forms(word), ..Lookup::default() },
            Pattern::Pair(first, second) => term(pair_key(first, second)),
            Pattern::TypedRun(words) if words.last().is_some_and(too_common) => phrase(words, Anchor::Anywhere),
            Pattern::TypedRun(words) | Pattern::Phrase { words, prefix: true } => phrase(words, Anchor::Prefix),
            Pattern::Phrase { words, .. } if words.len() == 1 => term(words[0].clone()),
            Pattern::Phrase { words, .. } => phrase(words, Anchor::Anywhere),
            Pattern::Verbatim { words, text } => {
                Lookup { verbatim: Some(text.clone()), ..phrase(words, Anchor::Anywhere) }
            }
            Pattern::Quotation(words) => Lookup { straddling: words.clone(), ..phrase(words, Anchor::Anywhere) },
            // The `c` of C++ is not C++.
            Pattern::Identifier { key, .. } if key.ends_with(['+', '#']) => {
                Lookup { literal: Some(Literal::Key(key.clone())), ..Lookup::default() }
            }
            Pattern::Identifier { words, key, variants } => Lookup {
                literal: Some(if key.contains(' ') { Literal::Phrase } else { Literal::Key(key.clone()) }),
                forms: Forms { variants: variants.clone(), ..Forms::default() },
                ..phrase(words, Anchor::Anywhere)
            },
            Pattern::Hyphenated { written, .. } => self.lookup(written),
            Pattern::Near { sides, distance } => Lookup { near: Some((sides.clone(), *distance)), ..Lookup::default() },
        }
    }

    fn stemmers(&self) -> Vec<Language> {
        self.languages.iter().map(|language| Language::of(&language.code)).collect()
    }

    /// What the keys of the library's stems start with.
    pub(crate) fn stem_starts(&self) -> Vec<String> {
        self.stemmers().iter().map(|language| language.stem_key("")).collect()
    }
}
