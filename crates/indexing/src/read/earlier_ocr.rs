//! Gives a document that needs OCR the text that OCR found in it before, so that it never leaves search.

use std::collections::HashMap;

use kindred_extract::{Facts, Problem, Unread};
use kindred_store::{Cause, Change, MemberName, Recognised};
use kindred_text::{Language, SPLITTER_VERSION};
use kindred_types::{ContentId, DocumentId, Result};

use crate::read::batch::Stored;
use crate::read::ingest::passage_terms;

/// For one reading of one file.
pub struct EarlierOcr {
    /// What the file held before.
    old: Option<ContentId>,
    /// Looked up when the first is needed.
    predecessors: Option<HashMap<MemberName, DocumentId>>,
}

impl EarlierOcr {
    pub fn new(old: Option<ContentId>) -> Self {
        Self { old, predecessors: None }
    }

    /// Copies the text of a document with the same bytes, or else of the one that stood in its place.
    /// Returns whether that leaves nothing for OCR to do.
    pub fn fill(&mut self, change: &Change, scan: Stored, cause: &Cause) -> Result<bool> {
        // Such a document has its own text, which an edit has just made newer than its predecessor's.
        let has_own_text = matches!(
            Problem::from_stored(cause.code, &cause.facts).facts,
            Facts::NeedsOcr {
                unread: Unread::Pictures { .. } | Unread::PicturesOnPages { .. } | Unread::GarbledWords { .. },
                ..
            }
        );
        let twin = scan.bytes.map(|bytes| change.recognised_from(bytes)).transpose()?.flatten();
        let source = match &twin {
            Some(twin) => Some(twin.document),
            None if has_own_text => None,
            None => self.predecessor(change, scan.id)?,
        };
        if let Some(source) = source {
            change.copy_text(source, scan.id, |document, passage, index| {
                passage_terms(document, passage, index, &Language::of(&document.language))
            })?;
        }
        Ok(twin.as_ref().is_some_and(is_current))
    }

    fn predecessor(&mut self, change: &Change, scan: DocumentId) -> Result<Option<DocumentId>> {
        if self.predecessors.is_none() {
            let mut found = self.old.map(|old| change.recognised_in(old)).transpose()?.unwrap_or_default();
            // Without OCR, text that is out of date would stay for good.
            if !found.is_empty() && kindred_extract::ocr_languages().is_none() {
                found.clear();
            }
            self.predecessors = Some(found.into_iter().collect());
        }
        let name = change.document(scan)?.map(|document| (document.member, document.sent));
        let found = self.predecessors.as_ref().zip(name).and_then(|(all, name)| all.get(&name).copied());
        // OCR may have replaced it since.
        Ok(found.map(|id| change.document(id).map(|document| document.and(found))).transpose()?.flatten())
    }
}

fn is_current(twin: &Recognised) -> bool {
    !twin.provisional
        && twin.splitter == SPLITTER_VERSION
        && kindred_extract::readers()
            .any(|reader| (reader.name, reader.version) == (twin.reader.as_str(), twin.version))
}
