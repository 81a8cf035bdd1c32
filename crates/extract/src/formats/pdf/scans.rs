//! Has OCR read a PDF's scanned pages, its garbled fonts, and the pictures on its other pages.

use std::collections::{BTreeMap, HashSet};
use std::io::Cursor;

use kindred_types::part::Kind;
use pdfium_render::prelude::*;

use super::garbled::{self, Garbled};
use super::geometry::Rect;
use super::page::Page;
use super::paragraphs::Paragraph;
use super::{pictures, recognised, view};
use crate::facts::runs;
use crate::formats::picture;
use crate::ocr::{Found, Picture, PictureHash, PictureKind, Recognition, WHOLE};
use crate::output::Output;
use crate::{Facts, Postponed, Problem, Unread};

/// The resolution that Tesseract is made for.
const SCAN_DPI: f32 = 300.0;
/// A picture is read at its own resolution, within these bounds. The letters of a screenshot need enlarging.
const PICTURE_DPI: (f32, f32) = (200.0, 600.0);
/// Scanners often make a point of each pixel, and 300 dpi of such a page only costs time. This is A3's long side.
const MAX_SIDE_PX: f32 = 4960.0;
/// So many further pages may be read along with one. All their Tesseracts count towards one reader's memory.
pub(super) const PAGES_AHEAD: u32 = 3;

/// What the pages so far had for OCR.
#[derive(Default)]
pub(super) struct Scans {
    /// The pictures whose text has been given, so that a letterhead's is given once.
    seen: HashSet<PictureHash>,
    /// What OCR found on the whole of the next pages.
    ahead: BTreeMap<u32, Result<Found, Problem>>,
    /// The pages that wait, and why.
    scanned: Vec<u32>,
    garbled: Vec<u32>,
    illustrated: Vec<u32>,
    why: Option<Postponed>,
}

impl Scans {
    /// Has the first of the open `pages` read if it is a scan, along with as many of the others as there are cores for.
    pub fn read_ahead(&mut self, document: &PdfDocument, pages: &BTreeMap<u32, Option<Page>>, output: &Output) {
        let scans = pages
            .iter()
            .filter_map(|(&number, page)| Some((number, page.as_ref().filter(|page| page.needs_whole_ocr())?)));
        let mut scans = scans.peekable();
        let is_next = scans.peek().map(|(number, _)| number) == pages.keys().next();
        if !is_next || !self.ahead.is_empty() || output.recogniser.postponed().is_some() {
            return;
        }
        let drawn = scans.take(output.options.ocr_pages_at_once.max(1)).filter_map(|(number, page)| {
            Some((number, draw(&view::load(document, number).ok()?, page.viewport.page(), SCAN_DPI).ok()?))
        });
        let (numbers, pictures): (Vec<u32>, Vec<Vec<u8>>) = drawn.unzip();
        self.ahead.extend(numbers.into_iter().zip(output.recogniser.read_pages(&pictures).unwrap_or_default()));
    }

    /// Adds what OCR sees to the page's paragraphs, or notes that the page waits.
    pub fn read(
        &mut self,
        document: &PdfDocument,
        number: u32,
        page: &mut Page,
        output: &mut Output,
    ) -> Result<(), Problem> {
        if !page.needs_whole_ocr() && page.legible_pictures.is_empty() {
            return Ok(());
        }
        let why = match output.recogniser.postponed() {
            Some(why) => why,
            None => match self.read_now(document, number, page, output) {
                Err(Problem { facts: Facts::NeedsOcr { why, .. }, .. }) => why,
                outcome => return outcome,
            },
        };
        // A script's name helps more than that another page is illegible.
        self.why = self.why.filter(|earlier| *earlier != Postponed::Illegible).or(Some(why));
        match (page.is_scan, page.garbled) {
            (true, _) => self.scanned.push(number),
            (false, Some(_)) => self.garbled.push(number),
            (false, None) => self.illustrated.push(number),
        }
        Ok(())
    }

    fn read_now(
        &mut self,
        document: &PdfDocument,
        number: u32,
        page: &mut Page,
        output: &mut Output,
    ) -> Result<(), Problem> {
        if page.needs_whole_ocr() {
            let (hash, sheets) = self.ahead.remove(&number).ok_or_else(undrawable)??;
            let recognition = Recognition { area: WHOLE, sheets };
            output.recognised(Picture { hash, page: Some(number), recognition: recognition.clone() });
            add_whole_page(page, recognition);
        }
        if page.legible_pictures.is_empty() {
            return Ok(());
        }
        let source = view::load(document, number)?;
        let placed = pictures::of_page(&source, &page.viewport, true);
        for picture in page.legible_pictures.iter().filter_map(|&index| placed.get(index)) {
            let dpi = (picture.density * 72.0).clamp(PICTURE_DPI.0, PICTURE_DPI.1);
            let (hash, found) = recognise(&source, number, picture.rect, dpi, output)?;
            if self.seen.insert(hash) {
                // A label that is printed over the picture is in the text already.
                let over =
                    page.paragraphs.iter().filter(|other| other.rect().intersection(picture.rect) == other.rect());
                let labels: String = over.map(letters).collect();
                let mut found = recognised::paragraphs(found, &page.viewport, false);
                found.retain(|paragraph| !labels.contains(&letters(paragraph)));
                insert(&mut page.paragraphs, picture.rect, found);
            }
            // The first page, which has the title, is not written before the second is read.
            if number > 2 {
                output.progress();
            }
        }
        Ok(())
    }

    /// What waits, of a file with `count` pages.
    pub fn unread(mut self, count: u32) -> Option<Problem> {
        if !self.scanned.is_empty() {
            self.scanned.append(&mut self.garbled);
            self.scanned.sort_unstable();
        }
        let unread = match (&self.scanned[..], &self.illustrated[..]) {
            _ if !self.garbled.is_empty() => Unread::GarbledWords { pages: runs(&self.garbled) },
            ([], pages) => Unread::PicturesOnPages { pages: runs(pages) },
            (pages, _) if pages.len() == count as usize => Unread::Scan,
            (pages, []) => Unread::ScannedPages { pages: runs(pages), count },
            (scans, pictures) => Unread::ScansAndPictures { scans: runs(scans), pictures: runs(pictures), count },
        };
        Some(Facts::NeedsOcr { unread, why: self.why? }.into())
    }
}

/// Gives a scan or a garbled page the text that OCR has found on all of it.
pub(super) fn add_whole_page(page: &mut Page, whole: Recognition) {
    let mut found = recognised::paragraphs(whole, &page.viewport, page.is_scan);
    if page.is_scan {
        // OCR sees a scan's stamp as well. The stamp's own text is needed only where OCR misread it.
        let seen: String = found.iter().map(letters).collect();
        page.paragraphs.retain(|stamp| seen.is_empty() || !seen.contains(&letters(stamp)));
        found.append(&mut page.paragraphs);
        page.paragraphs = found;
        return;
    }
    garbled::mend_ligatures(&mut page.paragraphs, &found);
    if page.garbled == Some(Garbled::Font) {
        for paragraph in garbled::left_out(&page.paragraphs, found) {
            insert(&mut page.paragraphs, paragraph.rect(), vec![paragraph]);
        }
    }
}

/// Puts what was `found` in `area` after the last paragraph that is above it.
fn insert(paragraphs: &mut Vec<Paragraph>, area: Rect, found: Vec<Paragraph>) {
    let is_above = |other: &Paragraph| {
        let rect = other.rect();
        other.kind != Kind::Margin && rect.top < area.top && rect.shared_width(area) > 0.0
    };
    let at = paragraphs.iter().rposition(is_above).map_or(0, |index| index + 1);
    paragraphs.splice(at..at, found);
}

/// The part of a page in `rect`, as a PNG.
fn draw(page: &PdfPage, rect: Rect, dpi: f32) -> Result<Vec<u8>, Problem> {
    let scale = (dpi / 72.0).min(MAX_SIDE_PX / rect.width().max(rect.height()));
    let [columns, rows] = [rect.width(), rect.height()].map(|side| (side * scale).round().max(1.0) as i32);
    // PDFium widens a picture to whole pixels. Set just inside the bitmap it fills that, wherever it lies on its page.
    let across = (columns as f32 - 0.5) / rect.width();
    let down = (rows as f32 - 0.5) / rect.height();
    let config = PdfRenderConfig::new().set_fixed_size(columns, rows).render_form_data(false);
    let config = config.transform(across, 0.0, 0.0, down, 0.25 - rect.left * across, 0.25 - rect.top * down);
    let drawn = config.and_then(|config| page.render_with_config(&config)?.as_image());
    picture::png(&drawn.map_err(|_| undrawable())?.into_luma8().into())
}

fn undrawable() -> Problem {
    Problem::damaged("a page cannot be drawn")
}

/// The words of the picture in `rect` of a page.
fn recognise(
    page: &PdfPage,
    number: u32,
    rect: Rect,
    dpi: f32,
    output: &mut Output,
) -> Result<(PictureHash, Recognition), Problem> {
    let mut png = Cursor::new(draw(page, rect, dpi)?);
    let (hash, sheets) = output.recogniser.read(&mut png, PictureKind::Illustration, || ())?;
    let width = page.width().value.max(1.0);
    let height = page.height().value.max(1.0);
    let area = [rect.left / width, rect.top / height, rect.width() / width, rect.height() / height];
    let recognition = Recognition { area, sheets };
    output.recognised(Picture { hash, page: Some(number), recognition: recognition.clone() });
    Ok((hash, recognition))
}

fn letters(paragraph: &Paragraph) -> String {
    paragraph.words.iter().flat_map(|word| word.text.matches(char::is_alphanumeric)).collect()
}
