//! PDF, page by page. PDFium gives glyphs, which become lines, columns and paragraphs; scanned pages go to OCR.

mod annotations;
mod attachments;
mod bidi;
mod breaks;
mod cells;
mod columns;
mod geometry;
mod glyphs;
mod letter_spacing;
mod line_numbers;
mod lines;
mod margins;
mod page;
mod paragraphs;
mod pdfium;
mod rows;
mod tables;
pub(crate) mod view;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use pdfium_render::prelude::*;

use self::geometry::Flow;
use self::margins::Outline;
use self::page::Page;
pub use self::pdfium::pdfium_available;
use super::picture;
use crate::facts::runs;
use crate::ocr::Tesseract;
use crate::reader::{Reader, Signature, Storage};
use crate::reading::Reading;
use crate::wrapping::Vocabulary;
use crate::{Facts, Kind, Place, Problem, Unread};

pub(crate) const READER: Reader = Reader {
    name: "pdf",
    version: 2,
    extensions: &["pdf"],
    storage: Storage::Structured,
    signature: Signature::Certain(|head| head.trim_ascii_start().starts_with(b"%PDF-")),
    read,
};

/// A longer paragraph on the first page is the start of the prose.
const OPENING_LINES: usize = 4;
/// A later heading must be this much larger than the first to be the title in its stead.
const TITLE_SIZE: f32 = 1.25;
/// The resolution that Tesseract is made for.
const OCR_DPI: f32 = 300.0;
/// Scanners often make a point of each pixel, and 300 dpi of such a page only costs time. This is A3's long side.
const OCR_SIDE_PX: f32 = 4960.0;

fn read(path: &Path, reading: &mut Reading) -> Result<(), Problem> {
    let mut attached = 0;
    let outcome = pdfium::with_document(path, reading.options, |document| {
        attached = document.attachments().len();
        if let Some(title) = document.metadata().get(PdfDocumentMetadataTagType::Title) {
            reading.metadata_title(title.value());
        }
        read_pages(document, reading)
    });
    attachments::read(path, attached, reading);
    outcome
}

fn read_pages(document: &PdfDocument, reading: &mut Reading) -> Result<(), Problem> {
    let count = u32::try_from(document.pages().len()).unwrap_or(0);
    let reach = margins::NEIGHBOURS as u32;
    let mut vocabulary = Vocabulary::default();
    // The pages that are opened, but whose margins are not known yet. `None` for one that cannot be opened.
    let mut ahead: BTreeMap<u32, Option<Page>> = BTreeMap::new();
    let mut outlines: BTreeMap<u32, Outline> = BTreeMap::new();
    // It waits for the next page, on which its last sentence may end.
    let mut unwritten: Option<(u32, Page, Vec<String>)> = None;
    let mut tesseract = None;
    let (mut scanned, mut broken) = (Vec::new(), Vec::new());
    for number in 1..=count {
        outlines.retain(|&other, _| other + reach >= number);
        for next in number..=count.min(number + reach) {
            ahead.entry(next).or_insert_with(|| {
                let page = Page::of(&view::load(document, next).ok()?, &mut vocabulary);
                outlines.insert(next, Outline::of(&page));
                Some(page)
            });
        }
        let mut current = ahead.remove(&number).flatten().map(|page| (number, page, Vec::new()));
        if let Some((_, page, recognised)) = &mut current {
            let body_size = margins::mark(page, number, &outlines);
            if let Some((_, last, _)) = &mut unwritten {
                breaks::join_pages(&mut last.paragraphs, &mut page.paragraphs, body_size, &vocabulary);
            }
            if page.is_scan {
                match tesseract.get_or_insert_with(|| Tesseract::find(&reading.options.ocr)) {
                    Ok(tesseract) => match recognise(document, number, tesseract) {
                        Ok(paragraphs) => *recognised = paragraphs,
                        Err(_) => broken.push(number),
                    },
                    Err(_) => scanned.push(number),
                }
            }
        } else {
            broken.push(number);
        }
        if let Some((number, page, recognised)) = std::mem::replace(&mut unwritten, current) {
            write_page(&page, number, &recognised, reading);
        }
        // A file that fails at once does so without an event.
        if number > 1 {
            reading.progress();
        }
    }
    if let Some((number, page, recognised)) = unwritten {
        write_page(&page, number, &recognised, reading);
    }
    if let Some(Err(why)) = tesseract {
        let whole = scanned.len() == count as usize;
        let unread = if whole { Unread::Scan } else { Unread::ScannedPages { pages: runs(&scanned), count } };
        reading.incomplete(Facts::NeedsOcr { unread, why }.into())?;
    }
    if !broken.is_empty() {
        reading.incomplete(Facts::DamagedPages { pages: runs(&broken), count }.into())?;
    }
    Ok(())
}

fn write_page(page: &Page, number: u32, recognised: &[String], reading: &mut Reading) {
    let page_label = page.label.clone().filter(|label| !label.is_empty() && *label != number.to_string());
    let place = Place { page_label, ..Place::on_page(number) };
    if number == 1 {
        // The largest heading above the prose: a journal's name or a sideways stamp often comes before the title.
        let opening = page.paragraphs.iter().take_while(|found| found.lines <= OPENING_LINES);
        let headings: Vec<_> =
            opening.filter(|found| found.kind == Kind::Heading && found.style.flow == Flow::Right).collect();
        let first_size = headings.first().map_or(0.0, |first| first.style.size);
        let larger = headings.iter().rev().filter(|heading| heading.style.size >= TITLE_SIZE * first_size);
        if let Some(largest) = larger.max_by_key(|heading| heading.style.size.round() as u32).or(headings.first()) {
            reading.title(&largest.text());
        }
    }
    recognised.iter().for_each(|paragraph| reading.part(Kind::Prose, paragraph, &place));
    // OCR sees a scan's stamp as well. The stamp's own text is needed only where OCR misread it.
    let letters = |text: &str| text.matches(char::is_alphanumeric).collect::<String>();
    let seen = letters(&recognised.concat());
    for paragraph in &page.paragraphs {
        let text = paragraph.text();
        if seen.is_empty() || !seen.contains(&letters(&text)) {
            reading.part(paragraph.kind, &text, &place);
        }
    }
}

fn recognise(document: &PdfDocument, number: u32, tesseract: &Tesseract) -> Result<Vec<String>, Problem> {
    let page = view::load(document, number)?;
    let (width, height) = (page.width().value, page.height().value);
    let scale = (OCR_DPI / 72.0).min(OCR_SIDE_PX / width.max(height));
    let rendered = view::render(&page, (width * scale) as u32)?;
    let mut file = tempfile::Builder::new().prefix("kindred-").suffix(".png").tempfile()?;
    file.write_all(&picture::png(&rendered.into_luma8().into())?)?;
    let mut paragraphs = Vec::new();
    tesseract.read(file.path(), |found| paragraphs.extend(found))?;
    Ok(paragraphs)
}
