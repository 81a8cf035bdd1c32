//! A set of documents as one bit for each id.

use kindred_store::DocumentId;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct DocumentSet(Vec<u64>);

impl DocumentSet {
    pub fn insert(&mut self, document: DocumentId) {
        let word = document.0 as usize / 64;
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= 1 << (document.0 % 64);
    }

    pub fn contains(&self, document: DocumentId) -> bool {
        self.0.get(document.0 as usize / 64).is_some_and(|word| word >> (document.0 % 64) & 1 == 1)
    }

    pub fn add(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(word, more)| *word |= more);
    }

    pub fn intersection(mut self, other: &Self) -> Self {
        self.0.truncate(other.0.len());
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= other);
        self
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= !other);
        self
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = DocumentId> {
        let bits = |word: u64| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(u64::trailing_zeros)
        };
        self.0
            .iter()
            .zip(0..)
            .flat_map(move |(&word, at)| bits(word).map(move |bit| DocumentId(at * 64 + i64::from(bit))))
    }
}

impl Extend<DocumentId> for DocumentSet {
    fn extend<T: IntoIterator<Item = DocumentId>>(&mut self, documents: T) {
        documents.into_iter().for_each(|document| self.insert(document));
    }
}

impl FromIterator<DocumentId> for DocumentSet {
    fn from_iter<T: IntoIterator<Item = DocumentId>>(documents: T) -> Self {
        let mut set = Self::default();
        set.extend(documents);
        set
    }
}
