//! Sorts the events of reading one file by the scans whose text they replace.

use std::collections::{HashMap, VecDeque};

use kindred_extract::{Event, Key, Mark, key_of};
use kindred_store::{Extraction, File, Scan};
use kindred_types::DocumentId;

use crate::read::batch::{Start, Step};
use crate::read::ingest::Ingest;

/// The new text of one scan, while it is read.
pub struct Replacement {
    pub scan: DocumentId,
    pub ingest: Ingest,
    pub steps: Vec<Step>,
}

/// Events of documents that are not scans are dropped.
pub struct Replacements<'a> {
    file: &'a File,
    bytes: Key,
    extraction: Extraction,
    /// By name: a ZIP may have one twice.
    waiting: HashMap<Option<String>, VecDeque<Scan>>,
    /// It is finished last, because the end of the reading may bring its problem.
    pub own: Option<Replacement>,
    pub member: Option<Replacement>,
    /// That of the next document, or `None` before the first member.
    mark: Option<Mark>,
}

impl<'a> Replacements<'a> {
    pub fn new(file: &'a File, extraction: Extraction, scans: Vec<Scan>) -> Self {
        let mut waiting: HashMap<Option<String>, VecDeque<Scan>> = HashMap::new();
        scans.into_iter().for_each(|scan| waiting.entry(scan.member.clone()).or_default().push_back(scan));
        let mut all =
            Self { file, bytes: key_of(&extraction.hash), extraction, waiting, own: None, member: None, mark: None };
        all.own = all.start(&None, None);
        all
    }

    /// Returns the member that this event completes.
    pub fn push(&mut self, event: Event) -> Option<Replacement> {
        if let Event::Mark(mark) = event {
            self.mark = Some(mark);
            return self.member.take();
        }
        if let (Event::Document(document), Some(mark @ Mark::Member { branch, .. })) = (&event, &self.mark.clone()) {
            self.member = self.start(&document.member, branch.key);
            self.member.iter_mut().for_each(|new| new.steps.extend(new.ingest.push(Event::Mark(mark.clone()))));
        }
        if let Some(new) = if self.mark.is_some() { &mut self.member } else { &mut self.own } {
            new.steps.extend(new.ingest.push(event));
        }
        None
    }

    /// The key tells whether the file has changed during the reading. Documents of format 1 have none.
    fn start(&mut self, member: &Option<String>, key: Option<Key>) -> Option<Replacement> {
        let scan =
            self.waiting.get_mut(member)?.pop_front_if(|scan| scan.branch_key.is_none() || scan.branch_key == key)?;
        let steps = vec![Step::Start(Start::Whole(self.extraction.clone()))];
        Some(Replacement { scan: scan.document, ingest: Ingest::new(self.file, self.bytes), steps })
    }
}
