//! What searches have read from the library, for the searches after them.
//!
//! In a large library a common word has hundreds of thousands of postings. The same words come up in query after
//! query, and all but the last of them at every key.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kindred_store::{AnnIndex, Selection};
use kindred_types::{DocumentId, DocumentRef, FolderSort, TextId};
use quick_cache::{DefaultHashBuilder, Lifecycle, OptionsBuilder, Weighter};

use crate::column::{Column, ColumnKind};
use crate::detail_index::DetailIndex;
use crate::document_set::DocumentSet;
use crate::postings::{Lookup, Postings};

/// The postings that are kept, at 8 bytes each: so many for each passage, as if there were at least a million.
const POSTINGS_A_PASSAGE: usize = 9;
const LEAST_PASSAGES: usize = 1_000_000;
/// About how many lookups those are.
pub const KEPT_LOOKUPS: usize = 1500;
/// What a lookup weighs besides, for its set of documents.
const LOOKUP_POSTINGS: usize = 1000;

pub fn kept_postings(passages: usize) -> usize {
    POSTINGS_A_PASSAGE * passages.max(LEAST_PASSAGES)
}

/// A lookup's answer in one state of the library.
#[derive(Clone)]
pub struct CachedPostings {
    pub found: Arc<Postings>,
    pub generation: i64,
    /// In any later state it still holds for the documents below this one that remain.
    pub unsettled: DocumentId,
    /// Of a view: the documents that it held then. The answer does not hold for one that has come into it since.
    pub visible: Option<Arc<DocumentSet>>,
}

#[derive(Clone)]
pub struct ByPostings;

impl Weighter<Lookup, CachedPostings> for ByPostings {
    fn weight(&self, _: &Lookup, answer: &CachedPostings) -> u64 {
        (answer.found.list.len() + LOOKUP_POSTINGS) as u64
    }
}

/// Postings stay while a search holds them. In a full cache, a query's new lookups would otherwise evict each other,
/// and each of its stages would read them again.
#[derive(Clone)]
pub struct PinnedInUse;

impl Lifecycle<Lookup, CachedPostings> for PinnedInUse {
    type RequestState = ();

    fn begin_request(&self) {}

    fn is_pinned(&self, _: &Lookup, answer: &CachedPostings) -> bool {
        Arc::strong_count(&answer.found) > 1
    }
}

/// Each key but a lookup starts with the library's generation.
pub struct Cache {
    pub(crate) postings: quick_cache::sync::Cache<Lookup, CachedPostings, ByPostings, DefaultHashBuilder, PinnedInUse>,
    pub(crate) detail_index: Last<i64, DetailIndex>,
    pub(crate) all: Last<i64, DocumentSet>,
    /// The documents of each language that has stop words.
    pub(crate) in_language: Last<(i64, String), DocumentSet, 13>,
    pub(crate) searchable: Last<i64, DocumentSet>,
    pub(crate) copied: Last<i64, DocumentSet>,
    /// A search asks for each of its filters several times, and `OR` can join many.
    pub(crate) selected: Last<(i64, Selection), DocumentSet, 128>,
    pub(crate) newest: Last<(i64, Selection), Vec<DocumentId>>,
    /// The window goes back to it whenever its query is cleared.
    pub(crate) listing: Last<(i64, PathBuf, FolderSort, bool), Vec<DocumentRef>>,
    pub(crate) columns: [Last<i64, Column>; ColumnKind::COUNT],
    pub(crate) texts: Last<(i64, DocumentSet), Vec<TextId>>,
    sketches: Mutex<AnnIndex>,
}

impl Default for Cache {
    fn default() -> Self {
        // One shard, because no entry may outweigh its shard.
        let mut options = OptionsBuilder::new();
        let options = options.shards(1).estimated_items_capacity(KEPT_LOOKUPS).weight_capacity(kept_postings(0) as u64);
        let options = options.build().expect("both capacities are set");
        Self {
            postings: quick_cache::sync::Cache::with_options(options, ByPostings, Default::default(), PinnedInUse),
            detail_index: Last::default(),
            all: Last::default(),
            in_language: Last::default(),
            searchable: Last::default(),
            copied: Last::default(),
            selected: Last::default(),
            newest: Last::default(),
            listing: Last::default(),
            columns: Default::default(),
            texts: Last::default(),
            sketches: Mutex::default(),
        }
    }
}

impl Cache {
    pub(crate) fn sketches(&self) -> MutexGuard<'_, AnnIndex> {
        locked(&self.sketches)
    }
}

/// The last values that were asked for, latest first, with what they were worked out for.
pub struct Last<Key, Value, const KEPT: usize = 1>(Mutex<Vec<(Key, Arc<Value>)>>);

impl<Key, Value, const KEPT: usize> Default for Last<Key, Value, KEPT> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Key: PartialEq, Value, const KEPT: usize> Last<Key, Value, KEPT> {
    pub fn get_or<E>(&self, key: Key, work: impl FnOnce() -> Result<Value, E>) -> Result<Arc<Value>, E> {
        let mut last = locked(&self.0);
        let value = match last.iter().position(|(known, _)| *known == key) {
            Some(at) => last.remove(at).1,
            None => Arc::new(work()?),
        };
        last.insert(0, (key, value.clone()));
        last.truncate(KEPT);
        Ok(value)
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use kindred_types::PassageId;

    use super::*;
    use crate::postings::Posting;

    #[test]
    fn postings_outlast_the_capacity_only_while_they_are_held() {
        let cache = Cache::default().postings;
        cache.set_capacity(3 * LOOKUP_POSTINGS as u64);
        let lookup = |number: i64| Lookup { verbatim: Some(number.to_string()), ..Lookup::default() };
        let read = |number: i64| {
            let found = Arc::new(Postings::merged(vec![Posting::new(PassageId(number), 1)], None));
            let cached =
                CachedPostings { found: found.clone(), generation: 0, unsettled: DocumentId(0), visible: None };
            cache.insert(lookup(number), cached);
            found
        };
        let held = Vec::from_iter((0..6).map(read));
        assert!((0..6).all(|number| cache.peek(&lookup(number)).is_some()));

        drop(held);
        read(6);
        assert!(cache.weight() <= cache.capacity());
    }
}
