//! Where a page has pictures, and whether they may hold text that the page does not.

use pdfium_render::prelude::*;

use super::geometry::{Rect, Viewport};
use super::glyphs::Glyph;

/// How deep to look for pictures inside groups.
const GROUP_DEPTH: u32 = 8;
/// In points. A picture that is shown smaller is a logo, an icon or a rule: this is 5 by 3 cm.
const MIN_AREA: f32 = 12_000.0;
const MIN_SIDE: f32 = 20.0;
/// A picture under this many letters is a background, or a scan that has its text already.
const OVERLAID_CHARS: usize = 40;
/// In points: how closely the strips of one picture meet.
const SEAM: f32 = 1.0;
/// No page shows more pictures that are legible.
const MAX_PICTURES: usize = 24;

#[derive(Debug, Clone, Copy)]
pub(super) struct Placed {
    /// As displayed, and cut to the page.
    pub rect: Rect,
    /// Its own pixels to a point. Zero where it was not asked for.
    pub density: f32,
}

/// In the order in which they are drawn. Printer drivers cut a picture into strips, which are joined.
pub(super) fn of_page(page: &PdfPage, viewport: &Viewport, measured: bool) -> Vec<Placed> {
    let mut pictures: Vec<Placed> = Vec::new();
    let mut add = |bounds: PdfRect, picture: &PdfPageImageObject| {
        let whole = viewport.rect(bounds);
        let rect = whole.intersection(viewport.page());
        match pictures.last_mut() {
            _ if rect.width() <= 0.0 || rect.height() <= 0.0 => {}
            Some(last) if is_next_strip(last.rect, rect) => last.rect = last.rect.union(rect),
            _ => {
                // Asking for the pixels makes PDFium open the picture.
                let sides = measured.then(|| picture.width().ok().zip(picture.height().ok())).flatten();
                let pixels = sides.map_or(0.0, |(width, height)| width as f32 * height as f32);
                pictures.push(Placed { rect, density: (pixels / (whole.width() * whole.height())).sqrt() });
            }
        }
    };
    page.objects().iter().for_each(|object| visit(&object, PdfMatrix::IDENTITY, GROUP_DEPTH, &mut add));
    pictures
}

fn visit(object: &PdfPageObject, to_page: PdfMatrix, depth: u32, add: &mut impl FnMut(PdfRect, &PdfPageImageObject)) {
    match object {
        PdfPageObject::Image(picture) => {
            if let Ok(bounds) = picture.bounds() {
                add(bounds.to_rect().transform(to_page), picture);
            }
        }
        PdfPageObject::XObjectForm(group) if depth > 0 => {
            let to_page = group.matrix().map_or(to_page, |own| own.multiply(to_page));
            group.iter().for_each(|inner| visit(&inner, to_page, depth - 1, add));
        }
        _ => {}
    }
}

fn is_next_strip(last: Rect, next: Rect) -> bool {
    (last.left - next.left).abs() < SEAM
        && (last.right - next.right).abs() < SEAM
        && last.shared_height(next).abs() < SEAM
}

/// The indices of the pictures that are worth reading.
pub(super) fn legible(pictures: &[Placed], glyphs: &[Glyph]) -> Vec<usize> {
    let holds = |outer: Rect, inner: Rect| inner.intersection(outer) == inner;
    let mut found: Vec<usize> = Vec::new();
    for (index, &Placed { rect, .. }) in pictures.iter().enumerate() {
        if found.len() < MAX_PICTURES
            && rect.width() * rect.height() >= MIN_AREA
            && rect.width().min(rect.height()) >= MIN_SIDE
            && !found.iter().any(|&other| holds(pictures[other].rect, rect))
            && glyphs.iter().filter(|glyph| holds(rect, glyph.rect)).nth(OVERLAID_CHARS).is_none()
        {
            found.push(index);
        }
    }
    found
}
