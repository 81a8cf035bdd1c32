//! A set of documents as one bit for each id.

use fixedbitset::FixedBitSet;
use kindred_types::DocumentId;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct DocumentSet(FixedBitSet);

impl DocumentSet {
    pub fn contains(&self, document: DocumentId) -> bool {
        self.0.contains(document.0 as usize)
    }

    pub fn add(&mut self, other: &Self) {
        self.0.union_with(&other.0);
    }

    pub fn intersection(mut self, other: &Self) -> Self {
        self.0.intersect_with(&other.0);
        self
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.0.difference_with(&other.0);
        self
    }

    pub fn len(&self) -> usize {
        self.0.count_ones(..)
    }

    pub fn iter(&self) -> impl Iterator<Item = DocumentId> {
        self.0.ones().map(|id| DocumentId(id as i64))
    }
}

impl Extend<DocumentId> for DocumentSet {
    fn extend<T: IntoIterator<Item = DocumentId>>(&mut self, documents: T) {
        for id in documents.into_iter().map(|document| document.0 as usize) {
            if id >= self.0.len() {
                // Growing copies the set, so it doubles.
                self.0.grow((id + 1).next_power_of_two());
            }
            self.0.insert(id);
        }
    }
}

impl FromIterator<DocumentId> for DocumentSet {
    fn from_iter<T: IntoIterator<Item = DocumentId>>(documents: T) -> Self {
        let mut set = Self::default();
        set.extend(documents);
        set
    }
}
