//! What a pattern asks of the word index, and the passages that it is found in.

use std::sync::Arc;

use kindred_store::Anchor;
use kindred_text::{Forms, Pattern};
use kindred_types::{DocumentId, PassageId};

use crate::document_set::DocumentSet;

/// Other spellings count once in a passage, and the typed one then this many times over. So it leads even from a longer
/// passage.
const EXACT: u32 = 3;
/// A stray variant, among this many passages with the typed spelling, does not change the word's weight.
const STRAY_AMONG: usize = 50;

/// A passage, and how often it holds a pattern. In order, they are in the order of their passages.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Posting(u64);

impl Posting {
    /// The bits that hold the count, which is zero for another spelling, and the bit that says that it outranks one.
    const COUNT: u32 = 127;
    const OUTRANKS: u32 = 128;

    pub fn new(passage: PassageId, count: u32) -> Self {
        Self((passage.0 as u64) << 8 | u64::from(count.min(Self::COUNT)))
    }

    pub fn of_variant(passage: PassageId, _: u32) -> Self {
        Self::new(passage, 0)
    }

    fn own_count(self) -> u32 {
        self.0 as u32 & Self::COUNT
    }

    pub fn passage(self) -> PassageId {
        PassageId((self.0 >> 8) as i64)
    }

    pub fn document(self) -> DocumentId {
        self.passage().document()
    }

    pub fn count(self) -> u32 {
        (self.own_count() * if self.0 as u32 & Self::OUTRANKS == 0 { 1 } else { EXACT }).max(1)
    }
}

/// What a pattern asks of the word index. All forms of a word ask the same.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lookup {
    pub forms: Forms,
    pub phrase: Option<(Vec<String>, Anchor)>,
    /// The text that a passage with the phrase must have too.
    pub verbatim: Option<String>,
    /// Words that may also run from one passage into the next.
    pub across_passages: Vec<String>,
    pub literal: Option<Literal>,
    /// The languages that have the word as a stop word, and whose documents are no match.
    pub except_languages: Vec<String>,
    pub near: Option<([Vec<Pattern>; 2], u32)>,
}

/// What tells that a document has an identifier as it was typed.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Literal {
    Key(String),
    /// The key of a number with its sign. The number alone counts as another spelling.
    Signed(String),
    Phrase,
}

pub struct Postings {
    pub list: Vec<Posting>,
    pub documents: DocumentSet,
    /// For an identifier: the documents that have its punctuation too.
    pub literal: Option<DocumentSet>,
}

impl Postings {
    /// Where a passage is there twice, the higher count stays.
    pub fn merged(mut postings: Vec<Posting>, literal: Option<DocumentSet>) -> Self {
        postings.sort();
        postings.dedup_by(|next, kept| {
            let same = next.passage() == kept.passage();
            *kept = if same { *next } else { *kept };
            same
        });
        Self::new(postings, literal)
    }

    /// With the passages of `other` as those of another spelling.
    pub fn or(self: Arc<Self>, other: &Self) -> Arc<Self> {
        let mut known = self.list.iter().map(|posting| posting.passage()).peekable();
        let is_new = |posting: &&Posting| {
            while known.next_if(|&passage| passage < posting.passage()).is_some() {}
            known.peek() != Some(&posting.passage())
        };
        let variants = other.list.iter().filter(is_new).map(|posting| Posting::new(posting.passage(), 0));
        match Vec::from_iter(variants) {
            variants if variants.is_empty() => self,
            variants => Arc::new(Self::merged([&self.list[..], &variants].concat(), None)),
        }
    }

    /// What remains of it in the documents that are `kept`, followed by `later`.
    pub fn updated(&self, kept: impl Fn(DocumentId) -> bool, later: Self) -> Self {
        let mut postings = Vec::with_capacity(self.list.len() + later.list.len());
        postings.extend(self.list.iter().filter(|posting| kept(posting.document())).chain(&later.list));
        let literal = self.literal.as_ref().zip(later.literal).map(|(earlier, mut documents)| {
            documents.extend(earlier.iter().filter(|&document| kept(document)));
            documents
        });
        Self::new(postings, literal)
    }

    fn new(mut postings: Vec<Posting>, literal: Option<DocumentSet>) -> Self {
        let variants = postings.iter().filter(|posting| posting.own_count() == 0).count();
        let outranks = if variants * STRAY_AMONG > postings.len() { Posting::OUTRANKS } else { 0 };
        postings
            .iter_mut()
            .for_each(|posting| posting.0 = posting.0 & !u64::from(Posting::OUTRANKS) | u64::from(outranks));
        postings.shrink_to_fit();
        Self { documents: postings.iter().map(|posting| posting.document()).collect(), list: postings, literal }
    }

    pub fn in_document(&self, document: DocumentId) -> &[Posting] {
        if !self.documents.contains(document) {
            return &[];
        }
        let from = &self.list[self.list.partition_point(|posting| posting.document() < document)..];
        &from[..from.iter().take_while(|posting| posting.document() == document).count()]
    }
}
