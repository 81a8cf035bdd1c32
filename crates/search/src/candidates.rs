//! The documents that either side names, with what the blend needs to know of each.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use kindred_error::Result;
use kindred_store::{Brief, Document, DocumentId, ModelId, PassageId, Snapshot};

use crate::words::{Held, Words};

/// A document this short has all of its passages scored.
const SHORT_DOCUMENT: u32 = 4;

pub struct Candidate {
    pub id: DocumentId,
    pub document: Document,
    pub passages: Vec<Scored>,
    /// BM25 of the whole document.
    pub words: f32,
    pub exactness: f32,
    pub matches: bool,
}

pub struct Scored {
    pub brief: Brief,
    pub words: f32,
    pub vector: Option<Vec<f32>>,
}

pub struct Candidates<'a> {
    library: &'a Snapshot<'a>,
    words: Option<&'a Words>,
    /// Whose vectors are loaded.
    model: Option<ModelId>,
    all: BTreeMap<DocumentId, Candidate>,
}

impl<'a> Candidates<'a> {
    pub fn new(library: &'a Snapshot<'a>, words: Option<&'a Words>, model: Option<ModelId>) -> Self {
        Self { library, words, model, all: BTreeMap::new() }
    }

    /// Adds a document with its best passages by words, and these that are `near` by meaning.
    pub fn add(&mut self, id: DocumentId, near: Vec<(Brief, Vec<f32>)>) -> Result<()> {
        let held = self.words.map(|words| words.in_document(id));
        let mut others = Vec::new();
        let candidate = match self.all.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                // The side of meaning may have seen a later state of the library.
                let Some(document) = self.library.document(id)? else { return Ok(()) };
                others = held.as_ref().map(Held::passages).unwrap_or_default();
                let whole = self.model.is_some() && document.passages <= SHORT_DOCUMENT;
                let unsought = if whole { document.passages } else { u32::from(near.is_empty() && others.is_empty()) };
                others.extend((0..unsought).map(|index| PassageId::new(id, index)));
                place.insert(Candidate {
                    id,
                    passages: Vec::new(),
                    words: held.as_ref().map_or(0.0, |held| held.document_score(&document)),
                    exactness: self.words.map_or(0.0, |words| words.exactness(id)),
                    matches: self.words.is_some_and(|words| words.matches(id)),
                    document,
                })
            }
        };
        let scored = |brief: Brief, vector: Option<Vec<f32>>| Scored {
            words: held.as_ref().map_or(0.0, |held| held.passage_score(&brief)),
            brief,
            vector,
        };
        for (brief, vector) in near {
            if !candidate.has(brief.id) {
                candidate.passages.push(scored(brief, Some(vector)));
            }
        }
        for passage in others {
            if !candidate.has(passage)
                && let Some(brief) = self.library.brief(passage)?
            {
                let vector = self.model.map(|model| self.library.vector(model, brief.text)).transpose()?;
                candidate.passages.push(scored(brief, vector.flatten()));
            }
        }
        Ok(())
    }

    /// In the order of their ids.
    pub fn finish(self) -> Vec<Candidate> {
        self.all.into_values().collect()
    }
}

impl Candidate {
    fn has(&self, passage: PassageId) -> bool {
        self.passages.iter().any(|known| known.brief.id == passage)
    }
}
