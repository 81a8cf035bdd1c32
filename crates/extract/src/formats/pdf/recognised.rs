//! Makes paragraphs of what OCR has found on a page, with the size of their type as the words' boxes show it.

use kindred_types::part::Kind;

use super::geometry::{Rect, Viewport};
use super::glyphs::{Style, Word};
use super::paragraphs::{HEADING_CHARS, HEADING_LINES, Paragraph};
use crate::ocr::{self, Recognition};

/// In font sizes: how high small letters are, and how far others rise above them or hang below.
const X_HEIGHT: f32 = 0.48;
const ASCENT: f32 = 0.23;
const DESCENT: f32 = 0.21;
/// The boxes are rough, so type counts as larger or smaller than the body's only from this ratio on.
const DISTINCT_SIZE: f32 = 1.22;

/// With `has_headings`, short paragraphs in large type are headings.
pub(super) fn paragraphs(recognition: Recognition, page: &Viewport, has_headings: bool) -> Vec<Paragraph> {
    let words = Vec::from_iter(recognition.page_words());
    let body_size = font_size(&words, page).unwrap_or(1.0);
    let paragraph = |words: &[crate::Word]| {
        let own_size = font_size(words, page).filter(|size| size.max(body_size) >= DISTINCT_SIZE * size.min(body_size));
        let style = Style::plain(own_size.unwrap_or(body_size));
        let lines = 1 + words.windows(2).filter(|pair| pair[1].top > pair[0].top + pair[0].height).count();
        let chars: usize = words.iter().map(|word| word.text.chars().count()).sum();
        let is_heading = has_headings && style.size > body_size && lines <= HEADING_LINES && chars <= HEADING_CHARS;
        let word = |word: &crate::Word| Word { text: word.text.clone(), rect: rect(word, page), style, spaced: true };
        let kind = if is_heading { Kind::Heading } else { Kind::Prose };
        Paragraph { kind, words: words.iter().map(word).collect(), lines, style, ends_full: false }
    };
    ocr::paragraphs(&words).map(paragraph).collect()
}

fn rect(word: &crate::Word, page: &Viewport) -> Rect {
    let left = word.left * page.width;
    let top = word.top * page.height;
    Rect { left, top, right: left + word.width * page.width, bottom: top + word.height * page.height }
}

/// The median over the words that are long enough to tell.
fn font_size(words: &[crate::Word], page: &Viewport) -> Option<f32> {
    let size = |word: &crate::Word| {
        let rises = word.text.contains(|c: char| c.is_alphanumeric() && !"acegmnopqrsuvwxyz".contains(c));
        let hangs = word.text.contains(['g', 'j', 'p', 'q', 'y', ',', '(', ')']);
        let extent = X_HEIGHT + if rises { ASCENT } else { 0.0 } + if hangs { DESCENT } else { 0.0 };
        // The page may lie on its side.
        rect(word, page).height().min(rect(word, page).width()) / extent
    };
    let long = words.iter().filter(|word| word.text.matches(char::is_alphabetic).count() > 2);
    let mut sizes = Vec::from_iter(long.map(size));
    sizes.sort_by(f32::total_cmp);
    sizes.get(sizes.len() / 2).copied()
}
