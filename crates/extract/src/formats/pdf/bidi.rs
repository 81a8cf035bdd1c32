//! Puts a line with Arabic or Hebrew into the order in which it is read and typed.
//!
//! Files draw such lines in any order, so only the places of the glyphs can be trusted.

use unicode_bidi::BidiClass::{AL, L, NSM, R};
use unicode_bidi::{Level, ParagraphBidiInfo, bidi_class};

use super::glyphs::{Glyph, is_right_to_left};

/// In font sizes. The letters of a word touch or nearly so, and a space is at least 0.2 wide.
const SPACE_GAP: f32 = 0.14;

pub(super) fn is_mostly_right_to_left(chars: impl Iterator<Item = char>) -> bool {
    chars.map(|c| if is_right_to_left(c) { 2 } else { -i64::from(c.is_alphabetic()) }).sum::<i64>() > 0
}

/// The glyphs of one line in logical order, with `spaced` set anew.
pub(super) fn logical_order(line: &[Glyph], page_right_to_left: bool) -> Vec<Glyph> {
    let (marks, letters): (Vec<Glyph>, Vec<Glyph>) = line.iter().partition(|glyph| bidi_class(glyph.char) == NSM);
    // The letters of a ligature share one box, and keep their order.
    let mut clusters: Vec<Vec<Glyph>> = letters.chunk_by(|a, b| a.rect == b.rect).map(Vec::from).collect();
    clusters.sort_by(|a, b| a[0].upright().centre().total_cmp(&b[0].upright().centre()));
    for mark in marks {
        let distance = |cluster: &Vec<Glyph>| (cluster[0].upright().centre() - mark.upright().centre()).abs();
        if let Some(base) = clusters.iter_mut().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            base.push(mark);
        }
    }

    // From left to right, with `None` for a space.
    let mut visual: Vec<Option<&[Glyph]>> = Vec::new();
    let mut reached = f32::INFINITY;
    for cluster in &clusters {
        let rect = cluster[0].upright();
        if rect.left - reached > SPACE_GAP * cluster[0].style.size {
            visual.push(None);
        }
        reached = if visual.is_empty() { rect.right } else { reached.max(rect.right) };
        visual.push(Some(cluster));
    }

    // Reordering is its own inverse, but for the direction of the text that the algorithm sees first.
    let right_to_left = page_right_to_left || is_mostly_right_to_left(line.iter().map(|glyph| glyph.char));
    let text: String = visual.iter().map(|cluster| cluster.map_or(' ', |cluster| cluster[0].char)).collect();
    let info = ParagraphBidiInfo::new(&text, Some(if right_to_left { Level::rtl() } else { Level::ltr() }));
    let levels = info.reordered_levels_per_char(0..text.len());

    let mut logical = Vec::with_capacity(line.len());
    let mut spaced = true;
    for index in ParagraphBidiInfo::reorder_visual(&levels) {
        for glyph in visual[index].unwrap_or_default() {
            // A Latin word often touches the Arabic one beside it, and could not be found as part of it.
            let other_script = logical.last().is_some_and(|last: &Glyph| {
                matches!((bidi_class(last.char), bidi_class(glyph.char)), (L, R | AL) | (R | AL, L))
            });
            logical.push(Glyph { spaced: std::mem::take(&mut spaced) || other_script, ..*glyph });
        }
        spaced |= visual[index].is_none();
    }
    mend_brackets(&mut logical);
    logical
}

/// Brackets are mirrored in right-to-left text, and files differ on whether they name the shape or the meaning. One
/// that starts a word opens, and one that ends a word closes.
fn mend_brackets(line: &mut [Glyph]) {
    for word in line.chunk_by_mut(|_, next| !next.spaced) {
        let is_letter = |glyph: &Glyph| glyph.char.is_alphanumeric();
        let (Some(first), Some(last)) = (word.iter().position(is_letter), word.iter().rposition(is_letter)) else {
            continue;
        };
        for (index, glyph) in word.iter_mut().enumerate() {
            match [('(', ')'), ('[', ']'), ('{', '}')].into_iter().find(|pair| [pair.0, pair.1].contains(&glyph.char)) {
                Some((open, _)) if index < first => glyph.char = open,
                Some((_, close)) if index > last => glyph.char = close,
                _ => {}
            }
        }
    }
}
