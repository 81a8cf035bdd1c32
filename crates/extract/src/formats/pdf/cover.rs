//! Finds the title that a first page prints, where its type and its words leave little doubt.

use std::ops::Range;

use kindred_types::part::Kind;

use super::geometry::{Flow, Rect};
use super::glyphs::Word;
use super::lines::HEADING_SIZE;
use super::note_marks;
use super::paragraphs::{Paragraph, same_size};
use crate::{clean, title};

/// A longer paragraph is the start of the prose.
const OPENING_LINES: usize = 4;
/// A file of no more pages is a letter, a form or a leaflet, which any heading that opens it names.
pub(super) const SHORT_PAGES: u32 = 4;
/// A page with fewer words is a cover, on which the title may be most of the text.
const COVER_WORDS: usize = 60;
/// In points. From here on a cover's type is meant to be seen.
const DISPLAY_SIZE: f32 = 14.0;
/// More text in such type is a paragraph in large print.
const DISPLAY_BYTES: usize = 160;
/// In points. Smaller type is the small print, however bold.
const MIN_SIZE: f32 = 9.5;
/// A line of so many words that opens a page is a title, even in the type of the sections' headings.
const SENTENCE_WORDS: usize = 5;
/// Words with which a title runs on into a line of another size.
const LINKS: &[&str] = &["of", "on", "in", "for", "to", "and", "&", "the"];

pub(super) struct Printed {
    pub text: String,
    pub rect: Rect,
}

/// Paragraphs in one type, each right under the last.
struct Block {
    text: String,
    size: f32,
    rect: Rect,
    is_heading: bool,
    paragraphs: Range<usize>,
}

/// `paragraphs` are those of the first of `pages`.
pub(super) fn title(paragraphs: &[Paragraph], pages: u32) -> Option<Printed> {
    let blocks = blocks(paragraphs);
    let prose = paragraphs.iter().position(|found| found.lines > OPENING_LINES && found.style.size < DISPLAY_SIZE);
    // A page may draw its head last.
    let is_before = |block: &Block, prose: usize| {
        block.paragraphs.start < prose || paragraphs[..=prose].iter().all(|found| block.rect.bottom < found.rect().top)
    };
    let opening = || blocks.iter().filter(|block| prose.is_none_or(|prose| is_before(block, prose)));
    let is_cover = paragraphs.iter().map(|found| found.words.len()).sum::<usize>() < COVER_WORDS;
    let candidates = || opening().filter(|block| block.is_heading || is_cover && block.size >= DISPLAY_SIZE);
    let largest = candidates().map(|block| block.size).fold(0.0, f32::max);
    let is_rival = |other: &&Block| other.size > largest || same_size(other.size, largest);
    let is_alone = blocks.iter().filter(is_rival).count() == 1;
    let first = blocks.iter().min_by(|a, b| a.rect.top.total_cmp(&b.rect.top))?;
    // Headings of sections are now and then a little larger than the title over them.
    let is_nearly_largest = first.size * HEADING_SIZE > largest;
    // So are a label such as "HEARING", and the body that held it.
    let is_label = |block: &Block| !block.text.contains(' ') || !title::is_likely(&block.text);
    let is_displayed = first.size >= DISPLAY_SIZE && !first.text.ends_with('.') && first.text.len() <= DISPLAY_BYTES;
    let is_over_labels = is_displayed && blocks.iter().filter(is_rival).all(is_label);
    let may_name = first.is_heading && (pages <= SHORT_PAGES || is_nearly_largest) || is_over_labels;
    let main = if may_name && !is_alone { first } else { candidates().find(|block| same_size(block.size, largest))? };
    let text = with_linked_lines(main, &blocks);

    let opens = main.paragraphs == first.paragraphs;
    // A word of Chinese or Japanese is one character here.
    let words: usize = paragraphs[main.paragraphs.clone()].iter().map(|found| found.words.len()).sum();
    let stands_out = if pages <= SHORT_PAGES {
        opens || is_alone
    } else {
        largest >= MIN_SIZE && (is_alone && (words > 1 || is_cover) || opens && words >= SENTENCE_WORDS)
    };
    let is_title = stands_out && title::is_likely(&text);
    is_title.then(|| Printed { text: with_kind(text, main, &blocks), rect: main.rect })
}

/// A cover may set only its subject in the largest type: "SALT MARSH" over "Coastal Buildings Survey".
fn with_kind(title: String, main: &Block, blocks: &[Block]) -> String {
    let below = blocks.iter().filter(|block| block.rect.top > main.rect.top && !title.contains(&block.text));
    let next = below.min_by(|a, b| a.rect.top.total_cmp(&b.rect.top));
    match next.filter(|next| next.size >= DISPLAY_SIZE && title::names_kind(&next.text) && !title::names_kind(&title)) {
        Some(kind) => format!("{title}: {}", kind.text),
        None => title,
    }
}

/// Whether the page has at least half of a title's words. Metadata often keeps the title of a template.
pub(super) fn bears_out(page: &str, title: &str) -> bool {
    let (page, title) = (page.to_lowercase(), title.to_lowercase());
    let words = || title.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 2);
    words().filter(|word| page.contains(word)).count() * 2 >= words().count()
}

/// Without margins, sideways stamps, numbers and the large first letters of paragraphs.
fn blocks(paragraphs: &[Paragraph]) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    for (index, found) in paragraphs.iter().enumerate() {
        // Display type is set so tight that the space before an ampersand at a line's end is missed.
        let text = clean::one_line(&without_marks(found).replace('\n', " ").replace("& ", " & "));
        let size = found.style.size;
        let rect = found.rect();
        if found.kind == Kind::Margin || found.style.flow != Flow::Right {
            continue;
        }
        match blocks.last_mut() {
            Some(last)
                if same_size(last.size, size)
                    && paragraphs[last.paragraphs.start].style.bold == found.style.bold
                    && (found.kind == Kind::Heading || size >= DISPLAY_SIZE)
                    && is_under(last.rect, rect, 0.8 * size) =>
            {
                last.text.extend([" ", &text]);
                last.rect = last.rect.union(rect);
                last.paragraphs.end = index + 1;
            }
            _ if text.matches(char::is_alphabetic).count() > 1 => {
                let is_heading = found.kind == Kind::Heading;
                blocks.push(Block { text, size, rect, is_heading, paragraphs: index..index + 1 });
            }
            _ => {}
        }
    }
    blocks
}

/// The text without the marks of notes. Only at its end are they sure to be no exponent or index.
fn without_marks(paragraph: &Paragraph) -> String {
    let is_mark = |word: &&Word| note_marks::is_mark(word, paragraph.style.size);
    let marks = paragraph.words.iter().rev().take_while(is_mark).count();
    let text =
        String::from_iter(paragraph.words[..paragraph.words.len() - marks].iter().map(|word| word.text.as_str()));
    let bare = text.trim_end_matches(|c: char| note_marks::SIGNS.contains(&c) || c.is_whitespace());
    // "A*" and "R*" are names.
    let is_name = bare.rsplit(' ').next().is_some_and(|word| word.chars().count() == 1);
    if is_name { text } else { bare.to_owned() }
}

fn is_under(upper: Rect, lower: Rect, reach: f32) -> bool {
    lower.top > upper.top && (lower.top - upper.bottom).abs() < reach && upper.shared_width(lower) > 0.0
}

/// Covers stress some words of a title: "A guide to" over "COASTAL BIRDS" over "of the North Sea".
fn with_linked_lines(main: &Block, blocks: &[Block]) -> String {
    let is_link = |word: Option<&str>| word.is_some_and(|word| LINKS.contains(&word.to_lowercase().as_str()));
    let others = || blocks.iter().filter(|block| block.size >= DISPLAY_SIZE && block.paragraphs != main.paragraphs);
    let above =
        others().find(|block| is_under(block.rect, main.rect, main.size) && is_link(block.text.split(' ').next_back()));
    let runs_on = main.text.ends_with(':') || is_link(main.text.split(' ').next_back());
    let below = others().find(|block| {
        let first = block.text.split(' ').next().filter(|word| !word.eq_ignore_ascii_case("the"));
        is_under(main.rect, block.rect, main.size) && (runs_on || is_link(first))
    });
    above.into_iter().chain([main]).chain(below).map(|block| block.text.as_str()).collect::<Vec<_>>().join(" ")
}
