//! A PDF's pages for the eye: sizes, bookmarks, pictures and the boxes of words.

use std::collections::HashSet;
use std::path::Path;

use image::DynamicImage;
use pdfium_render::prelude::*;

use super::geometry::Viewport;
use super::objects::Objects;
use super::page::Page;
use super::pdfium::with_document;
use super::scans;
use crate::formats::picture;
use crate::ocr::WHOLE;
use crate::wrapping::Vocabulary;
use crate::{Bookmark, Facts, Options, Problem, Recognition, Word, clean};

/// Bounds a picture of a poster, or of a till roll, to 256 MiB.
const MAX_SIDE_PX: i32 = 8192;
/// Stands in for a page that cannot be measured, so that the others keep their numbers.
const A4: (f32, f32) = (595.0, 842.0);
/// More than a statute has sections.
const MAX_BOOKMARKS: usize = 5000;

pub(crate) fn sizes(path: &Path) -> Result<Vec<(f32, f32)>, Problem> {
    with_document(path, &Options::default(), |document| {
        let pages = document.pages();
        let size = |index| pages.page_size(index).map_or(A4, |size| (size.width().value, size.height().value));
        Ok(pages.as_range().map(size).collect())
    })
}

pub(crate) fn bookmarks(path: &Path) -> Result<Vec<Bookmark>, Problem> {
    with_document(path, &Options::default(), |document| {
        let mut waiting = Vec::from_iter(document.bookmarks().root().map(|first| (first, 1)));
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        while let Some((bookmark, level)) = waiting.pop().filter(|_| seen.len() < MAX_BOOKMARKS) {
            // In a damaged file they lead in a circle.
            if !seen.insert(bookmark.clone()) {
                continue;
            }
            waiting.extend(bookmark.next_sibling().map(|next| (next, level)));
            waiting.extend(bookmark.first_child().map(|child| (child, level + 1)));
            let title = clean::one_line(&bookmark.title().unwrap_or_default());
            let index = bookmark.destination().and_then(|destination| destination.page_index().ok());
            let page = index.and_then(|index| u32::try_from(index).ok()).filter(|_| !title.is_empty());
            found.extend(page.map(|index| Bookmark { title, level, page: index + 1 }));
        }
        Ok(found)
    })
}

pub(crate) fn picture(path: &Path, number: u32, width_px: u32) -> Result<Vec<u8>, Problem> {
    let rendered = with_document(path, &Options::default(), |document| render(&load(document, number)?, width_px))?;
    picture::png(&rendered.into_rgb8().into())
}

/// The page's own, and then those that OCR has found in its `pictures`.
pub(crate) fn words(path: &Path, number: u32, mut pictures: Vec<Recognition>) -> Result<Vec<Word>, Problem> {
    let mut page = with_document(path, &Options::default(), |document| {
        Ok(Page::of(&load(document, number)?, &Objects::new(path, None), &mut Vocabulary::default()))
    })?;
    if page.is_scan {
        page.paragraphs.clear();
    } else if page.garbled.is_some() {
        pictures.extract_if(.., |found| found.area == WHOLE).for_each(|whole| scans::add_whole_page(&mut page, whole));
    }
    let Viewport { width, height, .. } = page.viewport;
    let words = page.paragraphs.iter().flat_map(|paragraph| &paragraph.words).map(|word| {
        let [left, right] = [word.rect.left, word.rect.right].map(|x| (x / width).clamp(0.0, 1.0));
        let [top, bottom] = [word.rect.top, word.rect.bottom].map(|y| (y / height).clamp(0.0, 1.0));
        Word { text: clean::text(&word.text).replace('\t', " "), left, top, width: right - left, height: bottom - top }
    });
    Ok(words.chain(pictures.into_iter().flat_map(Recognition::page_words)).collect())
}

/// The page with this number, from 1.
pub(super) fn load<'a>(document: &PdfDocument<'a>, number: u32) -> Result<PdfPage<'a>, Problem> {
    let index = number.checked_sub(1).and_then(|index| PdfPageIndex::try_from(index).ok());
    let index = index.filter(|&index| index < document.pages().len()).ok_or(Facts::NoSuchPage { page: number })?;
    document.pages().get(index).map_err(|_| Problem::damaged(format_args!("page {number} cannot be opened")))
}

fn render(page: &PdfPage, width_px: u32) -> Result<DynamicImage, Problem> {
    let width = width_px.clamp(1, MAX_SIDE_PX as u32) as i32;
    let config = PdfRenderConfig::new().set_target_width(width).set_maximum_height(MAX_SIDE_PX);
    let picture = page.render_with_config(&config).and_then(|bitmap| bitmap.as_image());
    picture.map_err(|_| Problem::damaged("a page cannot be drawn"))
}
