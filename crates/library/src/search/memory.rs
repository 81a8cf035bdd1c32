//! What searches have read from the library, for the searches after them.
//!
//! In a large library a common word has hundreds of thousands of postings. The same words come up in query after
//! query, and all but the last of them at every key.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kindred_store::DocumentId;

use super::found::{Found, Lookup};

/// The most that is remembered: postings, at 8 bytes each, and lookups.
pub const KEPT_POSTINGS: usize = 9_000_000;
pub const KEPT_LOOKUPS: usize = 1500;

/// A lookup's answer in one state of the library.
#[derive(Clone)]
pub struct Answer {
    pub found: Arc<Found>,
    pub generation: i64,
    /// In any later state it still holds for the documents below this one that remain.
    pub unsettled: DocumentId,
}

/// The one used last comes last.
#[derive(Default)]
pub struct Answers(Mutex<Vec<(Lookup, Answer)>>);

impl Answers {
    pub fn get(&self, lookup: &Lookup) -> Option<Answer> {
        let mut answers = locked(&self.0);
        let at = answers.iter().rposition(|(known, _)| known == lookup)?;
        answers[at..].rotate_left(1);
        Some(answers.last()?.1.clone())
    }

    pub fn keep(&self, lookup: Lookup, answer: Answer) {
        let mut answers = locked(&self.0);
        answers.retain(|(known, _)| *known != lookup);
        answers.push((lookup, answer));
        while answers.len() > KEPT_LOOKUPS
            || answers.iter().map(|(_, answer)| answer.found.postings.len()).sum::<usize>() > KEPT_POSTINGS
        {
            answers.remove(0);
        }
    }
}

/// The last value that was worked out, with what it was worked out for.
pub struct Last<Key, Value>(Mutex<Option<(Key, Arc<Value>)>>);

impl<Key, Value> Default for Last<Key, Value> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<Key: PartialEq, Value> Last<Key, Value> {
    pub fn get_or<E>(&self, key: Key, work: impl FnOnce() -> Result<Value, E>) -> Result<Arc<Value>, E> {
        let mut last = locked(&self.0);
        match &*last {
            Some((known, value)) if *known == key => Ok(value.clone()),
            _ => Ok(last.insert((key, Arc::new(work()?))).1.clone()),
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
