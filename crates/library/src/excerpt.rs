//! An excerpt of one file's stored text, for an assistant to read.

use std::ops::RangeInclusive;
use std::path::Path;

use kindred_search::place_of;
use kindred_types::{Passage, PassageId};

use crate::paths::documents_at;
use crate::types::TextPart;
use crate::{Library, Result};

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
    /// It ends with the passage that reaches this much text.
    pub bytes: usize,
}

/// The name under which [`Excerpt`] was released.
pub type Stretch = Excerpt;

impl Library {
    /// Passages of a file as the library has them, and whether more follow. The file itself is not opened.
    pub fn stored_text(&self, path: &Path, excerpt: &Excerpt) -> Result<(Vec<TextPart>, bool)> {
        self.read(|library| {
            let (mut parts, mut bytes, mut to_skip) = (Vec::new(), 0, excerpt.skip);
            for id in documents_at(library, path)?.1 {
                let document = library
                    .document(id)?
                    .filter(|document| excerpt.member.is_none() || document.member == excerpt.member)
                    .unwrap_or_default();
                for first in (0..document.passages).step_by(CHUNK as usize) {
                    let mut passages = library.passages(PassageId::new(id, first), CHUNK + 1)?.into_iter().peekable();
                    for _ in 0..CHUNK {
                        let Some(passage) = passages.next() else { break };
                        let last_line = last_line(&passage, passages.peek());
                        let on_pages = excerpt
                            .pages
                            .as_ref()
                            .is_none_or(|pages| passage.page.is_some_and(|page| pages.contains(&page)));
                        let on_lines = excerpt.lines.as_ref().is_none_or(|lines| {
                            passage.line.is_some_and(|line| line <= *lines.end()) && last_line >= Some(*lines.start())
                        });
                        match on_pages && on_lines {
                            false => {}
                            true if to_skip > 0 => to_skip -= 1,
                            true if bytes >= excerpt.bytes => return Ok((parts, true)),
                            true => {
                                bytes += passage.text.len();
                                parts.push(TextPart {
                                    member: document.member.clone(),
                                    place: place_of(&passage),
                                    text: passage.text,
                                });
                            }
                        }
                    }
                }
            }
            Ok((parts, false))
        })
    }
}

/// A paragraph may have been wrapped over more lines than its text shows, though not over more than it has words.
fn last_line(passage: &Passage, next: Option<&Passage>) -> Option<u32> {
    let (first, text) = (passage.line?, &passage.text);
    let wrapped = next.and_then(|next| next.line).unwrap_or(first + text.split_whitespace().count() as u32);
    Some(wrapped.saturating_sub(1).max(first + text.matches('\n').count() as u32))
}
