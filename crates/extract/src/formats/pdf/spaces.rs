//! Finds what a space from PDFium really is: it may be no space, or stand for a glyph that PDFium dropped.

use std::cell::OnceCell;

use pdfium_render::prelude::*;

use super::geometry::{Flow, Rect, Viewport};
use super::glyphs::{Glyph, NARROW_SPACE};
use super::objects::Objects;

/// One page's.
pub(super) struct Spaces<'a> {
    page: &'a PdfPage<'a>,
    viewport: &'a Viewport,
    /// The boxes of its text objects, from the left.
    drawn: OnceCell<Vec<Rect>>,
}

/// A space between two glyphs.
pub(super) struct Gap<'a> {
    pub last: &'a Glyph,
    pub last_char: &'a PdfPageTextChar<'a>,
    pub space: &'a PdfPageTextChar<'a>,
    pub next_char: &'a PdfPageTextChar<'a>,
    pub next: Rect,
}

impl<'a> Spaces<'a> {
    pub fn new(page: &'a PdfPage<'a>, viewport: &'a Viewport) -> Self {
        Self { page, viewport, drawn: OnceCell::new() }
    }

    /// Whether the space takes no room. Some programs kern so.
    pub fn is_void(&self, gap: &Gap) -> bool {
        let Gap { last, space, .. } = gap;
        let size = last.style.size;
        let abuts = last.upright().shared_width(gap.next.upright(last.style.flow)).abs() < 0.1 * size;
        if !abuts || space.is_generated().unwrap_or(true) {
            return false;
        }
        // InDesign puts a space under the second half of a ligature.
        let is_under = |own: Rect| own.width() > 0.1 * size && last.rect.shared_width(own) > 0.8 * own.width();
        let is_under_ligature = matches!(last.char, 'i' | 'l' | 'ﬁ'..='ﬄ')
            && last.style.flow == Flow::Right
            && space.loose_bounds().is_ok_and(|own| is_under(self.viewport.rect(own)));
        is_under_ligature || distance(space, gap.next_char) < 0.05 * size
    }

    /// Where each glyph is drawn on its own, PDFium takes the second "f" of an italic "ff" for a shadow of the first.
    /// Gives that letter, and whether a space follows it.
    pub fn dropped_f(&self, gap: &Gap) -> Option<(Glyph, bool)> {
        let Glyph { char, rect, style, .. } = *gap.last;
        // Only an italic "f" reaches so far over its neighbours.
        if char != 'f' || rect.width() < 0.4 * style.size || style.flow != Flow::Right {
            return None;
        }
        let first = self.viewport.rect(gap.last_char.text_object().ok()?.bounds().ok()?.to_rect());
        if first.width() > style.size {
            return None;
        }
        let drawn = self.drawn();
        let from = drawn.partition_point(|other| other.left < first.left + 0.15 * style.size);
        let mut near = drawn[from..].iter().take_while(|other| other.left < first.left + 0.45 * style.size);
        let is_alike = |other: &&Rect| {
            let differences = [other.top - first.top, other.bottom - first.bottom, other.width() - first.width()];
            differences.iter().all(|difference| difference.abs() < 0.01 * style.size)
        };
        let advance = near.find(is_alike)?.left - first.left;
        let second = Rect { left: rect.left + advance, right: rect.right + advance, ..rect };
        let is_spaced = distance(gap.last_char, gap.next_char) > 2.0 * advance + 0.12 * style.size;
        Some((Glyph { rect: second, spaced: false, ..*gap.last }, is_spaced))
    }

    /// PDFium takes the code 32 for a space, whatever it is in the font. It drops that after a space of its own, which then
    /// stands where the glyph did.
    pub fn dropped_code_32(&self, gap: &Gap, objects: &Objects) -> Option<Glyph> {
        let style = gap.last.style;
        let at = self.viewport.rect(gap.space.loose_bounds().ok().filter(|_| gap.space.unicode_value() == 32)?);
        let room = -at.upright(style.flow).shared_width(gap.next.upright(style.flow)) / style.size;
        let char = objects.spelling(&gap.next_char.font_name(), 32)?.trim().chars().next()?;
        (NARROW_SPACE..1.5).contains(&room).then(|| Glyph { char, rect: gap.next.union(at), style, spaced: true })
    }

    fn drawn(&self) -> &[Rect] {
        self.drawn.get_or_init(|| {
            let texts = self.page.objects().iter().filter(|object| object.as_text_object().is_some());
            let mut boxes =
                Vec::from_iter(texts.filter_map(|text| Some(self.viewport.rect(text.bounds().ok()?.to_rect()))));
            boxes.sort_by(|a, b| a.left.total_cmp(&b.left));
            boxes
        })
    }
}

/// Between the points at which two characters are drawn.
fn distance(a: &PdfPageTextChar, b: &PdfPageTextChar) -> f32 {
    match (a.origin(), b.origin()) {
        (Ok((x, y)), Ok((other_x, other_y))) => (x.value - other_x.value).hypot(y.value - other_y.value),
        _ => f32::INFINITY,
    }
}
