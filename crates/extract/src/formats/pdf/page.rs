//! One page's paragraphs, and whether its text is really in a picture.

use pdfium_render::prelude::*;

use super::geometry::Viewport;
use super::glyphs::Glyph;
use super::paragraphs::Paragraph;
use super::{annotations, breaks, columns, glyphs, line_numbers, lines, paragraphs};
use crate::Kind;
use crate::wrapping::Vocabulary;

/// A page that is mostly a picture and has fewer letters than this has only a stamp, a number or a scanner's advert.
const STAMP_CHARS: usize = 200;
/// The share of such a page that pictures cover.
const SCAN_COVER: f32 = 0.6;
/// On a page with no text at all, a smaller picture is worth reading too: a receipt, or half a sheet.
const BARE_COVER: f32 = 0.02;
/// With this many shapes and no text, the letters have been turned into outlines.
const OUTLINE_OBJECTS: usize = 40;
/// How deep to look for pictures inside groups.
const GROUP_DEPTH: u32 = 8;

pub(super) struct Page {
    pub paragraphs: Vec<Paragraph>,
    pub viewport: Viewport,
    pub label: Option<String>,
    pub is_scan: bool,
}

impl Page {
    /// `vocabulary` has the words of the pages before, and learns those of this one.
    pub fn of(page: &PdfPage, vocabulary: &mut Vocabulary) -> Self {
        let viewport = Viewport::of(page);
        let mut glyphs = glyphs::of_page(page, &viewport);
        let garbled = is_garbled(&glyphs);
        if garbled {
            glyphs.clear();
        }
        let is_scan = garbled || (glyphs.len() < STAMP_CHARS && is_picture(page, &viewport, glyphs.is_empty()));
        let lines = columns::in_reading_order(line_numbers::without(lines::from_glyphs(&glyphs)));
        vocabulary.learn(lines.iter().flat_map(|line| &line.words).map(|word| word.text.as_str()));
        let mut paragraphs = breaks::join_columns(paragraphs::from_lines(&lines, vocabulary), vocabulary);
        raise_title(&mut paragraphs);
        paragraphs.extend(annotations::of_page(page, &viewport));
        Self { paragraphs, viewport, label: page.label().map(crate::clean::one_line), is_scan }
    }
}

/// Layout programs often draw a page's title after its text, which would put it over the text of the next page.
fn raise_title(paragraphs: &mut [Paragraph]) {
    let Some(last_text) = paragraphs.iter().rposition(|found| found.kind != Kind::Heading && found.lines > 1) else {
        return;
    };
    let texts = paragraphs[..=last_text].iter().filter(|found| found.lines > 1);
    let top = texts.map(|found| found.rect().top).fold(f32::MAX, f32::min);
    let mut raised = 0;
    for index in last_text + 1..paragraphs.len() {
        if paragraphs[index].kind == Kind::Heading && paragraphs[index].rect().bottom < top {
            paragraphs[raised..=index].rotate_right(1);
            raised += 1;
        }
    }
}

/// A font that does not say what its glyphs mean gives unknown characters, or letters and signs at random.
fn is_garbled(glyphs: &[Glyph]) -> bool {
    let count = |test: fn(char) -> bool| glyphs.iter().filter(|glyph| test(glyph.char)).count();
    let unknown = count(|c| c == char::REPLACEMENT_CHARACTER);
    // Not the dots, dashes and brackets of a table of contents, a form or a listing.
    let signs = count(|c| "!\"#$%&'*+<>?@\\^`~".contains(c));
    let kinds_of_sign = "!\"#$%&'*+".chars().filter(|&sign| glyphs.iter().any(|glyph| glyph.char == sign));
    unknown * 3 > glyphs.len() || ((unknown + signs) * 5 > glyphs.len() * 2 && kinds_of_sign.count() >= 7)
}

fn is_picture(page: &PdfPage, viewport: &Viewport, bare: bool) -> bool {
    let whole = viewport.page();
    let pictures = page.objects().iter().filter(|object| holds_picture(object, GROUP_DEPTH));
    let rects = pictures.filter_map(|object| object.bounds().ok()).map(|bounds| viewport.rect(bounds.to_rect()));
    let area: f32 = rects.map(|rect| rect.shared_width(whole).max(0.0) * rect.shared_height(whole).max(0.0)).sum();
    let cover = area / (whole.width() * whole.height());
    cover >= SCAN_COVER || (bare && (cover >= BARE_COVER || page.objects().len() >= OUTLINE_OBJECTS))
}

fn holds_picture(object: &PdfPageObject, depth: u32) -> bool {
    match object {
        PdfPageObject::Image(_) => true,
        PdfPageObject::XObjectForm(group) => depth > 0 && group.iter().any(|inner| holds_picture(&inner, depth - 1)),
        _ => false,
    }
}
