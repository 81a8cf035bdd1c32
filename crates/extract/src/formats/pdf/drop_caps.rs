//! Gives a paragraph's large first letter, which spans several lines, back to its word. Lengths are in font sizes.

use super::geometry::{Flow, Rect};
use super::glyphs::Glyph;
use super::paragraphs::commonest;

/// Of the text beside it. A capital that is two lines high has over 2.3.
const MIN_SIZE: f32 = 2.0;
/// How far from the capital its lines start.
const REACH: std::ops::Range<f32> = -0.6..1.5;
/// Capitals that are words in English and the Romance languages, or in Russian.
const WORDS: &str = "AIOEYÀÉАВИКОСУЯ";
/// A first line that starts this much further in than the second starts with a space.
const SPACE: f32 = 0.15;
/// A page with more is a chart or a specimen of type.
const MAX_CAPITALS: usize = 24;

pub(super) fn attach(glyphs: &mut Vec<Glyph>) {
    let Some(body_size) = commonest(glyphs.iter().step_by(10).map(|glyph| (glyph.style.size, 1))) else { return };
    let lone = (0..glyphs.len()).filter(|&index| is_lone_capital(glyphs, index, body_size));
    let capitals = Vec::from_iter(lone.take(MAX_CAPITALS).map(|index| glyphs[index]));
    for capital in capitals {
        let Some(from) = glyphs.iter().position(|glyph| glyph.rect == capital.rect) else { continue };
        let Some((first, second)) = lines_beside(glyphs, &capital) else { continue };
        let start = glyphs[first];
        let is_indented = start.rect.left - glyphs[second].rect.left > SPACE * start.style.size;
        glyphs[first].spaced = WORDS.contains(capital.char) && (is_indented || is_word_elsewhere(glyphs, first));
        let rect = Rect { left: capital.rect.left, right: start.rect.left, ..start.rect };
        glyphs.remove(from);
        glyphs.insert(first - usize::from(from < first), Glyph { char: capital.char, rect, spaced: true, ..start });
    }
}

fn is_lone_capital(glyphs: &[Glyph], index: usize, body_size: f32) -> bool {
    let glyph = &glyphs[index];
    let is_in_word = |other: usize| {
        glyphs.get(other).is_some_and(|other| {
            other.char.is_alphanumeric()
                && other.style.size * MIN_SIZE > glyph.style.size
                && other.rect.shared_height(glyph.rect) > 0.5 * glyph.rect.height()
        })
    };
    glyph.style.size >= MIN_SIZE * body_size
        && glyph.char.is_uppercase()
        && glyph.style.flow == Flow::Right
        && !is_in_word(index.wrapping_sub(1))
        && !is_in_word(index + 1)
}

/// The first glyphs of the first two lines that start beside the capital, if they are prose that wraps.
fn lines_beside(glyphs: &[Glyph], capital: &Glyph) -> Option<(usize, usize)> {
    let starts_line = |index: usize| {
        let glyph = &glyphs[index];
        index.checked_sub(1).map(|before| &glyphs[before]).is_none_or(|before| {
            before.rect == capital.rect || before.rect.shared_height(glyph.rect) < 0.5 * glyph.rect.height()
        })
    };
    let is_beside = |glyph: &Glyph| {
        capital.style.size >= MIN_SIZE * glyph.style.size
            && REACH.contains(&((glyph.rect.left - capital.rect.right) / glyph.style.size))
            && glyph.rect.shared_height(capital.rect) > 0.5 * glyph.rect.height()
    };
    let mut starts = Vec::from_iter((0..glyphs.len()).filter(|&index| is_beside(&glyphs[index]) && starts_line(index)));
    starts.sort_by(|&a, &b| glyphs[a].rect.top.total_cmp(&glyphs[b].rect.top));
    let [first, second, ..] = starts[..] else { return None };
    // The letter that heads a glossary's entries stands beside a capitalised word. Prose goes on in one case.
    let opening = glyphs.get(first..first + 2)?;
    let is_capitalised = opening[0].char.is_uppercase() && opening[1].char.is_lowercase();
    (!is_capitalised && !opening[0].char.is_numeric()).then_some((first, second))
}

/// Whether the page has the word that starts at `start` a second time.
fn is_word_elsewhere(glyphs: &[Glyph], start: usize) -> bool {
    let words = |glyphs| {
        let letters = |word: &[Glyph]| word.iter().map(|glyph| glyph.char).take_while(|c| c.is_alphabetic()).collect();
        <[Glyph]>::chunk_by(glyphs, |_, next| !next.spaced).map(letters).map(|word: String| word.to_lowercase())
    };
    let mut after = words(&glyphs[start..]);
    let Some(word) = after.next().filter(|word| word.chars().count() > 1) else { return false };
    after.chain(words(&glyphs[..start])).any(|other| other == word)
}
