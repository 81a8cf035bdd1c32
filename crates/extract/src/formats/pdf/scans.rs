//! Has OCR read a PDF's scanned pages, and the pictures on its other pages.

use std::collections::HashSet;
use std::io::Cursor;

use kindred_types::part::Kind;
use pdfium_render::prelude::*;

use super::geometry::{Flow, Rect};
use super::glyphs::{Style, Word};
use super::page::Page;
use super::paragraphs::Paragraph;
use super::{pictures, view};
use crate::facts::runs;
use crate::formats::picture;
use crate::ocr::{self, Picture, PictureHash, Recognition};
use crate::output::Output;
use crate::{Facts, Postponed, Problem, Unread};

/// The resolution that Tesseract is made for.
const SCAN_DPI: f32 = 300.0;
/// A picture is read at its own resolution, within these bounds. The letters of a screenshot need enlarging.
const PICTURE_DPI: (f32, f32) = (200.0, 600.0);
/// Scanners often make a point of each pixel, and 300 dpi of such a page only costs time. This is A3's long side.
const MAX_SIDE_PX: f32 = 4960.0;
/// OCR does not tell the size of the type, so all that it reads has this one.
const STYLE: Style = Style { size: 1.0, bold: false, monospaced: false, flow: Flow::Right };

/// What the pages so far had for OCR.
#[derive(Default)]
pub(super) struct Scans {
    /// The pictures whose text has been given, so that a letterhead's is given once.
    seen: HashSet<PictureHash>,
    /// The pages that wait.
    scanned: Vec<u32>,
    illustrated: Vec<u32>,
}

impl Scans {
    /// Adds the text of the page's pictures to its paragraphs, or notes that they wait.
    pub fn read(
        &mut self,
        document: &PdfDocument,
        number: u32,
        page: &mut Page,
        output: &mut Output,
    ) -> Result<(), Problem> {
        if !page.is_scan && page.legible_pictures.is_empty() {
            return Ok(());
        }
        if output.recogniser.postponed().is_some() {
            if page.is_scan { &mut self.scanned } else { &mut self.illustrated }.push(number);
            return Ok(());
        }
        let source = view::load(document, number)?;
        if page.is_scan {
            let (_, mut found) = recognise(&source, number, page.viewport.page(), SCAN_DPI, output)?;
            // OCR sees a scan's stamp as well. The stamp's own text is needed only where OCR misread it.
            let seen: String = found.iter().map(letters).collect();
            page.paragraphs.retain(|stamp| seen.is_empty() || !seen.contains(&letters(stamp)));
            found.append(&mut page.paragraphs);
            page.paragraphs = found;
            return Ok(());
        }
        let placed = pictures::of_page(&source, &page.viewport, true);
        for picture in page.legible_pictures.iter().filter_map(|&index| placed.get(index)) {
            let dpi = (picture.density * 72.0).clamp(PICTURE_DPI.0, PICTURE_DPI.1);
            let (hash, mut found) = recognise(&source, number, picture.rect, dpi, output)?;
            if self.seen.insert(hash) {
                // A label that is printed over the picture is in the text already.
                let over =
                    page.paragraphs.iter().filter(|other| other.rect().intersection(picture.rect) == other.rect());
                let labels: String = over.map(letters).collect();
                found.retain(|paragraph| !labels.contains(&letters(paragraph)));
                let above = |other: &Paragraph| {
                    let rect = other.rect();
                    other.kind != Kind::Margin && rect.top < picture.rect.top && rect.shared_width(picture.rect) > 0.0
                };
                let at = page.paragraphs.iter().rposition(above).map_or(0, |index| index + 1);
                page.paragraphs.splice(at..at, found);
            }
            // The first page, which has the title, is not written before the second is read.
            if number > 2 {
                output.progress();
            }
        }
        Ok(())
    }

    /// What waits, of a file with `count` pages.
    pub fn unread(&self, count: u32, why: impl FnOnce() -> Option<Postponed>) -> Option<Problem> {
        let unread = match (&self.scanned[..], &self.illustrated[..]) {
            ([], []) => return None,
            ([], pages) => Unread::PicturesOnPages { pages: runs(pages) },
            (pages, _) if pages.len() == count as usize => Unread::Scan,
            (pages, []) => Unread::ScannedPages { pages: runs(pages), count },
            (scans, pictures) => Unread::ScansAndPictures { scans: runs(scans), pictures: runs(pictures), count },
        };
        Some(Facts::NeedsOcr { unread, why: why()? }.into())
    }
}

/// The paragraphs in `rect` of a page.
fn recognise(
    page: &PdfPage,
    number: u32,
    rect: Rect,
    dpi: f32,
    output: &mut Output,
) -> Result<(PictureHash, Vec<Paragraph>), Problem> {
    let (width, height) = (page.width().value, page.height().value);
    let scale = (dpi / 72.0).min(MAX_SIDE_PX / rect.width().max(rect.height()));
    let [columns, rows] = [rect.width(), rect.height()].map(|side| (side * scale).round().max(1.0) as i32);
    // PDFium widens a picture to whole pixels. Set just inside the bitmap it fills that, wherever it lies on its page.
    let (across, down) = ((columns as f32 - 0.5) / rect.width(), (rows as f32 - 0.5) / rect.height());
    let config = PdfRenderConfig::new().set_fixed_size(columns, rows).render_form_data(false);
    let config = config.transform(across, 0.0, 0.0, down, 0.25 - rect.left * across, 0.25 - rect.top * down);
    let drawn = config.and_then(|config| page.render_with_config(&config)?.as_image());
    let png = picture::png(&drawn.map_err(|_| Problem::damaged("a page cannot be drawn"))?.into_luma8().into())?;

    let (hash, sheets) = output.recogniser.read(&mut Cursor::new(png), || ())?;
    let area = [rect.left / width, rect.top / height, rect.width() / width, rect.height() / height];
    let recognition = Recognition { area, sheets };
    let words: Vec<crate::Word> = recognition.clone().page_words().collect();
    output.recognised(Picture { hash, page: Some(number), recognition });
    let word = |found: &crate::Word| {
        let (left, top) = (found.left * width, found.top * height);
        let rect = Rect { left, top, right: left + found.width * width, bottom: top + found.height * height };
        Word { text: found.text.clone(), rect, style: STYLE, spaced: true }
    };
    let paragraph = |words: &[crate::Word]| {
        let lines = 1 + words.windows(2).filter(|pair| pair[1].top > pair[0].top + pair[0].height).count();
        Paragraph { kind: Kind::Prose, words: words.iter().map(word).collect(), lines, style: STYLE, ends_full: false }
    };
    Ok((hash, ocr::paragraphs(&words).map(paragraph).collect()))
}

fn letters(paragraph: &Paragraph) -> String {
    paragraph.words.iter().flat_map(|word| word.text.matches(char::is_alphanumeric)).collect()
}
