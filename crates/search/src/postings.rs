//! Where a pattern is found, and how that is read from the word index.

use std::sync::Arc;

use kindred_store::{Anchor, Snapshot};
use kindred_text::{Forms, Pattern};
use kindred_types::{DocumentId, PassageId, Result};

use crate::document_set::DocumentSet;
use crate::index::Index;
use crate::proximity::near;
use crate::straddling::straddling;

/// Other spellings count once in a passage, and the typed one then this many times over. So it leads even from a longer
/// passage.
const EXACT: u32 = 3;
/// A stray variant, among this many passages with the typed spelling, does not change the word's weight.
const STRAY_AMONG: usize = 50;
/// How many passages are read for a verbatim text: a few milliseconds' worth.
const MOST_SOURCES: usize = 1000;

/// A passage, and how often it holds a pattern. In order, they are in the order of their passages.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Posting(u64);

impl Posting {
    /// The bits that hold the count, which is zero for another spelling, and the bit that says that it outranks one.
    const COUNT: u32 = 127;
    const OUTRANKS: u32 = 128;

    fn new(passage: PassageId, count: u32) -> Self {
        Self((passage.0 as u64) << 8 | u64::from(count.min(Self::COUNT)))
    }

    fn of_variant(passage: PassageId, _: u32) -> Self {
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
    pub straddling: Vec<String>,
    pub literal: Option<Literal>,
    pub near: Option<([Vec<Pattern>; 2], u32)>,
}

/// What tells that a document has an identifier as it was typed.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Literal {
    Key(String),
    Phrase,
}

pub struct Postings {
    pub list: Vec<Posting>,
    pub documents: DocumentSet,
    /// For an identifier: the documents that have its punctuation too.
    pub literal: Option<DocumentSet>,
}

impl Postings {
    /// Where it is in the documents from `first` on.
    pub fn read(index: &Index, lookup: &Lookup, first: DocumentId) -> Result<Self> {
        let (library, first, mut postings, mut literal) = (index.library, PassageId::new(first, 0), Vec::new(), None);
        let add = |term: &String, anchor: Anchor, new: fn(PassageId, u32) -> Posting, postings: &mut Vec<Posting>| {
            library.postings_from(first, std::slice::from_ref(term), anchor, |passage, count| {
                postings.push(new(passage, count))
            })
        };
        let documents = |postings: &[Posting]| Some(postings.iter().map(|posting| posting.document()).collect());
        if let Some(Literal::Key(key)) = &lookup.literal {
            add(key, Anchor::Anywhere, Posting::new, &mut postings)?;
            literal = documents(&postings);
        }
        // A start or a run of words counts once, so that a word's own forms weigh more than what it may become.
        let once = |passage: PassageId| Posting::new(passage, 1);
        if let Some((words, anchor)) = &lookup.phrase {
            for (words, anchor) in around_stems(library, words, *anchor, &index.stem_starts())? {
                library.postings_from(first, &words, anchor, |passage, _| postings.push(once(passage)))?;
            }
        }
        if let Some(text) = &lookup.verbatim {
            postings = verbatim(library, postings, text)?;
        }
        if lookup.literal == Some(Literal::Phrase) {
            literal = documents(&postings);
        }
        postings.extend(straddling(index, &lookup.straddling, first)?.into_iter().map(once));
        if let Some((sides, distance)) = &lookup.near {
            postings.extend(near(index, sides, *distance, first)?.into_iter().map(once));
        }
        let Forms { own, variants, starts } = &lookup.forms;
        own.iter().try_for_each(|term| add(term, Anchor::Anywhere, Posting::new, &mut postings))?;
        variants.iter().try_for_each(|term| add(term, Anchor::Anywhere, Posting::of_variant, &mut postings))?;
        starts.iter().try_for_each(|start| add(start, Anchor::Prefix, Posting::of_variant, &mut postings))?;
        Ok(Self::merged(postings, literal))
    }

    /// Where a passage is there twice, the higher count stays.
    fn merged(mut postings: Vec<Posting>, literal: Option<DocumentSet>) -> Self {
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
        let is_new =
            |posting: &&Posting| self.list.binary_search_by_key(&posting.passage(), |own| own.passage()).is_err();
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

/// Those whose passages have this very text. Words that stand together all over the library were copied from nowhere.
fn verbatim(library: &Snapshot, postings: Vec<Posting>, text: &str) -> Result<Vec<Posting>> {
    let mut kept = Vec::new();
    for &posting in postings.iter().filter(|_| postings.len() <= MOST_SOURCES) {
        let own = library.passage(posting.passage())?.unwrap_or_default().text;
        kept.extend(Vec::from_iter(own.split_whitespace()).join(" ").contains(text).then_some(posting));
    }
    Ok(kept)
}

/// For the prefix `en`, FTS5 would read every `eng~` stem, which is half of the index. So such a prefix is asked for as
/// the word itself and its longer prefixes, leaving out those that end in the stems.
fn around_stems(
    library: &Snapshot,
    words: &[String],
    anchor: Anchor,
    stems: &[String],
) -> Result<Vec<(Vec<String>, Anchor)>> {
    let leads_to_stems = |start: &&String| stems.iter().any(|stem| stem.starts_with(*start));
    let Some(start) = words.last().filter(|_| anchor == Anchor::Prefix).filter(leads_to_stems) else {
        return Ok(vec![(words.to_vec(), anchor)]);
    };
    let (mut phrases, mut least) = (vec![(words.to_vec(), Anchor::Anywhere)], format!("{start}0"));
    while let Some(next) = library.term_from(&least)?.and_then(|term| term.strip_prefix(start)?.chars().next()) {
        let longer = format!("{start}{next}");
        least = format!("{longer}{}", char::MAX);
        if !stems.contains(&longer) {
            phrases.extend(around_stems(library, &[&words[..words.len() - 1], &[longer]].concat(), anchor, stems)?);
        }
    }
    Ok(phrases)
}
