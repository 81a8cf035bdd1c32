//! One snapshot of the library, with the cache of what earlier searches read.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use kindred_store::{self as store, Among, Filter, Selection, Snapshot};
use kindred_text::{Pattern, Query, When};
use kindred_types::{Code, DocumentId, Error, PassageId, Result, TextId};
use tokio_util::sync::CancellationToken;

use crate::cache::{Cache, KEPT_LOOKUPS, kept_postings};
use crate::column::{Column, ColumnKind};
use crate::detail_index::DetailIndex;
use crate::document_set::DocumentSet;
use crate::postings::{Lookup, Postings};
use crate::selecting::passing;

/// In passages.
const LARGE_LIBRARY: usize = 200_000;
/// How many documents tell which words are common, and how many passages of each.
const SAMPLED_DOCUMENTS: usize = 500;
const SAMPLED_PASSAGES: u32 = 4;

pub struct Index<'a> {
    pub snapshot: &'a Snapshot<'a>,
    pub languages: Vec<store::Language>,
    pub(crate) generation: i64,
    pub(crate) cache: &'a Cache,
    cancel: &'a CancellationToken,
}

impl<'a> Index<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot<'a>, cache: &'a Cache, cancel: &'a CancellationToken) -> Result<Self> {
        Ok(Self { snapshot, languages: snapshot.languages()?, generation: snapshot.generation()?, cache, cancel })
    }

    /// Fails once the caller has left.
    pub(crate) fn check_cancelled(&self) -> Result<()> {
        if self.cancel.is_cancelled() { Err(Error::new(Code::Cancelled, "The search was cancelled.")) } else { Ok(()) }
    }

    /// Reads a pattern's postings into the cache, for a search that follows. They stay there while they are held.
    pub(crate) fn prefetch(&self, pattern: &Pattern) -> Result<Vec<Arc<Postings>>> {
        match pattern {
            Pattern::OrVariant { written, variant } => Ok([self.prefetch(written)?, self.prefetch(variant)?].concat()),
            _ => Ok(vec![self.find(pattern)?]),
        }
    }

    pub(crate) fn detail_index(&self) -> Result<Arc<DetailIndex>> {
        self.cache.detail_index.get_or(self.generation, || DetailIndex::read(self.snapshot))
    }

    pub(crate) fn column(&self, kind: ColumnKind) -> Result<Arc<Column>> {
        self.check_cancelled()?;
        self.cache.columns[kind as usize].get_or(self.generation, || Column::read(self.snapshot, kind))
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

    pub(crate) fn documents(&self) -> Result<Arc<DocumentSet>> {
        self.cache.all.get_or(self.generation, || Ok(self.snapshot.document_ids()?.into_iter().collect()))
    }

    pub(crate) fn documents_in_language(&self, code: &str) -> Result<Arc<DocumentSet>> {
        let read = || Ok(self.snapshot.documents_in_language(code)?.into_iter().collect());
        self.cache.in_language.get_or((self.generation, code.to_owned()), read)
    }

    pub(crate) fn documents_in(&self, selection: &Selection) -> Result<Arc<DocumentSet>> {
        self.check_cancelled()?;
        let key = (self.generation, selection.clone());
        self.cache.selected.get_or(key, || passing(self, selection))
    }

    /// Those that have text, and lie in a file.
    pub(crate) fn searchable_documents(&self) -> Result<Arc<DocumentSet>> {
        let read = || Ok(self.snapshot.searchable_documents()?.into_iter().collect());
        self.cache.searchable.get_or(self.generation, read)
    }

    /// Those that lie in several files.
    pub(crate) fn copied_documents(&self) -> Result<Arc<DocumentSet>> {
        self.cache.copied.get_or(self.generation, || Ok(self.snapshot.copied_documents()?.into_iter().collect()))
    }

    /// The documents that are dated in the latest year and months that are mentioned.
    pub(crate) fn documents_from(&self, when: &When) -> Result<DocumentSet> {
        let Some(days) = when.latest_days() else { return Ok(DocumentSet::default()) };
        let filter = Filter { from: Some(days.start), until: Some(days.end), ..Filter::default() };
        Ok(DocumentSet::clone(&*self.documents_in(&Selection { filter, except: Vec::new() })?))
    }

    /// The documents that pass, newest first.
    pub(crate) fn newest(&self, selection: &Selection) -> Result<Arc<Vec<DocumentId>>> {
        let key = (self.generation, selection.clone());
        self.cache.newest.get_or(key, || {
            let documents = Vec::from_iter(self.documents_in(selection)?.iter());
            Ok(self.snapshot.newest_documents(&Among { documents: &documents, selection })?)
        })
    }

    /// The texts of these documents, in order and once each.
    pub(crate) fn texts_of(&self, documents: DocumentSet) -> Result<Arc<Vec<TextId>>> {
        self.cache.texts.get_or((self.generation, documents.clone()), || {
            let mut texts = Vec::new();
            for document in documents.iter() {
                texts.extend(self.snapshot.texts_of(document)?);
            }
            texts.sort_unstable();
            texts.dedup();
            Ok(texts)
        })
    }

    /// The words that have the most postings, judged by a sample of passages. The commonest comes last.
    pub fn common_words(&self) -> Result<Vec<Pattern>> {
        let documents = self.snapshot.document_ids()?;
        let mut holders: BTreeMap<Lookup, (usize, Pattern)> = BTreeMap::new();
        let mut sampled: usize = 0;
        for &document in documents.iter().step_by(documents.len().div_ceil(SAMPLED_DOCUMENTS).max(1)) {
            for passage in self.snapshot.passages(PassageId::new(document, 0), SAMPLED_PASSAGES)? {
                let patterns = Query::default()
                    .with_words_of([passage.text.as_str()])
                    .clauses
                    .into_iter()
                    .map(|clause| clause.pattern);
                let distinct: BTreeMap<Lookup, Pattern> = patterns.map(|word| (self.lookup(&word), word)).collect();
                distinct.into_iter().for_each(|(lookup, word)| holders.entry(lookup).or_insert((0, word)).0 += 1);
                sampled += 1;
            }
        }
        let mut words = Vec::from_iter(holders.into_values());
        words.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
        let passages = self.passages();
        let mut postings = 0;
        let fits = |(count, _): &(usize, Pattern)| {
            postings += count * passages / sampled;
            postings <= kept_postings(passages) * 7 / 8
        };
        let common = words.into_iter().take(KEPT_LOOKUPS / 2).take_while(fits).map(|(_, word)| word);
        Ok(Vec::from_iter(common).into_iter().rev().collect())
    }

    pub(crate) fn passages(&self) -> usize {
        self.languages.iter().map(|language| language.passages as usize).sum()
    }
}
