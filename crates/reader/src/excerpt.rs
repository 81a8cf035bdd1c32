//! An excerpt of one file's stored text, for an assistant to read.

use std::ops::RangeInclusive;

use kindred_search::place_of;
use kindred_store::Snapshot;
use kindred_types::{DocumentId, Passage, PassageId, Result, TextPart};

/// How many passages are in memory at a time.
const CHUNK: u32 = 256;

/// Which of a file's passages to give. All that is set must hold.
#[derive(Debug, Clone, Default)]
pub struct Excerpt {
    pub member: Option<String>,
    pub pages: Option<RangeInclusive<u32>>,
    pub lines: Option<RangeInclusive<u32>>,
    /// How many of those passages to pass over.
    pub skip: usize,
    /// The excerpt ends with the passage that brings it to this many bytes.
    pub bytes: usize,
}

impl Excerpt {
    /// The wanted passages of a file's documents, and whether more follow.
    pub fn read(&self, snapshot: &Snapshot, documents: &[DocumentId]) -> Result<(Vec<TextPart>, bool)> {
        let mut parts = Vec::new();
        let mut bytes = 0;
        let mut to_skip = self.skip;
        for &id in documents {
            let Some(document) = snapshot.document(id)? else { continue };
            if self.member.is_some() && document.member != self.member {
                continue;
            }
            for first in (0..document.passages).step_by(CHUNK as usize) {
                // One more than a chunk, since a passage's last line follows from the next one's first.
                let passages = snapshot.passages(PassageId::new(id, first), CHUNK + 1)?;
                for (at, passage) in passages.iter().enumerate().take(CHUNK as usize) {
                    if !self.covers(passage, passages.get(at + 1)) {
                        continue;
                    }
                    if to_skip > 0 {
                        to_skip -= 1;
                        continue;
                    }
                    if bytes >= self.bytes {
                        return Ok((parts, true));
                    }
                    bytes += passage.text.len();
                    let member = document.member.clone();
                    parts.push(TextPart { member, place: place_of(passage), text: passage.text.clone() });
                }
            }
        }
        Ok((parts, false))
    }

    fn covers(&self, passage: &Passage, next: Option<&Passage>) -> bool {
        let is_on_pages = |pages: &RangeInclusive<u32>| passage.page.is_some_and(|page| pages.contains(&page));
        let is_on_lines = |lines: &RangeInclusive<u32>| {
            passage.line.is_some_and(|line| line <= *lines.end()) && last_line(passage, next) >= Some(*lines.start())
        };
        self.pages.as_ref().is_none_or(is_on_pages) && self.lines.as_ref().is_none_or(is_on_lines)
    }
}

/// A paragraph may have been wrapped over more lines than its text shows, though not over more than it has words.
fn last_line(passage: &Passage, next: Option<&Passage>) -> Option<u32> {
    let first = passage.line?;
    let text = &passage.text;
    let wrapped = next.and_then(|next| next.line).unwrap_or(first + text.split_whitespace().count() as u32);
    Some(wrapped.saturating_sub(1).max(first + text.matches('\n').count() as u32))
}
