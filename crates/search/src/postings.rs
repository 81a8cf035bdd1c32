//! Where a pattern is found, and how that is read from the word index.

use std::collections::BTreeSet;

use kindred_error::Result;
use kindred_store::{Anchor, DocumentId, PassageId, Snapshot};

use crate::document_set::DocumentSet;
use crate::straddling::straddling;

/// A passage, and how often it holds a pattern. In order, they are in the order of their passages.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Posting(u64);

impl Posting {
    fn new(passage: PassageId, count: u32) -> Self {
        Self((passage.0 as u64) << 8 | u64::from(count.min(255)))
    }

    pub fn passage(self) -> PassageId {
        PassageId((self.0 >> 8) as i64)
    }

    pub fn document(self) -> DocumentId {
        self.passage().document()
    }

    pub fn count(self) -> u32 {
        self.0 as u32 & 255
    }
}

/// What a pattern asks of the word index. All forms of a word ask the same.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lookup {
    pub terms: BTreeSet<String>,
    pub phrase: Option<(Vec<String>, Anchor)>,
    /// The phrase may run from one passage into the next.
    pub straddles: bool,
    pub literal: Option<String>,
}

pub struct Postings {
    pub list: Vec<Posting>,
    pub documents: DocumentSet,
    /// For an identifier: the documents that have its punctuation too.
    pub literal: Option<DocumentSet>,
}

impl Postings {
    /// Where it is in the documents from `first` on. `stems` is what the keys of the library's stems start with.
    pub fn read(library: &Snapshot, lookup: &Lookup, first: DocumentId, stems: &[String]) -> Result<Self> {
        let (first, mut postings, mut literal) = (PassageId::new(first, 0), Vec::new(), None);
        let add_term = |term: &String, postings: &mut Vec<Posting>| {
            library.postings_from(first, std::slice::from_ref(term), Anchor::Anywhere, |passage, count| {
                postings.push(Posting::new(passage, count));
            })
        };
        if let Some(key) = &lookup.literal {
            add_term(key, &mut postings)?;
            literal = Some(postings.iter().map(|posting| posting.document()).collect());
        }
        lookup.terms.iter().try_for_each(|term| add_term(term, &mut postings))?;
        if let Some((words, anchor)) = &lookup.phrase {
            // A start or a run of words counts once, so that a word's own forms weigh more than what it may become.
            let mut add = |passage: PassageId| postings.push(Posting::new(passage, 1));
            for (words, anchor) in around_stems(library, words, *anchor, stems)? {
                library.postings_from(first, &words, anchor, |passage, _| add(passage))?;
            }
            if lookup.straddles {
                straddling(library, words, first)?.into_iter().for_each(add);
            }
        }
        postings.sort();
        postings.dedup_by(|next, kept| {
            let same = next.passage() == kept.passage();
            *kept = if same { *next } else { *kept };
            same
        });
        Ok(Self::new(postings, literal))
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
