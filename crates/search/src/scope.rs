//! The documents that a search may return. Both rankings keep to it before they take their top.

use kindred_store::{Selection, Snapshot};
use kindred_text::{Demand, Query, is_file_name, tokens};
use kindred_types::{DocumentId, Result};

use crate::document_set::DocumentSet;
use crate::filters::filter_of;
use crate::index::Index;

#[derive(Clone)]
pub struct Scope {
    /// `None` is every document.
    only: Option<DocumentSet>,
    except: DocumentSet,
    /// How many documents the library has.
    total: usize,
}

impl Scope {
    pub fn new(index: &Index, query: &Query, selection: &Selection) -> Result<Self> {
        let mut only = (*selection != Selection::default()).then(|| index.documents_in(selection)).transpose()?;
        if only.is_none() && !query.demands.is_empty() {
            only = Some(index.documents()?);
        }
        Ok(Self {
            only: only.map(|only| meeting_all(index, &query.demands, (*only).clone())).transpose()?,
            except: index.snapshot.hidden_documents()?.into_iter().collect(),
            total: index.languages.iter().map(|language| language.documents as usize).sum(),
        })
    }

    pub fn without(mut self, documents: &[DocumentId]) -> Self {
        self.except.extend(documents.iter().copied());
        self
    }

    pub fn only(self, document: DocumentId) -> Self {
        Self { only: Some([document].into_iter().collect()), ..self }
    }

    pub fn within(self, documents: DocumentSet) -> Self {
        Self { only: Some(self.among(documents)), ..self }
    }

    pub fn allows(&self, document: DocumentId) -> bool {
        !self.except.contains(document) && self.only.as_ref().is_none_or(|only| only.contains(document))
    }

    /// Roughly what part of the library it allows, from 0 to 1.
    pub fn share(&self) -> f32 {
        self.only.as_ref().map_or(self.total.saturating_sub(self.except.len()), DocumentSet::len) as f32
            / self.total.max(1) as f32
    }

    /// Those of these documents that it allows.
    pub fn among(&self, documents: DocumentSet) -> DocumentSet {
        self.only.iter().fold(documents.without(&self.except), DocumentSet::intersection)
    }

    pub fn documents(&self, index: &Index) -> Result<DocumentSet> {
        let only = self.only.clone().map_or_else(|| index.documents().map(|all| (*all).clone()), Ok)?;
        Ok(only.without(&self.except))
    }
}

fn meeting_all(index: &Index, demands: &[Demand], among: DocumentSet) -> Result<DocumentSet> {
    demands.iter().try_fold(among, |among, demand| meeting(index, demand, among))
}

/// Those of these documents that meet it.
pub fn meeting(index: &Index, demand: &Demand, among: DocumentSet) -> Result<DocumentSet> {
    Ok(match demand {
        Demand::Holds(pattern) => among.intersection(&index.find(pattern)?.documents),
        Demand::Named(name) => among.intersection(&documents_named(index.snapshot, name, false)?.into_iter().collect()),
        Demand::Passes(filters) => {
            among.intersection(&*index.documents_in(&Selection { filter: filter_of(&[filters])?, except: Vec::new() })?)
        }
        Demand::Not(demand) => among.clone().without(&meeting(index, demand, among)?),
        Demand::All(demands) => meeting_all(index, demands, among)?,
        Demand::Any(demands) => {
            let mut documents = DocumentSet::default();
            for demand in demands {
                documents.add(&meeting(index, demand, among.clone())?);
            }
            documents
        }
    })
}

/// An attachment or an entry of a ZIP is found only by the end of its name, with the extension.
pub fn documents_named(snapshot: &Snapshot, name: &str, prefix: bool) -> Result<Vec<DocumentId>> {
    let mut documents =
        snapshot.documents_named(&Vec::from_iter(tokens(name).into_iter().map(|token| token.word)), prefix)?;
    if is_file_name(name) {
        documents.extend(snapshot.members_named(name)?);
    }
    Ok(documents)
}
