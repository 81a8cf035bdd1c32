//! Follows a document's structure: which clause each block of text stands under, and which lead-in an item completes.

use std::collections::VecDeque;

use kindred_types::part::{Kind, Part, Place};
use serde::{Deserialize, Serialize};

use crate::asides::{is_footer, is_mail_headers, names_a_listing};
use crate::cutting::{BUDGET, SENTENCE, ends_item, ends_sentence, weight};
use crate::divisions::divisions;
use crate::lead_ins::{LEAD_IN, lead_in_of, speaker_of};
use crate::markers::{Marker, Style};
use crate::titles::{marker_and_title, title_line};

/// No real outline is deeper.
const MOST_LEVELS: usize = 8;
/// How many speakers of a conversation are remembered.
const MOST_SPEAKERS: usize = 16;
/// A numbered sentence of this weight is a clause, though a lead-in such as "The parties agree:" came before it.
const CLAUSE: u32 = 4 * SENTENCE;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Paragraph,
    /// A heading that stands alone, whether or not the format marks it.
    Heading,
    /// It starts with a title of its own.
    TitledClause,
    /// "4. The tenant shall", whose subject is not that of 3.
    Clause,
    /// "4.2 The tenant shall", whose subject is that of 4.1.
    Subclause,
    /// An item of a list, or the rest of a sentence that a break has parted.
    Item,
    /// What one speaker says in a conversation.
    Turn,
    /// A mail's signature, or a mailing list's footer.
    Footer,
}

/// A part, or one of its divisions.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Block {
    pub text: String,
    pub kind: Kind,
    pub place: Place,
    /// The white space before it, if it is not the first of its part.
    pub gap: Option<String>,
    pub role: Role,
    /// The innermost heading or title that it stands under, or its own.
    pub heading: Option<String>,
    /// What an item completes.
    pub lead_in: Option<String>,
}

/// A clause, item or paragraph that what follows may belong to.
#[derive(Clone, Serialize, Deserialize)]
struct Level {
    marker: Option<Marker>,
    title: Option<String>,
    /// Its last sentence, if that introduces a list.
    lead_in: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Outline {
    section: Option<String>,
    heading: Option<String>,
    /// The outermost first.
    levels: Vec<Level>,
    /// A line that is a heading if text follows it, and an item if its sibling does.
    held: Option<Block>,
    previous: Option<Previous>,
    /// The format marks its headings, or it is a mail. A line without a number is then no heading.
    needs_no_guesses: bool,
    speakers: VecDeque<String>,
}

/// What matters of the block before.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Previous {
    role: Role,
    is_lone_title: bool,
    leads_in: bool,
    ends_item: bool,
    ends_sentence: bool,
}

impl Outline {
    /// Takes a part whose text is trimmed, and returns the blocks whose role is now known.
    pub fn push(&mut self, Part { text, kind, mut place }: Part) -> Vec<Block> {
        let is_listing = self.heading.as_deref().is_some_and(names_a_listing);
        let is_divided = kind == Kind::Prose && !is_listing && !is_footer(&text);
        let ranges = if is_divided { divisions(&text) } else { Vec::from_iter(std::iter::once(0..text.len())) };
        let mut done = Vec::new();
        let mut last = 0..0;
        for range in ranges {
            let lines = text[last.start..range.start].matches('\n').count() as u32;
            place.line = place.line.map(|line| line.saturating_add(lines));
            let block = Block {
                text: text[range.clone()].to_owned(),
                kind,
                place: place.clone(),
                gap: (range.start > 0).then(|| text[last.end..range.start].to_owned()),
                role: Role::Paragraph,
                heading: None,
                lead_in: None,
            };
            last = range;
            if let Some(held) = self.held.take() {
                let is_heading = self.is_heading(&held, &block);
                done.push(self.classify(held, is_heading));
            }
            if is_divided && is_lone_title(&block.text) {
                self.held = Some(block);
            } else {
                done.push(self.classify(block, false));
            }
        }
        done
    }

    pub fn finish(&mut self) -> Option<Block> {
        let held = self.held.take()?;
        Some(self.classify(held, false))
    }

    fn is_heading(&self, line: &Block, next: &Block) -> bool {
        let next_marker = marker_and_title(&next.text).map(|(marker, _)| marker);
        match marker_and_title(&line.text) {
            Some((marker, _)) => {
                let has_sibling = next_marker.is_some_and(|next| next.style == marker.style);
                let is_last_item = self.previous.is_some_and(|previous| previous.is_lone_title)
                    && self.levels.last().and_then(|level| level.marker).is_some_and(|last| marker.follows(&last));
                let has_text = next.gap.is_some() || line.gap.is_none();
                marker.numbers_sections() && has_text && !has_sibling && !is_last_item
            }
            None => {
                let opens_text = match next_marker {
                    Some(marker) => marker.value <= 1,
                    None => next.text.starts_with(char::is_uppercase) && weight(&next.text) >= SENTENCE,
                };
                self.may_guess_heading(line) && next.kind == Kind::Prose && opens_text
            }
        }
    }

    /// On a printed page the type has told the headings. A line with digits is more often a date or an address.
    fn may_guess_heading(&self, block: &Block) -> bool {
        let has_digits = block.text.lines().next().is_some_and(|line| line.contains(char::is_numeric));
        let is_set_off = self.previous.is_none_or(|previous| !previous.leads_in && !previous.ends_item);
        !self.needs_no_guesses && block.place.page.is_none() && !has_digits && is_set_off
    }

    /// Gives a block its role, heading and lead-in.
    fn classify(&mut self, mut block: Block, is_heading: bool) -> Block {
        if block.place.section != self.section {
            self.section.clone_from(&block.place.section);
            self.heading = None;
            self.levels.clear();
        }
        match block.kind {
            Kind::Heading => {
                // The first is the document's title, which even plain text has.
                self.needs_no_guesses |= self.previous.is_some();
                self.heading = Some(block.text.clone());
                self.levels.clear();
                block.role = Role::Heading;
            }
            Kind::Prose if is_footer(&block.text) => block.role = Role::Footer,
            Kind::Prose if self.heading.as_deref().is_some_and(names_a_listing) => {}
            Kind::Prose => match marker_and_title(&block.text) {
                Some((marker, title)) => self.classify_marked(&mut block, marker, title, is_heading),
                None => self.classify_unmarked(&mut block, is_heading),
            },
            Kind::Data => self.needs_no_guesses |= is_mail_headers(&block.text),
            _ => {}
        }
        block.heading = self.levels.iter().rev().find_map(|level| level.title.clone()).or(self.heading.clone());
        if block.kind != Kind::Margin {
            let is_text = block.kind == Kind::Prose && block.role != Role::Heading;
            self.previous = Some(Previous {
                role: block.role,
                is_lone_title: is_text && is_lone_title(&block.text),
                leads_in: is_text && lead_in_of(&block.text).is_some(),
                ends_item: is_text && ends_item(&block.text),
                ends_sentence: !is_text || ends_sentence(&block.text),
            });
        }
        block
    }

    fn classify_marked(&mut self, block: &mut Block, marker: Marker, title: Option<usize>, is_heading: bool) {
        let follows_one = |marker: &Marker| self.markers().any(|(_, earlier)| marker.follows(&earlier));
        let after_lead_in = self.previous.is_some_and(|previous| previous.leads_in);
        let marker = marker.as_letter().filter(|letter| follows_one(letter) && !after_lead_in).unwrap_or(marker);
        // "J. Okafor" starts as a clause does.
        if marker.style == Style::Capital && marker.value > 1 && !follows_one(&marker) && !is_heading {
            return self.classify_unmarked(block, false);
        }
        let after_item = self.previous.is_some_and(|previous| previous.role == Role::Item) && follows_one(&marker);
        if !(after_lead_in && marker.value <= 1 && !is_heading) {
            self.leave_for(&marker);
        }

        let size = weight(&block.text);
        let has_lead_in = self.levels.last().is_some_and(|parent| parent.lead_in.is_some());
        // "2. Select Settings. The menu opens." is a step among steps.
        let is_step = size < 2 * SENTENCE && (has_lead_in || after_item);
        let title = title.filter(|_| is_heading || !is_step && !is_lone_title(&block.text));
        let is_sentence = block.text[marker.bytes..].trim_start().starts_with(|first: char| !first.is_lowercase())
            && !ends_item(&block.text);
        let is_listed = has_lead_in && size < CLAUSE || block.gap.is_some() && size < 2 * SENTENCE;
        block.role = match marker.style {
            _ if is_heading => Role::Heading,
            _ if title.is_some() => Role::TitledClause,
            _ if !marker.numbers_sections() || !is_sentence || is_listed => Role::Item,
            Style::Number(2..) => Role::Subclause,
            _ => Role::Clause,
        };
        if block.role == Role::Item {
            block.lead_in = self.lead_in();
        } else if let Some(parent) = self.levels.last_mut().filter(|_| marker.numbers_sections()) {
            parent.lead_in = None;
        }
        let title = title.map(|end| Vec::from_iter(block.text[..end].split_whitespace()).join(" "));
        let lead_in = if is_heading { None } else { lead_in_of(&block.text) };
        self.enter(Level { marker: Some(marker), title, lead_in });
    }

    fn classify_unmarked(&mut self, block: &mut Block, is_heading: bool) {
        let has_title_line =
            !is_lone_title(&block.text) && self.may_guess_heading(block) && opens_with_title(&block.text);
        if let Some(end) = title_line(&block.text).filter(|_| is_heading || has_title_line) {
            // What has no number ranks below a numbered title that it directly follows, and above all else.
            if self.previous.is_none_or(|previous| previous.role != Role::Heading) {
                self.levels.clear();
            }
            block.role = if is_heading { Role::Heading } else { Role::TitledClause };
            let lead_in = if is_heading { None } else { lead_in_of(&block.text[end..]) };
            return self.enter(Level { marker: None, title: Some(block.text[..end].to_owned()), lead_in });
        }
        if self.is_turn(&block.text) {
            block.role = Role::Turn;
            return;
        }
        let runs_on = block.text.starts_with(char::is_lowercase);
        let is_in_unmarked_list =
            self.levels.last().is_some_and(|list| list.marker.is_none()) || ends_item(&block.text);
        let goes_on = |previous: Previous| {
            let is_next_item = previous.ends_item && previous.role == Role::Item && is_in_unmarked_list;
            previous.leads_in || is_next_item || runs_on && !previous.ends_sentence
        };
        if self.previous.is_some_and(goes_on) {
            block.role = Role::Item;
            block.lead_in = self.lead_in();
        } else {
            self.end_lists();
        }
        if let Some(lead_in) = lead_in_of(&block.text) {
            // Of "Name:" and "Address:" in a form, the second does not complete the first.
            self.levels.pop_if(|last| last.marker.is_none() && last.title.is_none());
            self.enter(Level { marker: None, title: None, lead_in: Some(lead_in) });
        }
    }

    /// A label is a speaker's once it has come before.
    fn is_turn(&mut self, text: &str) -> bool {
        let Some(speaker) = speaker_of(text) else { return false };
        let is_known = self.speakers.iter().any(|known| known == speaker);
        if !is_known {
            self.speakers.truncate(MOST_SPEAKERS - 1);
            self.speakers.push_front(speaker.to_owned());
        }
        is_known || self.previous.is_some_and(|previous| previous.role == Role::Turn)
    }

    /// The markers of the open levels with their depths, the innermost first.
    fn markers(&self) -> impl Iterator<Item = (usize, Marker)> + Clone {
        self.levels.iter().enumerate().rev().filter_map(|(depth, level)| Some((depth, level.marker?)))
    }

    /// Closes the level of a marker's sibling, and all within it.
    fn leave_for(&mut self, marker: &Marker) {
        let is_outranked = |earlier: &Marker| match (marker.style, earlier.style) {
            (Style::Number(depth), Style::Number(other)) => other >= depth,
            (style, other) => style == other,
        };
        let sibling = self.markers().find(|(_, earlier)| marker.follows(earlier));
        let sibling = sibling.or_else(|| self.markers().filter(|(_, earlier)| is_outranked(earlier)).last());
        match sibling {
            Some((depth, _)) => self.levels.truncate(depth),
            None if marker.numbers_sections() => self.end_lists(),
            None => {}
        }
    }

    /// Closes all but the sections, and no later item completes one of those.
    fn end_lists(&mut self) {
        let is_section = |level: &Level| level.title.is_some() || level.marker.is_some_and(|it| it.numbers_sections());
        while self.levels.pop_if(|level| !is_section(level)).is_some() {}
        self.levels.iter_mut().for_each(|level| level.lead_in = None);
    }

    fn enter(&mut self, level: Level) {
        self.levels.truncate(MOST_LEVELS - 1);
        self.levels.push(level);
    }

    /// The innermost lead-in, after as many of those around it as fit.
    fn lead_in(&self) -> Option<String> {
        let mut outwards = self.levels.iter().rev().filter_map(|level| level.lead_in.as_deref());
        let mut all = outwards.next()?.to_owned();
        for outer in outwards {
            if weight(outer) + weight(&all) > LEAD_IN {
                break;
            }
            all = format!("{outer} {all}");
        }
        Some(all)
    }
}

/// Whether it has the form of a heading, with nothing after it.
fn is_lone_title(text: &str) -> bool {
    let end = match marker_and_title(text) {
        Some((_, title)) => title,
        None => title_line(text).filter(|_| !text.ends_with(['.', ':'])),
    };
    end.is_some_and(|end| text[end..].trim_start_matches(['.', ':']).is_empty())
}

/// A title's line with whole sentences under it, as an address does not have.
fn opens_with_title(text: &str) -> bool {
    let Some((title, body)) = text.split_once('\n') else { return false };
    let first_line = body.lines().next().unwrap_or_default();
    !title.trim_end().ends_with(['.', ':']) && first_line.len() > 2 * title.len() && weight(body) >= BUDGET / 8
}
