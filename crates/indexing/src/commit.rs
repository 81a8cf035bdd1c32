//! Stores what the readers send, many files to a transaction and a large file in many.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::Ordering;

use kindred_extract::Problem;
use kindred_store::{Base, Branch, Cause, Change, File, NewPassage, Provenance, Queue, Reading, Snapshot};
use kindred_text::SPLITTER_VERSION;
use kindred_types::{Code, ContentId, DocumentId, FileId, PassageId, Report, Result};

use crate::parcel::{Outcome, Parcel, Step, Stored};
use crate::rules::Rule;
use crate::stand_in::StandIns;

pub fn cause(problem: impl Into<Problem>) -> Cause {
    let problem = problem.into();
    Cause { code: problem.code, facts: problem.stored() }
}

/// An earlier reading of the same bytes that serves this file as it is.
pub fn known_content(library: &Snapshot, file: &File, reading: &Reading) -> Result<Option<ContentId>> {
    match library.known_content(reading, SPLITTER_VERSION)? {
        Some(known) if file.embeds_all && library.words_only_in(known)? > 0 => Ok(None),
        known => Ok(known),
    }
}

/// The contents that are partly stored, by file.
#[derive(Default)]
pub struct Drafts {
    open: HashMap<FileId, Draft>,
    /// The files whose content was replaced in this run.
    replaced: HashSet<FileId>,
}

struct Draft {
    content: ContentId,
    /// Set where the content is an earlier one, which grows in plain sight.
    growing: Option<Base>,
    /// The index of the next passage, for as long as that is one from before the file grew.
    overwrites: Option<u32>,
    /// The file's own document first.
    first: Option<Stored>,
    last: Option<Stored>,
    kept: Vec<Branch>,
    /// `None` where OCR has run already.
    stand_ins: Option<StandIns>,
}

impl Drafts {
    /// A file whose draft has gone, as all do when a source is removed, stays queued and is read again.
    pub fn store(&mut self, library: &Change, parcel: Parcel, report: &mut Report) -> Result<()> {
        let Parcel { file, steps, outcome, in_vain } = parcel;
        let earlier = self.open.remove(&file.id);
        let Some(now) =
            library.file(file.id)?.filter(|now| now.rule.is_none() && now.reads_secrets == file.reads_secrets)
        else {
            in_vain.store(true, Ordering::Relaxed);
            return Ok(());
        };
        let mut draft = match steps.first() {
            Some(Step::Begin(reading)) => Some(Draft::begin(library, reading, now.content)?),
            Some(Step::Resume { base, document, passages }) => Some(Draft::resume(base, *document, *passages)),
            _ => earlier,
        };
        if !draft.as_mut().map_or(Ok(false), |draft| draft.append(library, file.id, steps))? {
            draft = None;
        }

        let (content, changed) = match (outcome, draft) {
            (None, draft) => {
                in_vain.store(draft.is_none(), Ordering::Relaxed);
                self.open.extend(draft.map(|draft| (file.id, draft)));
                return Ok(());
            }
            (Some(Outcome::RetryAlone), _) => return Ok(library.queue_file(file.id, Queue::Alone)?),
            (Some(Outcome::Evicted), _) => return Ok(library.settle_file(&file, now.content, None)?),
            (Some(Outcome::Failed { cause, keeps }), _) => {
                return Ok(match Rule::of_cause(&cause) {
                    Some(rule) => library.settle_secret(&file, &rule.stored()),
                    None => library.settle_file(&file, now.content.filter(|_| keeps), Some(&cause)),
                }?);
            }
            (Some(Outcome::Recognised { scan, problem }), Some(draft)) => {
                let has_text = || now.content.map_or(Ok(false), |content| library.has_text(content));
                let had_text = has_text()?;
                draft.replace(library, scan, problem)?;
                // A file that had any text was counted then.
                report.indexed += u64::from(!had_text && has_text()?);
                return Ok(());
            }
            // The content may have been changed in place since the reader looked.
            (Some(Outcome::Known(reading)), _) => {
                let known = known_content(library, &file, &reading)?;
                (known, known != file.content)
            }
            (Some(Outcome::Read { reading, provenance, base, problem }), Some(mut draft)) => {
                draft.end(library, problem)?;
                (draft.complete(library, file.id, &reading, &provenance, base)?, true)
            }
            (Some(Outcome::GivenUp), _) | (Some(_), None) => return Ok(()),
        };
        let Some(content) = content else { return Ok(()) };

        // If the file has changed again it stays queued, but this text is newer than what it has.
        library.link_queued_file(file.id, content)?;
        library.settle_file(&file, Some(content), None)?;
        // Old contents wait for the queue to empty, which it never does while a file is rewritten again and again.
        if let Some(old) = now.content.filter(|&old| old != content && !self.replaced.insert(file.id)) {
            library.discard_superseded(old, file.stamp.size)?;
        }
        report.unchanged += u64::from(!changed);
        report.indexed += u64::from(changed && library.has_text(content)?);
        Ok(())
    }
}

impl Draft {
    fn new(content: ContentId) -> Self {
        Self { content, growing: None, overwrites: None, first: None, last: None, kept: Vec::new(), stand_ins: None }
    }

    fn begin(library: &Change, reading: &Reading, old: Option<ContentId>) -> Result<Self> {
        let stand_ins = reading.ocr.is_none().then(|| StandIns::new(old));
        Ok(Self { stand_ins, ..Self::new(library.begin_content(reading)?) })
    }

    fn resume(base: &Base, id: DocumentId, passages: u32) -> Self {
        let own = Some(Stored { id, bytes: None });
        Self {
            growing: Some(base.clone()),
            overwrites: Some(passages),
            first: own,
            last: own,
            ..Self::new(base.content)
        }
    }

    /// Returns whether the draft is still there.
    fn append(&mut self, library: &Change, file: FileId, steps: Vec<Step>) -> Result<bool> {
        let is_there = match &mut self.growing {
            Some(base) => library.claim(file, base)?,
            None => library.content(self.content)?.is_some(),
        };
        if !is_there {
            return Ok(false);
        }
        let mut steps = steps.into_iter().peekable();
        while let Some(step) = steps.next() {
            match (step, self.last) {
                (Step::Document(new), _) => {
                    self.drop_old_tail(library)?;
                    let id = library.add_member(self.content, &new.document, &new.branch, new.position)?;
                    library.add_details(id, &new.details)?;
                    self.last = Some(Stored { id, bytes: new.bytes });
                    self.first = self.first.or(self.last);
                }
                (Step::Resume { document, .. }, _) => {
                    library.clear_document_problem(document)?;
                    library.set_secret_rule(document, None)?;
                }
                (Step::Kept(branch), _) => self.kept.push(branch),
                (Step::Checkpoint(checkpoint), _) => library.set_checkpoint(self.content, checkpoint.as_deref())?,
                (Step::Problem(cause), Some(document)) => self.set_problem(library, document, &cause)?,
                (Step::Picture(picture), Some(document)) => library.add_picture(document.id, &picture)?,
                (Step::WordsOnly(passages), Some(document)) => library.set_words_only(document.id, passages)?,
                (Step::Passage(first), Some(document)) => {
                    let mut passages = vec![*first];
                    while let Some(Step::Passage(next)) = steps.next_if(|step| matches!(step, Step::Passage(_))) {
                        passages.push(*next);
                    }
                    self.add_passages(library, document.id, passages)?;
                }
                (Step::Begin(_), _) | (_, None) => {}
            }
        }
        if self.growing.is_some() {
            library.mark_revised(self.content)?;
        }
        Ok(true)
    }

    /// Passages that a growing document has already stay, and so keep their vectors.
    fn add_passages(&mut self, library: &Change, document: DocumentId, mut passages: Vec<NewPassage>) -> Result<()> {
        if let Some(index) = &mut self.overwrites {
            let old = library.passages(PassageId::new(document, *index), passages.len() as u32)?;
            let same = old.iter().zip(&passages).take_while(|(old, new)| **old == new.passage).count();
            *index += same as u32;
            passages.drain(..same);
            if passages.is_empty() {
                return Ok(());
            }
            self.drop_old_tail(library)?;
        }
        Ok(library.add_passages(document, passages)?)
    }

    fn drop_old_tail(&mut self, library: &Change) -> Result<()> {
        match self.overwrites.take().zip(self.first) {
            Some((index, own)) => Ok(library.truncate_document(own.id, index)?),
            None => Ok(()),
        }
    }

    fn set_problem(&mut self, library: &Change, document: Stored, cause: &Cause) -> Result<()> {
        if let Some(rule) = Rule::of_cause(cause) {
            return Ok(library.set_secret_rule(document.id, Some(&rule.stored()))?);
        }
        if cause.code == Code::NeedsOcr {
            // Its passages will not be those that the checkpoint counts.
            library.set_checkpoint(self.content, None)?;
            if self.stand_ins.as_mut().map_or(Ok(false), |stand_ins| stand_ins.fill(library, document, cause))? {
                return Ok(());
            }
        }
        Ok(library.set_document_problem(document.id, cause)?)
    }

    /// `problem` is the first document's.
    fn end(&mut self, library: &Change, problem: Option<Cause>) -> Result<()> {
        self.drop_old_tail(library)?;
        problem.zip(self.first).map_or(Ok(()), |(problem, own)| self.set_problem(library, own, &problem))
    }

    fn replace(mut self, library: &Change, scan: DocumentId, problem: Option<Cause>) -> Result<()> {
        self.end(library, problem)?;
        Ok(self.first.map_or(Ok(()), |new| library.replace_scan(scan, new.id, self.content, new.bytes))?)
    }

    /// Returns the content that is now whole, or nothing if the base has changed under it.
    fn complete(
        self,
        library: &Change,
        file: FileId,
        reading: &Reading,
        provenance: &Provenance,
        base: Option<Base>,
    ) -> Result<Option<ContentId>> {
        let content = match base.filter(|_| !self.kept.is_empty()) {
            None => self.content,
            Some(mut base) => {
                if !(library.claim(file, &mut base)?
                    && library.merge_branches(base.content, self.content, &self.kept)?)
                {
                    return Ok(None);
                }
                base.content
            }
        };
        library.set_provenance(content, provenance)?;
        library.complete_content(content, reading)?;
        Ok(Some(content))
    }
}
