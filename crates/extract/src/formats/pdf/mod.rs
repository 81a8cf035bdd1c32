//! PDF, page by page. PDFium gives glyphs, which become lines, columns and paragraphs; scanned pages go to OCR.

mod annotations;
mod bidi;
mod columns;
mod geometry;
mod glyphs;
mod lines;
mod margins;
mod page;
mod paragraphs;
mod pdfium;
pub(crate) mod view;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use pdfium_render::prelude::*;

use self::page::Page;
pub use self::pdfium::pdfium_available;
use super::picture;
use crate::facts::runs;
use crate::ocr::Tesseract;
use crate::reader::{Reader, Signature, Storage};
use crate::reading::Reading;
use crate::{Facts, Kind, Place, Problem, Unread};

pub(crate) const READER: Reader = Reader {
    name: "pdf",
    version: 1,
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
    pdfium::with_document(path, reading.options, |document| {
        if let Some(title) = document.metadata().get(PdfDocumentMetadataTagType::Title) {
            reading.metadata_title(title.value());
        }
        read_pages(document, reading)
    })
}

fn read_pages(document: &PdfDocument, reading: &mut Reading) -> Result<(), Problem> {
    let count = u32::try_from(document.pages().len()).unwrap_or(0);
    let reach = margins::NEIGHBOURS as u32;
    // The page that is being written and its neighbours. `None` for one that cannot be opened.
    let mut near: BTreeMap<u32, Option<Page>> = BTreeMap::new();
    let mut tesseract = None;
    let (mut scanned, mut broken) = (Vec::new(), Vec::new());
    for number in 1..=count {
        near.retain(|&other, _| other + reach >= number);
        for ahead in number..=count.min(number + reach) {
            near.entry(ahead).or_insert_with(|| view::load(document, ahead).ok().map(|page| Page::of(&page)));
        }
        if let Some(Some(page)) = near.get(&number) {
            let mut recognised = Vec::new();
            if page.is_scan {
                match tesseract.get_or_insert_with(|| Tesseract::find(&reading.options.ocr)) {
                    Ok(tesseract) => match recognise(document, number, tesseract) {
                        Ok(paragraphs) => recognised = paragraphs,
                        Err(_) => broken.push(number),
                    },
                    Err(_) => scanned.push(number),
                }
            }
            let others = near.iter().filter(|(other, _)| **other != number).filter_map(|(_, page)| page.as_ref());
            write_page(page, number, &others.collect::<Vec<_>>(), &recognised, reading);
        } else {
            broken.push(number);
        }
        // A file that fails at once does so without an event.
        if number < count {
            reading.progress();
        }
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

fn write_page(page: &Page, number: u32, neighbours: &[&Page], recognised: &[String], reading: &mut Reading) {
    let page_label = page.label.clone().filter(|label| !label.is_empty() && *label != number.to_string());
    let place = Place { page_label, ..Place::on_page(number) };
    let kinds = margins::kinds(page, neighbours);
    if number == 1 {
        // The largest heading above the prose: a journal's name or a sideways stamp often comes before the title.
        let opening = page.paragraphs.iter().zip(&kinds).take_while(|(found, _)| found.lines <= OPENING_LINES);
        let headings: Vec<_> = opening.filter(|(found, kind)| **kind == Kind::Heading && found.level).collect();
        let first_size = headings.first().map_or(0.0, |(first, _)| first.size);
        let larger = headings.iter().rev().filter(|(heading, _)| heading.size >= TITLE_SIZE * first_size);
        if let Some((largest, _)) = larger.max_by_key(|(heading, _)| heading.size.round() as u32).or(headings.first()) {
            reading.title(&largest.text());
        }
    }
    recognised.iter().for_each(|paragraph| reading.part(Kind::Prose, paragraph, &place));
    // OCR sees a scan's stamp as well. The stamp's own text is needed only where OCR misread it.
    let letters = |text: &str| text.matches(char::is_alphanumeric).collect::<String>();
    let seen = letters(&recognised.concat());
    for (paragraph, kind) in page.paragraphs.iter().zip(kinds) {
        let text = paragraph.text();
        if seen.is_empty() || !seen.contains(&letters(&text)) {
            reading.part(kind, &text, &place);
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
