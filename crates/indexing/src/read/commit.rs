//! Stores what the readers send, many files to a transaction and a large file in many.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::Ordering;

use kindred_store::{Change, Extraction, File, Queue, Snapshot};
use kindred_text::SPLITTER_VERSION;
use kindred_types::{ContentId, FileId, Report, Result};

use crate::read::batch::{Batch, Outcome, Step};
use crate::read::draft::Draft;
use crate::scan::rules::Rule;

/// An earlier reading of the same bytes that serves this file as it is.
pub fn known_content(snapshot: &Snapshot, file: &File, extraction: &Extraction) -> Result<Option<ContentId>> {
    match snapshot.known_content(extraction, SPLITTER_VERSION)? {
        Some(known) if file.embeds_all && snapshot.words_only_in(known)? > 0 => Ok(None),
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

impl Drafts {
    /// A file whose draft has gone, as all do when a source is removed, stays queued and is read again.
    pub fn store(&mut self, change: &Change, batch: Batch, report: &mut Report) -> Result<()> {
        let Batch { file, steps, outcome, cancelled } = batch;
        let earlier = self.open.remove(&file.id);
        let Some(now) =
            change.file(file.id)?.filter(|now| now.rule.is_none() && now.reads_secrets == file.reads_secrets)
        else {
            cancelled.store(true, Ordering::Relaxed);
            return Ok(());
        };
        let mut draft = match steps.first() {
            Some(Step::Start(start)) => Some(Draft::start(change, start, now.content)?),
            _ => earlier,
        };
        if let Some(open) = &mut draft
            && !open.append(change, file.id, steps)?
        {
            draft = None;
        }

        let (content, changed) = match (outcome, draft) {
            (None, draft) => {
                cancelled.store(draft.is_none(), Ordering::Relaxed);
                self.open.extend(draft.map(|draft| (file.id, draft)));
                return Ok(());
            }
            (Some(Outcome::RetryAlone), _) => return Ok(change.queue_file(file.id, Queue::Alone)?),
            (Some(Outcome::Evicted), _) => return Ok(change.settle_file(&file, now.content, None)?),
            (Some(Outcome::Failed { cause, keeps }), _) => {
                return Ok(match Rule::of_cause(&cause) {
                    Some(rule) => change.settle_secret(&file, &rule.stored()),
                    None => change.settle_file(&file, now.content.filter(|_| keeps), Some(&cause)),
                }?);
            }
            (Some(Outcome::Recognised { scan, problem }), Some(draft)) => {
                let has_text = || now.content.map_or(Ok(false), |content| change.has_text(content));
                let had_text = has_text()?;
                draft.replace_scan(change, scan, problem)?;
                // A file that had any text was counted then.
                report.indexed += u64::from(!had_text && has_text()?);
                return Ok(());
            }
            // The content may have been changed in place since the reader looked.
            (Some(Outcome::Known(extraction)), _) => {
                let known = known_content(change, &file, &extraction)?;
                (known, known != file.content)
            }
            (Some(Outcome::Read { extraction, provenance, problem }), Some(draft)) => {
                (draft.complete(change, file.id, &extraction, &provenance, problem)?, true)
            }
            (Some(Outcome::Cancelled), _) | (Some(_), None) => return Ok(()),
        };
        let Some(content) = content else { return Ok(()) };

        // If the file has changed again it stays queued, but this text is newer than what it has.
        change.link_queued_file(file.id, content)?;
        change.settle_file(&file, Some(content), None)?;
        // Old contents wait for the queue to empty, which it never does while a file is rewritten again and again.
        if let Some(old) = now.content.filter(|&old| old != content && !self.replaced.insert(file.id)) {
            change.discard_superseded(old, file.stamp.size)?;
        }
        report.unchanged += u64::from(!changed);
        report.indexed += u64::from(changed && change.has_text(content)?);
        Ok(())
    }
}
