//! A passage in the making, and the rules for what it takes in.

use kindred_types::part::Kind;
use kindred_types::{Passage, PassageKind};
use serde::{Deserialize, Serialize};

use crate::asides::{is_aside, is_mail_headers, is_title_block};
use crate::cohesion::share_subject;
use crate::cutting::{BUDGET, SENTENCE, TOKEN, ends_sentence, fingerprint, weight};
use crate::lead_ins::{ends_in_colon, is_caption};
use crate::markers::Marker;
use crate::outline::{Block, Role};

/// How far past the budget a passage may go to keep a paragraph whole, or to take a scrap.
pub const SLACK: u32 = BUDGET / 8;
/// With fewer words a passage is a scrap, unless it has a heading or is a sentence that its author set apart.
const FEWEST_WORDS: u32 = 12;
const FEWEST_WORDS_OF_A_SENTENCE: u32 = 4;
/// A lighter passage joins a neighbour on the same subject.
const SHORT: u32 = 64 * TOKEN;
/// A longer heading states something, as a slide's title or a line in bold type often does.
const HEADING_WORDS: u32 = 8;
/// With so many words, a document's first heading is its title, and no note's label.
const TITLE_WORDS: u32 = 5;
/// From this weight, a run of items, turns or short paragraphs may end.
const AMPLE: u32 = 120 * TOKEN;

/// A passage in the making.
#[derive(Clone, Serialize, Deserialize)]
pub struct Draft {
    pub passage: Passage,
    /// The white space before it, if it starts within a part.
    pub gap: Option<String>,
    /// Of its last block, which gives it its character.
    pub kind: Kind,
    /// The roles of its first and its last block.
    pub opening: Role,
    pub ending: Role,
    /// It takes no more paragraphs, though it may take the items that it introduces.
    pub is_complete: bool,
}

impl Draft {
    /// Whether the next block, whose weight is `size`, goes into this passage.
    pub fn takes(&self, block: &Block, size: u32) -> bool {
        let Passage { text, page, section, .. } = &self.passage;
        let filled = weight(text);
        let total = filled.saturating_add(size).saturating_add(TOKEN);
        let is_heading = block.role == Role::Heading;
        if (*page, section) != (block.place.page, &block.place.section)
            || !may_mix((self.kind, self.ending), (block.kind, block.role))
        {
            return false;
        }
        if self.ending == Role::Heading {
            return !is_heading || total <= BUDGET / 2;
        }
        if is_heading || block.role == Role::TitledClause {
            return false;
        }
        if self.introduces(block) {
            return filled <= AMPLE || total <= BUDGET + SLACK && block.kind == Kind::Prose;
        }
        let is_same_kind = self.kind == block.kind;
        match block.role {
            _ if block.kind == Kind::Margin || block.role == Role::Footer => total <= BUDGET,
            Role::Item if is_same_kind => total <= BUDGET && !self.has_ended_run(),
            // A question starts the passage that holds its answer.
            Role::Turn if is_same_kind && block.text.ends_with('?') => total <= AMPLE,
            Role::Turn if is_same_kind => filled <= BUDGET / 4 || total <= BUDGET && !self.has_ended_run(),
            _ if self.is_complete => false,
            // A few words such as "Note" belong to what follows them.
            _ if !is_same_kind || stands_alone(&block.text, size) => {
                filled <= BUDGET / 2 && words(text) < FEWEST_WORDS && (page.is_some() || !ends_sentence(text))
            }
            _ => total <= BUDGET,
        }
    }

    /// Whether it ends in a lead-in, a question or a caption that the block completes.
    fn introduces(&self, block: &Block) -> bool {
        let last = self.last_paragraph();
        let is_question = last.ends_with(['?', '？']) && weight(last) < 3 * SENTENCE && !block.text.ends_with('?');
        self.kind == Kind::Prose
            && match block.kind {
                Kind::Prose => block.role != Role::Clause && (ends_in_colon(last) || is_question),
                Kind::Table => ends_in_colon(last) || is_caption(last),
                _ => false,
            }
    }

    /// `block` is its last.
    pub fn is_completed_by(&self, block: &Block, size: u32) -> bool {
        let ends_scraps = weight(&self.passage.text) >= 3 * SENTENCE && is_boundary(&block.text);
        block.role == Role::TitledClause || stands_alone(&block.text, size) || ends_scraps
    }

    /// The items that fit with their own lead-in stay with it.
    fn has_ended_run(&self) -> bool {
        let is_run = matches!(self.opening, Role::Item | Role::Turn);
        is_run && weight(&self.passage.text) >= AMPLE && is_boundary(self.last_line())
    }

    /// Whether the finished passage after this one is better as a part of it.
    pub fn absorbs(&self, next: &Self) -> bool {
        let (first, second) = (&self.passage, &next.passage);
        let weights = [weight(&first.text), weight(second.own_text())];
        let total = weights[0] + weights[1] + TOKEN;
        let is_cut_off = second.continues_paragraph() && next.gap.is_none();
        if (first.page, &first.section) != (second.page, &second.section)
            || !may_mix((self.kind, self.ending), (next.kind, next.opening))
            || matches!(next.opening, Role::Heading | Role::TitledClause)
            || self.ending == Role::Heading
            || next.kind == Kind::Margin
            || is_cut_off
            || total > BUDGET + SLACK
        {
            return false;
        }
        let is_caption_below = self.kind == Kind::Table && next.kind == Kind::Prose && is_caption(&second.text);
        if next.is_scrap() || is_caption_below {
            return true;
        }
        let is_in_clause = second.heading.as_deref().and_then(Marker::of).is_some_and(|marker| !marker.needs_title);
        let is_due = (self.kind, next.kind) == (Kind::Prose, Kind::Prose)
            && first.heading == second.heading
            && total <= BUDGET
            && weights[0].min(weights[1]) < SHORT
            && !(weights[0] >= AMPLE && is_boundary(&second.text));
        is_due
            && match next.opening {
                Role::Clause => false,
                Role::Subclause | Role::Item => true,
                _ if ends_in_colon(&second.text) => true,
                // Only in notes can one short paragraph be a subject of its own.
                _ if weights[1] < 2 * SENTENCE && (second.page.is_some() || is_in_clause) => true,
                _ => share_subject(&first.text, &second.text),
            }
            && is_aside(&first.text, None) == is_aside(&second.text, None)
    }

    /// Too little to be shown as a hit. On a printed page, where a paragraph ends is only the reader's guess.
    fn is_scrap(&self) -> bool {
        let text = self.passage.own_text();
        let is_sentence = self.passage.page.is_none() && ends_sentence(text);
        words(text) < if is_sentence { FEWEST_WORDS_OF_A_SENTENCE } else { FEWEST_WORDS }
    }

    pub fn last_paragraph(&self) -> &str {
        self.passage.text.rsplit("\n\n").next().unwrap_or_default()
    }

    fn last_line(&self) -> &str {
        let text = &self.passage.text;
        text[text.ceil_char_boundary(text.len().saturating_sub(24))..].rsplit('\n').next().unwrap_or_default()
    }

    /// `is_first` and `is_last` say where it stands in its document.
    pub fn passage_kind(&self, is_first: bool, is_last: bool) -> PassageKind {
        let Passage { text, heading, heading_bytes, .. } = &self.passage;
        let first_paragraph = text[*heading_bytes as usize..].trim_start().split("\n\n").next().unwrap_or_default();
        let is_lone_heading = self.ending == Role::Heading && words(text) < HEADING_WORDS;
        match self.kind {
            Kind::Margin => PassageKind::Aside,
            Kind::Quoted => PassageKind::Quoted,
            Kind::Data if is_first && is_mail_headers(first_paragraph) => {
                let is_whole_mail = is_last && !text.ends_with(first_paragraph);
                if is_whole_mail { PassageKind::Prose } else { PassageKind::TitleBlock }
            }
            Kind::Table | Kind::Code | Kind::Data => PassageKind::Preformatted,
            _ if is_first && !is_last && self.is_title_block() => PassageKind::TitleBlock,
            // A title with no text at all is the whole document.
            _ if is_lone_heading && !(is_first && is_last) => PassageKind::Aside,
            _ if self.ending == Role::Footer || is_aside(text, heading.as_deref()) => PassageKind::Aside,
            _ => PassageKind::Prose,
        }
    }

    /// For a document's first passage: a title that is alone, or has only authors, an address or a number under it.
    fn is_title_block(&self) -> bool {
        let Passage { text, page, heading_bytes, .. } = &self.passage;
        let (title, below) = text.split_at(*heading_bytes as usize);
        let is_byline = words(title) >= TITLE_WORDS && words(below) < TITLE_WORDS && !ends_sentence(below);
        self.ending == Role::Heading || is_byline || *page == Some(1) && is_title_block(text)
    }
}

/// A margin, a footer and what a reply quotes never share a passage with other text.
fn may_mix(first: (Kind, Role), second: (Kind, Role)) -> bool {
    let class = |(kind, role)| (kind == Kind::Margin, kind == Kind::Quoted, role == Role::Footer);
    class(first) == class(second)
}

/// Whether a paragraph is more than a scrap. `size` is its weight.
fn stands_alone(text: &str, size: u32) -> bool {
    size >= 3 * SENTENCE || size >= SENTENCE && ends_sentence(text)
}

/// A run ends where the text says, not where the count does, so that it ends there after an edit too.
fn is_boundary(text: &str) -> bool {
    fingerprint(text.as_bytes()).is_multiple_of(4)
}

/// Counts no further than `FEWEST_WORDS`. In a script without spaces, two characters make about a word.
fn words(text: &str) -> u32 {
    let run = |run: &str| (run.chars().filter(|&letter| crate::is_unspaced(letter)).count() as u32 / 2).max(1);
    text.split_whitespace().take(FEWEST_WORDS as usize).map(run).sum()
}
