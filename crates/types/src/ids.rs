//! A type for each kind of id.

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub i64);
    )*};
}

ids!(SourceId, FileId, ContentId, DocumentId, PassageId, TextId, ModelId, TrackedId);

/// A passage's id holds its document's, so the word index alone tells which documents hold a word.
impl PassageId {
    pub const INDEX_BITS: u32 = 24;
    /// The most passages that one document can have.
    pub const PER_DOCUMENT: u32 = 1 << Self::INDEX_BITS;

    pub fn new(document: DocumentId, index: u32) -> Self {
        Self(document.0 << Self::INDEX_BITS | i64::from(index.min(Self::PER_DOCUMENT - 1)))
    }

    pub fn document(self) -> DocumentId {
        DocumentId(self.0 >> Self::INDEX_BITS)
    }

    pub fn index(self) -> u32 {
        self.0 as u32 & (Self::PER_DOCUMENT - 1)
    }
}

impl DocumentId {
    /// The first and last id that a passage of this document can have.
    pub fn passages(self) -> (PassageId, PassageId) {
        (PassageId::new(self, 0), PassageId::new(self, u32::MAX))
    }
}
