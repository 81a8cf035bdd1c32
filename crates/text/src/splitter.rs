//! Turns a document's parts into passages.
//!
//! A passage is a paragraph or a clause, because a sentence that is packed in with another topic is lost to search by
//! meaning. `outline` finds the structure, `draft` says which neighbours belong together, and `cutting` where to cut
//! what is too long. Each looks only at the text nearby, so an edit changes no passage far from it.

use std::collections::BTreeSet;

use kindred_types::part::{Kind, Part, Place};
use kindred_types::{Passage, PassageKind};
use serde::{Deserialize, Serialize};

use crate::asides::{is_blob, is_figures};
use crate::cutting::{BUDGET, ends_sentence, first_cut, weight};
use crate::draft::{Draft, SLACK};
use crate::lead_ins::{is_caption, lead_in_of};
use crate::outline::{Block, Outline, Role};
use crate::tables::{TABLE_HEAD, header_of, records_hold_prose, rows_hold_prose};

/// Raise this whenever any parts would become other passages. Files are then read again, in the background.
pub const SPLITTER_VERSION: u32 = 4;

/// How many passages of tables and data are embedded in one document, and of code. Of the rest, only rows that hold
/// prose are.
const EMBEDDED_RECORDS: u32 = 100;
const EMBEDDED_CODE: u32 = 1000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cut {
    pub passage: Passage,
    pub embedded: bool,
    /// It is not embedded only because its document has too many of its kind.
    pub capped: bool,
    /// It is one of too many, but holds prose. So it is embedded, after all other work.
    pub deferred: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Splitter {
    outline: Outline,
    /// The passage that is being filled, and the one before it, which may still take a short one.
    open: Option<Draft>,
    previous: Option<Draft>,
    /// What the passages of the last block's table repeat, and that block's place.
    table: Option<(String, Place)>,
    margins: BTreeSet<String>,
    /// Whether a passage has been emitted, margins aside.
    has_begun: bool,
    records: u32,
    code: u32,
    #[serde(skip)]
    done: Vec<Cut>,
}

impl Splitter {
    /// Takes the next part, and returns the passages that it completes.
    pub fn push(&mut self, part: Part) -> Vec<Cut> {
        let text = part.text.trim_end();
        let indented = matches!(part.kind, Kind::Code | Kind::Table);
        let text = if indented { text.trim_start_matches('\n') } else { text.trim_start() };
        if text.is_empty() || part.kind == Kind::Margin && !self.is_new_margin(text) {
            return Vec::new();
        }
        let kind = if part.kind == Kind::Heading && weight(text) > BUDGET / 2 { Kind::Prose } else { part.kind };
        for block in self.outline.push(Part { text: text.to_owned(), kind, place: part.place }) {
            self.add(&block);
        }
        std::mem::take(&mut self.done)
    }

    /// Returns the last passages.
    pub fn finish(mut self) -> Vec<Cut> {
        if let Some(block) = self.outline.finish() {
            self.add(&block);
        }
        self.close();
        self.emit(true);
        self.done
    }

    /// A page's number adds nothing to find, nor does a header that was seen before with another page's number.
    fn is_new_margin(&mut self, text: &str) -> bool {
        let is_page_number = |word: &&str| word.len() <= 3 && word.bytes().all(|byte| byte.is_ascii_digit());
        let words = Vec::from_iter(text.split_whitespace().filter(|word| !is_page_number(word)));
        text.len() > 4 && self.margins.insert(words.join(" "))
    }

    fn add(&mut self, block: &Block) {
        let is_here = |place: &Place| (place.page, &place.section) == (block.place.page, &block.place.section);
        let table = self.table.take().filter(|(_, place)| block.kind == Kind::Table && is_here(place));
        let has_more_rows = table.is_some();
        if block.kind == Kind::Table {
            self.table = table.or_else(|| Some((self.table_head(&block.text), block.place.clone())));
        }
        let size = weight(&block.text);
        if !self.open.as_ref().is_some_and(|open| open.takes(block, size)) {
            self.close();
        }
        self.append(block, size, has_more_rows);
        if let Some(open) = &mut self.open {
            open.is_complete = open.is_completed_by(block, size);
        }
    }

    /// A table's header, under the caption or lead-in before it if there is room.
    fn table_head(&self, table: &str) -> String {
        let header = header_of(table);
        let before = self.open.as_ref().filter(|open| open.kind == Kind::Prose).map(Draft::last_paragraph);
        let caption = before.and_then(|text| if is_caption(text) { Some(text.to_owned()) } else { lead_in_of(text) });
        match caption.filter(|caption| weight(caption) + weight(header) <= TABLE_HEAD) {
            Some(caption) if header.is_empty() => caption,
            Some(caption) => format!("{caption}\n{header}"),
            None => header.to_owned(),
        }
    }

    /// With `has_more_rows`, the block goes on with the table before it.
    fn append(&mut self, block: &Block, size: u32, has_more_rows: bool) {
        let lines = !matches!(block.kind, Kind::Prose | Kind::Heading | Kind::Quoted);
        let mut rest = block.text.as_str();
        let mut line = block.place.line;
        while !rest.is_empty() {
            let earlier = &block.text[..block.text.len() - rest.len()];
            if !earlier.is_empty() {
                self.close();
            }
            let mut open = match self.open.take() {
                Some(mut open) => {
                    open.passage.text.push_str(block.gap.as_deref().unwrap_or("\n\n"));
                    if open.ending == Role::Heading || block.role == Role::TitledClause {
                        open.passage.heading.clone_from(&block.heading);
                    }
                    Draft { kind: block.kind, ending: block.role, ..open }
                }
                None => self.draft(block, earlier, line, has_more_rows),
            };
            let text = &mut open.passage.text;
            let filled = weight(text);
            let stays_whole = earlier.is_empty() && !lines && filled.saturating_add(size) <= BUDGET + SLACK;
            let end = if stays_whole { rest.len() } else { first_cut(rest, BUDGET.saturating_sub(filled), lines) };
            let piece;
            (piece, rest) = rest.split_at(end);
            line = line.map(|line| line.saturating_add(piece.matches('\n').count() as u32));
            text.push_str(piece);
            text.truncate(text.trim_end().len().max(open.passage.heading_bytes as usize));
            if block.kind == Kind::Heading {
                open.passage.heading_bytes = text.len() as u32;
            }
            self.open = Some(open);
        }
    }

    /// A new passage for what follows `earlier` in a block. It has only what it repeats.
    fn draft(&self, block: &Block, earlier: &str, line: Option<u32>, has_more_rows: bool) -> Draft {
        let is_within_part = !earlier.is_empty() || has_more_rows || block.gap.is_some();
        let repeated = match &self.table {
            Some((head, _)) => Some(head.as_str()).filter(|head| is_within_part && !head.is_empty()),
            // The sentences after an item's first need no lead-in.
            None => block.lead_in.as_deref().filter(|_| !ends_sentence(earlier)),
        };
        let Place { page, page_label, section, .. } = block.place.clone();
        let passage = Passage {
            text: repeated.map(|text| [text, if is_within_part { "\n" } else { "\n\n" }].concat()).unwrap_or_default(),
            heading_bytes: repeated.map_or(0, str::len) as u32,
            continues: is_within_part || repeated.is_some(),
            heading: block.heading.clone(),
            kind: PassageKind::Prose,
            page,
            page_label,
            section,
            line,
        };
        let gap = block.gap.clone().filter(|_| earlier.is_empty());
        Draft { passage, gap, kind: block.kind, opening: block.role, ending: block.role, is_complete: false }
    }

    fn close(&mut self) {
        let Some(draft) = self.open.take().filter(|open| !open.passage.own_text().trim().is_empty()) else { return };
        match &mut self.previous {
            Some(previous) if previous.absorbs(&draft) => {
                previous.passage.text.extend([draft.gap.as_deref().unwrap_or("\n\n"), draft.passage.own_text()]);
            }
            _ => {
                self.emit(false);
                self.previous = Some(draft);
            }
        }
    }

    fn emit(&mut self, is_last: bool) {
        let Some(draft) = self.previous.take() else { return };
        let passage_kind = draft.passage_kind(!self.has_begun, is_last);
        let Draft { mut passage, kind, .. } = draft;
        passage.kind = passage_kind;
        self.has_begun |= kind != Kind::Margin;
        let past = |count: &mut u32, most: u32| {
            *count += 1;
            *count > most
        };
        let meaningless = kind == Kind::Margin || is_blob(&passage.text);
        let is_surplus = match kind {
            // What is printed on pages was made to be read, however many tables it has.
            _ if meaningless || passage.page.is_some() => false,
            Kind::Code => past(&mut self.code, EMBEDDED_CODE),
            Kind::Table | Kind::Data => past(&mut self.records, EMBEDDED_RECORDS),
            _ => is_figures(&passage.text) && past(&mut self.records, EMBEDDED_RECORDS),
        };
        let deferred = match kind {
            Kind::Table => is_surplus && rows_hold_prose(passage.own_text()),
            Kind::Data => is_surplus && records_hold_prose(&passage.text),
            _ => false,
        };
        let capped = is_surplus && !deferred;
        self.done.push(Cut { passage, embedded: !meaningless && !capped, capped, deferred });
    }
}

#[cfg(test)]
mod tests;
