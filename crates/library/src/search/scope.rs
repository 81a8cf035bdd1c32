//! The documents that a search may return. Both rankings keep to it before they take their top.

use kindred_store::{DocumentId, Filter, Snapshot};

use super::document_set::DocumentSet;
use super::index::Index;
use super::query::{Pattern, Query};

use crate::Result;

pub struct Scope {
    /// `None` is every document.
    only: Option<DocumentSet>,
    except: DocumentSet,
    /// How many documents the library has.
    total: usize,
}

impl Scope {
    pub fn new(index: &Index, query: &Query, filter: &Filter) -> Result<Self> {
        let holders = |patterns: &[Pattern]| -> Result<DocumentSet> {
            let mut documents = DocumentSet::default();
            for pattern in patterns {
                documents.add(&index.find(pattern)?.documents);
            }
            Ok(documents)
        };
        let filtered = (*filter != Filter::default()).then(|| index.documents_in(filter));
        let sets = filtered
            .into_iter()
            .chain(query.required.iter().map(|group| holders(group)))
            .collect::<Result<Vec<DocumentSet>>>()?;
        let mut except = holders(&query.excluded)?;
        except.extend(index.library.hidden_documents()?);
        Ok(Self {
            only: sets.into_iter().reduce(DocumentSet::intersection),
            except,
            total: index.languages.iter().map(|language| language.documents as usize).sum(),
        })
    }

    pub fn without(mut self, documents: &[DocumentId]) -> Self {
        self.except.extend(documents.iter().copied());
        self
    }

    pub fn allows(&self, document: DocumentId) -> bool {
        !self.except.contains(document) && self.only.as_ref().is_none_or(|only| only.contains(document))
    }

    /// Roughly what part of the library it allows, from 0 to 1.
    pub fn share(&self) -> f32 {
        self.only.as_ref().map_or(self.total.saturating_sub(self.except.len()), DocumentSet::len) as f32
            / self.total.max(1) as f32
    }

    pub fn documents(&self, library: &Snapshot) -> Result<Vec<DocumentId>> {
        let mut documents =
            self.only.as_ref().map_or_else(|| library.document_ids(), |only| Ok(only.iter().collect()))?;
        documents.retain(|&document| self.allows(document));
        Ok(documents)
    }
}
