//! Keeps the raised mark of a note or an affiliation apart from its word, and from passing for a number.

use super::geometry::Rect;
use super::glyphs::{Glyph, Style, Word};

const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
/// The marks that are no letters or digits, and are often set in the size of their word.
pub(super) const SIGNS: [char; 8] = ['*', '∗', '⋆', '★', '†', '‡', '§', '¶'];
const UNITS: &[&str] = &["mm", "cm", "dm", "km", "ft", "yd", "см", "км"];
/// In font sizes. A number that is further from a word is not its mark.
const MAX_GAP: f32 = 0.4;

fn is_raised((rect, style): (Rect, Style), (beside, beside_style): (Rect, Style)) -> bool {
    style.size < 0.85 * beside_style.size
        && rect.upright(style.flow).bottom < beside.upright(style.flow).bottom - 0.2 * beside_style.size
}

/// Whether a mark ends at `last`, which ends `word`, or starts at `glyph`.
pub(super) fn parts(word: &Word, last: &Glyph, glyph: &Glyph) -> bool {
    let is_superscript = |glyph: &Glyph| SUPERSCRIPTS.contains(&glyph.char);
    let is_mark = |mark: &Glyph, beside: &Glyph| {
        mark.char.is_alphanumeric()
            && (is_raised((mark.rect, mark.style), (beside.rect, beside.style))
                || is_superscript(mark) && !is_superscript(beside))
    };
    if is_mark(last, glyph) {
        return glyph.char.is_alphabetic() && (last.char.is_numeric() || word.text.chars().count() == 1);
    }
    is_mark(glyph, last) && {
        let base = word.text.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let is_number = base.chars().all(|c| c.is_numeric() || "IVX".contains(c));
        let is_name = base.starts_with(char::is_uppercase) && base.ends_with(char::is_lowercase);
        match base.chars().count() {
            0 => glyph.char.is_numeric(),
            // "x²" and "km²" are one word. A power of ten must not read as 102.
            length if glyph.char.is_numeric() => is_number || length > 1 && !UNITS.contains(&base),
            // So are "21st", "XIXe" and "Mme".
            length => !is_number && (length > 2 || is_name),
        }
    }
}

/// Writes the raised numbers that follow words as superscripts: "the dataset⁵ includes". Search keeps those apart.
pub(super) fn write_raised(words: &mut [Word]) {
    for index in 1..words.len() {
        let (before, after) = words.split_at_mut(index);
        let word = &before[index - 1];
        let mark = &mut after[0];
        let gap = -word.rect.upright(word.style.flow).shared_width(mark.rect.upright(word.style.flow));
        // Punctuation that follows the mark widens its box downwards, so its top stands for it.
        let Rect { top, .. } = mark.rect.upright(word.style.flow);
        let bottom = word.rect.upright(word.style.flow).bottom;
        let length = mark.text.find(|c: char| !c.is_ascii_digit() && !",-–".contains(c)).unwrap_or(mark.text.len());
        if mark.text.starts_with(|c: char| c.is_ascii_digit())
            && gap < MAX_GAP * word.style.size
            && mark.style.size < 0.85 * word.style.size
            && top + mark.style.size < bottom - 0.3 * word.style.size
        {
            let raise = |c: char| c.to_digit(10).map_or(c, |digit| SUPERSCRIPTS[digit as usize]);
            let raised: String = mark.text[..length].chars().map(raise).collect();
            mark.text.replace_range(..length, &raised);
            mark.spaced = false;
        }
    }
}

/// Whether a word is a mark beside type of this size.
pub(super) fn is_mark(word: &Word, size: f32) -> bool {
    let text = word.text.trim_end();
    text.starts_with(SUPERSCRIPTS)
        || word.style.size < 0.85 * size
            && text.split(',').all(|mark| mark.chars().count() <= 2 && !mark.contains(char::is_uppercase))
}
