//! The content of one file while it is being stored, which may take many transactions.

use kindred_store::{Base, Branch, Cause, Change, Extraction, NewPassage, Provenance};
use kindred_types::{Code, ContentId, DocumentId, FileId, PassageId, Result};

use crate::read::batch::{Start, Step, Stored};
use crate::read::earlier_ocr::EarlierOcr;
use crate::scan::rules::Rule;

pub struct Draft {
    content: ContentId,
    kind: DraftKind,
    /// `None` before the first document, which is the file's own.
    documents: Option<FirstAndLast>,
    /// `None` where this reading runs OCR itself, or goes on with an earlier one.
    earlier_ocr: Option<EarlierOcr>,
}

#[derive(Clone, Copy)]
struct FirstAndLast {
    first: Stored,
    last: Stored,
}

enum DraftKind {
    /// A new content, which is searched once it is complete.
    Whole,
    /// The file's earlier content, which stays searchable while it grows.
    Grown {
        base: Base,
        /// The index of the first old passage that this reading has not confirmed. `None` once those are removed.
        old_tail: Option<u32>,
    },
    /// A new content of the new members only. At the end they join the `kept` branches of the base.
    Members { base: Base, kept: Vec<Branch> },
}

impl Draft {
    /// `old` is the content that the file has now.
    pub fn start(change: &Change, start: &Start, old: Option<ContentId>) -> Result<Self> {
        let (extraction, kind) = match start {
            Start::Whole(extraction) => (extraction, DraftKind::Whole),
            Start::Members { extraction, base } => {
                (extraction, DraftKind::Members { base: base.clone(), kept: Vec::new() })
            }
            Start::Grown { base, document, passages } => {
                let own = Stored { id: *document, bytes: None };
                return Ok(Self {
                    content: base.content,
                    kind: DraftKind::Grown { base: base.clone(), old_tail: Some(*passages) },
                    documents: Some(FirstAndLast { first: own, last: own }),
                    earlier_ocr: None,
                });
            }
        };
        let earlier_ocr = extraction.ocr.is_none().then(|| EarlierOcr::new(old));
        Ok(Self { content: change.begin_content(extraction)?, kind, documents: None, earlier_ocr })
    }

    /// Returns false, and stores nothing, if the content has been discarded or changed by another meanwhile.
    pub fn append(&mut self, change: &Change, file: FileId, steps: Vec<Step>) -> Result<bool> {
        let is_there = match &mut self.kind {
            DraftKind::Grown { base, .. } => change.claim(file, base)?,
            DraftKind::Whole | DraftKind::Members { .. } => change.content(self.content)?.is_some(),
        };
        if !is_there {
            return Ok(false);
        }
        let mut steps = steps.into_iter().peekable();
        while let Some(step) = steps.next() {
            match (step, self.documents.map(|documents| documents.last)) {
                (Step::Start(Start::Grown { document, .. }), _) => {
                    change.clear_document_problem(document)?;
                    change.set_secret_rule(document, None)?;
                }
                (Step::Document(new), _) => {
                    self.drop_old_tail(change)?;
                    let id = change.add_member(self.content, &new.document, &new.branch, new.position)?;
                    change.add_details(id, &new.details)?;
                    let last = Stored { id, bytes: new.bytes };
                    let first = self.documents.map_or(last, |documents| documents.first);
                    self.documents = Some(FirstAndLast { first, last });
                }
                (Step::Kept(branch), _) => {
                    if let DraftKind::Members { kept, .. } = &mut self.kind {
                        kept.push(branch);
                    }
                }
                (Step::Checkpoint(checkpoint), _) => change.set_checkpoint(self.content, checkpoint.as_deref())?,
                (Step::Problem(cause), Some(document)) => self.set_problem(change, document, &cause)?,
                (Step::Picture(picture), Some(document)) => change.add_picture(document.id, &picture)?,
                (Step::WordsOnly(passages), Some(document)) => change.set_words_only(document.id, passages)?,
                (Step::Passage(first), Some(document)) => {
                    let mut passages = vec![*first];
                    while let Some(Step::Passage(next)) = steps.next_if(|step| matches!(step, Step::Passage(_))) {
                        passages.push(*next);
                    }
                    self.add_passages(change, document.id, passages)?;
                }
                (Step::Start(_), _) | (_, None) => {}
            }
        }
        if matches!(self.kind, DraftKind::Grown { .. }) {
            change.mark_revised(self.content)?;
        }
        Ok(true)
    }

    /// Returns the content that is now whole, or nothing if the base has changed under it.
    pub fn complete(
        mut self,
        change: &Change,
        file: FileId,
        extraction: &Extraction,
        provenance: &Provenance,
        problem: Option<Cause>,
    ) -> Result<Option<ContentId>> {
        self.end(change, problem)?;
        let content = match self.kind {
            DraftKind::Members { mut base, kept } if !kept.is_empty() => {
                if !change.claim(file, &mut base)? || !change.merge_branches(base.content, self.content, &kept)? {
                    return Ok(None);
                }
                base.content
            }
            _ => self.content,
        };
        change.set_provenance(content, provenance)?;
        change.complete_content(content, extraction)?;
        Ok(Some(content))
    }

    /// Puts the one document that OCR has read in the place of `scan`.
    pub fn replace_scan(mut self, change: &Change, scan: DocumentId, problem: Option<Cause>) -> Result<()> {
        self.end(change, problem)?;
        if let Some(FirstAndLast { first, .. }) = self.documents {
            change.replace_scan(scan, first.id, self.content, first.bytes)?;
        }
        Ok(())
    }

    /// `problem` belongs to the file's own document.
    fn end(&mut self, change: &Change, problem: Option<Cause>) -> Result<()> {
        self.drop_old_tail(change)?;
        match (problem, self.documents) {
            (Some(problem), Some(documents)) => self.set_problem(change, documents.first, &problem),
            _ => Ok(()),
        }
    }

    /// Passages that a grown document has already stay, and so keep their vectors.
    fn add_passages(&mut self, change: &Change, document: DocumentId, mut passages: Vec<NewPassage>) -> Result<()> {
        if let DraftKind::Grown { old_tail: Some(tail), .. } = &mut self.kind {
            let old = change.passages(PassageId::new(document, *tail), passages.len() as u32)?;
            let same = old.iter().zip(&passages).take_while(|(old, new)| **old == new.passage).count();
            *tail += same as u32;
            passages.drain(..same);
            if passages.is_empty() {
                return Ok(());
            }
            self.drop_old_tail(change)?;
        }
        Ok(change.add_passages(document, passages)?)
    }

    fn drop_old_tail(&mut self, change: &Change) -> Result<()> {
        if let DraftKind::Grown { old_tail, .. } = &mut self.kind
            && let Some(tail) = old_tail.take()
            && let Some(documents) = self.documents
        {
            change.truncate_document(documents.first.id, tail)?;
        }
        Ok(())
    }

    fn set_problem(&mut self, change: &Change, document: Stored, cause: &Cause) -> Result<()> {
        if let Some(rule) = Rule::of_cause(cause) {
            return Ok(change.set_secret_rule(document.id, Some(&rule.stored()))?);
        }
        if cause.code == Code::NeedsOcr {
            // Its passages will not be those that the checkpoint counts.
            change.set_checkpoint(self.content, None)?;
            if let Some(earlier) = &mut self.earlier_ocr
                && earlier.fill(change, document, cause)?
            {
                return Ok(());
            }
        }
        Ok(change.set_document_problem(document.id, cause)?)
    }
}
