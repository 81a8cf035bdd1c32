//! One page's paragraphs, and whether its text is really in a picture.

use kindred_types::part::Kind;
use pdfium_render::prelude::*;

use super::garbled::{self, Garbled};
use super::geometry::Viewport;
use super::glyphs::LookUp;
use super::objects::Objects;
use super::paragraphs::Paragraph;
use super::pictures::Placed;
use super::{annotations, breaks, columns, drop_caps, glyphs, line_numbers, lines, paragraphs, pictures};
use crate::wrapping::Vocabulary;

/// A page that is mostly a picture and has fewer letters than this has only a stamp, a number or a scanner's advert.
const STAMP_CHARS: usize = 200;
/// The share of such a page that pictures cover.
const SCAN_COVER: f32 = 0.6;
/// On a page with no text at all, a smaller picture is worth reading too: a receipt, or half a sheet.
const BARE_COVER: f32 = 0.02;
/// With this many shapes and no text, the letters have been turned into outlines.
const OUTLINE_OBJECTS: usize = 40;

pub(super) struct Page {
    pub paragraphs: Vec<Paragraph>,
    pub viewport: Viewport,
    pub label: Option<String>,
    pub is_scan: bool,
    pub garbled: Option<Garbled>,
    /// Among its pictures, the indices of those that may hold text.
    pub legible_pictures: Vec<usize>,
    /// Among its annotations, those that hold a file.
    pub pinned_files: Vec<usize>,
}

impl Page {
    /// `vocabulary` has the words of the pages before, and learns those of this one.
    pub fn of(page: &PdfPage, objects: &Objects, vocabulary: &mut Vocabulary) -> Self {
        let viewport = Viewport::of(page);
        let mut glyphs = glyphs::of_page(page, &viewport, objects, LookUp::Ligatures);
        let mut garbled = garbled::screen(&mut glyphs);
        if garbled == Some(Garbled::Font) {
            glyphs = glyphs::of_page(page, &viewport, objects, LookUp::All);
            garbled = garbled::screen(&mut glyphs);
        }
        drop_caps::attach(&mut glyphs);
        let pictures = pictures::of_page(page, &viewport, false);
        let lost_font = garbled == Some(Garbled::Font);
        let is_scan = glyphs.len() < STAMP_CHARS && (lost_font || is_picture(page, &pictures, glyphs.is_empty()));
        // OCR reads the whole of such a page, with its pictures.
        let legible_pictures = if is_scan || lost_font { Vec::new() } else { pictures::legible(&pictures, &glyphs) };
        let lines = columns::in_reading_order(line_numbers::without(lines::from_glyphs(&glyphs)));
        vocabulary.learn(lines.iter().flat_map(|line| &line.words).map(|word| word.text.as_str()));
        let mut paragraphs = breaks::join_columns(paragraphs::from_lines(&lines, vocabulary), vocabulary);
        raise_title(&mut paragraphs);
        paragraphs.extend(annotations::of_page(page, &viewport));
        Self {
            paragraphs,
            viewport,
            label: page.label().map(crate::clean::one_line),
            is_scan,
            garbled,
            legible_pictures,
            pinned_files: annotations::with_files(page),
        }
    }

    /// Whether OCR is to read all of it.
    pub fn needs_whole_ocr(&self) -> bool {
        self.is_scan || self.garbled.is_some()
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

fn is_picture(page: &PdfPage, pictures: &[Placed], bare: bool) -> bool {
    let area: f32 = pictures.iter().map(|picture| picture.rect.width() * picture.rect.height()).sum();
    let cover = area / (page.width().value * page.height().value).max(1.0);
    cover >= SCAN_COVER || (bare && (cover >= BARE_COVER || page.objects().len() >= OUTLINE_OBJECTS))
}
