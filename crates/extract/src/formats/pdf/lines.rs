//! Gathers glyphs into words and lines.

use super::geometry::Rect;
use super::glyphs::{Glyph, NARROW_SPACE, Style, Word, is_right_to_left};
use super::{bidi, letter_spacing, note_marks};
use crate::wrapping::is_unspaced;

/// Type this much larger than the page's body is a heading: 12 points over 10, or 14 over 12.
pub(super) const HEADING_SIZE: f32 = 1.14;
/// In font sizes. A wider gap parts two words even where no space was drawn.
const WORD_GAP: f32 = 0.5;
/// Where the letters overlap by more than this, so narrow a gap is a space.
const TIGHT_TRACKING: f32 = -0.015;
const TIGHT_WORD_GAP: f32 = 0.1;

#[derive(Debug, Clone)]
pub(super) struct Line {
    pub words: Vec<Word>,
    /// Turned upright. Its height is that of the main type, without raised or lowered marks.
    pub frame: Rect,
    /// Of most of its letters. Bold only if nearly all are.
    pub style: Style,
    pub right_to_left: bool,
}

impl Line {
    pub fn new(words: Vec<Word>) -> Option<Self> {
        let mut by_size: Vec<&Word> = words.iter().collect();
        by_size.sort_by(|a, b| a.style.size.total_cmp(&b.style.size));
        let letters: usize = words.iter().map(|word| word.text.len()).sum();
        let mut passed = 0;
        let main = by_size.into_iter().find(|word| {
            passed += word.text.len();
            passed * 2 > letters
        })?;
        let bold: usize = words.iter().filter(|word| word.style.bold).map(|word| word.text.len()).sum();
        let monospaced = words.iter().all(|word| word.style.monospaced || !word.text.contains(char::is_alphabetic));
        let style =
            Style { bold: bold * 10 >= letters * 9, monospaced: monospaced && main.style.monospaced, ..main.style };
        let Rect { left, right, .. } = words.iter().map(|word| word.rect).reduce(Rect::union)?.upright(style.flow);
        let frame = Rect { left, right, ..main.rect.upright(style.flow) };
        let right_to_left = bidi::is_mostly_right_to_left(words.iter().flat_map(|word| word.text.chars()));
        Some(Self { words, frame, style, right_to_left })
    }

    /// The blank stretch before each word but the first, with that word's index.
    pub fn gaps(&self) -> impl Iterator<Item = (usize, Rect)> {
        self.words.windows(2).enumerate().map(|(index, pair)| {
            let (a, b) = (pair[0].rect.upright(self.style.flow), pair[1].rect.upright(self.style.flow));
            (index + 1, Rect { left: a.right.min(b.right), right: a.left.max(b.left), ..self.frame })
        })
    }

    /// Whether this is the rest of `last`, which a formula's stacked indices or fraction broke off.
    fn carries_on(&self, last: &Self) -> bool {
        let size = self.style.size.max(last.style.size);
        self.style.flow == last.style.flow
            && (self.frame.bottom - last.frame.bottom).abs() < 0.85 * size
            && (-2.0 * size..0.6 * size).contains(&(self.frame.left - last.frame.right))
            && self.frame.left > last.frame.left
    }

    pub fn first_word(&self) -> &str {
        self.words.first().map_or("", |word| &word.text)
    }

    pub fn last_word(&self) -> &str {
        self.words.last().map_or("", |word| &word.text)
    }

    pub fn chars(&self) -> usize {
        self.words.iter().map(|word| word.text.chars().count()).sum()
    }

    pub fn ends_clause(&self) -> bool {
        ends_sentence(self.last_word()) || self.last_word().ends_with([':', ';'])
    }

    pub fn starts_lowercase(&self) -> bool {
        self.first_word().starts_with(char::is_lowercase)
    }

    /// In font sizes: how far `lower` stands below this line.
    pub fn leading(&self, lower: &Self) -> f32 {
        (lower.frame.bottom - self.frame.bottom) / self.style.size
    }
}

/// The box around some lines.
pub(super) fn frame<'a>(lines: impl IntoIterator<Item = &'a Line>) -> Rect {
    lines.into_iter().map(|line| line.frame).reduce(Rect::union).unwrap_or_default()
}

pub(super) fn ends_sentence(word: &str) -> bool {
    let word = word.trim_end().trim_end_matches(['"', '”', '“', '’', '»', ')', '」']);
    word.ends_with(['.', '!', '?', '。', '！', '？', '؟', '।'])
}

pub(super) fn from_glyphs(glyphs: &[Glyph]) -> Vec<Line> {
    let page_right_to_left = bidi::is_mostly_right_to_left(glyphs.iter().map(|glyph| glyph.char));
    let mut lines = Vec::new();
    let mut rest = glyphs;
    while !rest.is_empty() {
        let (line, after) = rest.split_at(line_length(rest));
        let words = if line.iter().any(|glyph| is_right_to_left(glyph.char)) {
            words(&bidi::logical_order(line, page_right_to_left), f32::INFINITY)
        } else {
            letter_spacing::close_up(words(line, WORD_GAP))
        };
        match (Line::new(words), lines.pop()) {
            (Some(line), Some(last)) if line.carries_on(&last) => {
                lines.extend(Line::new([last.words, line.words].concat()))
            }
            (line, last) => lines.extend(last.into_iter().chain(line)),
        }
        rest = after;
    }
    lines
}

/// How many of the first glyphs lie on one line.
fn line_length(glyphs: &[Glyph]) -> usize {
    let mut main = glyphs[0];
    let mut both_ways = is_right_to_left(main.char);
    let on_line = |pair: &&[Glyph]| {
        let (last, glyph) = (&pair[0], &pair[1]);
        both_ways |= is_right_to_left(glyph.char);
        let (line, here) = (main.upright(), glyph.upright());
        let level = line.shared_height(here) >= 0.45 * line.height().min(here.height());
        let onwards = both_ways || here.left > last.upright().left - 2.0 * main.style.size;
        let stays = glyph.style.flow == main.style.flow && level && onwards;
        // The line is measured by its letters: not by an index, and not by an initial that spans several lines.
        if glyph.style.size >= 0.85 * main.style.size || glyph.style.size < 0.5 * main.style.size {
            main = *glyph;
        }
        stays
    };
    1 + glyphs.windows(2).take_while(on_line).count()
}

fn words(glyphs: &[Glyph], word_gap: f32) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let mut last: Option<&Glyph> = None;
    let mut last_gap = 0.0;
    for (index, glyph) in glyphs.iter().enumerate() {
        if glyph.char == char::REPLACEMENT_CHARACTER {
            // Lists take their bullets from fonts of symbols, which do not say what they mean.
            if index == 0 && glyphs.get(1).is_some_and(|next| next.spaced && next.char.is_alphanumeric()) {
                words.push(Word { text: "•".into(), rect: glyph.rect, style: glyph.style, spaced: true });
                continue;
            }
            // It has no text, but leaves no gap either.
            words.last_mut().into_iter().for_each(|word| word.rect = word.rect.union(glyph.rect));
            last_gap = 0.0;
            continue;
        }
        let gap = last.map_or(0.0, |last| -last.upright().shared_width(glyph.upright()) / glyph.style.size);
        // Tight tracking narrows the spaces too, and PDFium misses them.
        let tight = std::mem::replace(&mut last_gap, gap) < TIGHT_TRACKING && gap > TIGHT_WORD_GAP;
        let tight = tight
            && word_gap.is_finite()
            && glyph.char.is_alphabetic()
            && last.is_some_and(|last| last.char.is_lowercase());
        // It also misses narrow spaces where the font changes.
        let changes_font = |last: &Glyph| last.style.font != glyph.style.font && last.char.is_alphabetic();
        let tight = tight
            || word_gap.is_finite()
                && gap > NARROW_SPACE
                && glyph.char.is_alphabetic()
                && last.is_some_and(changes_font);
        let unspaced = last.is_some_and(|last| is_unspaced(last.char) && is_unspaced(glyph.char));
        // Justified Chinese and Japanese spread their characters, and PDFium takes that for spaces.
        let spaced = if unspaced { gap > WORD_GAP } else { glyph.spaced || gap > word_gap || tight };
        let spaced = spaced || last.zip(words.last()).is_some_and(|(last, word)| note_marks::parts(word, last, glyph));
        match words.last_mut() {
            Some(word) if !spaced && !unspaced => {
                word.text.push(glyph.char);
                word.rect = word.rect.union(glyph.rect);
            }
            _ => words.push(Word { text: glyph.char.into(), rect: glyph.rect, style: glyph.style, spaced }),
        }
        last = Some(glyph);
    }
    note_marks::write_raised(&mut words);
    words
}
