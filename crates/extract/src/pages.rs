//! Pages as the window's reader shows them: their sizes, their pictures, and where their words are.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::formats::{pdf, picture};
use crate::problems::catching_panics;
use crate::{Facts, Options, Problem, Recognition, Word, identify};

/// An entry of a PDF's own outline.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bookmark {
    pub title: String,
    /// From 1, like the page.
    pub level: u32,
    pub page: u32,
}

/// Whether the files of this reader can be shown as pages.
pub fn has_pages(reader_name: &str) -> bool {
    reader_name == pdf::READER.name || reader_name == picture::READER.name
}

/// The extensions of pictures.
pub fn picture_types() -> &'static [&'static str] {
    picture::READER.extensions
}

/// The width and height of each page as displayed: in points for a PDF, in pixels for a picture.
pub fn page_sizes(path: &Path) -> Result<Vec<(f32, f32)>, Problem> {
    catching_panics(|| match paged(path)? {
        Paged::Pdf => pdf::view::sizes(path),
        Paged::Picture => Ok(vec![picture::size(path)?]),
    })
}

/// In reading order, without those that lead to no page.
pub fn bookmarks(path: &Path) -> Result<Vec<Bookmark>, Problem> {
    catching_panics(|| match paged(path)? {
        Paged::Pdf => pdf::view::bookmarks(path),
        Paged::Picture => Ok(Vec::new()),
    })
}

/// A page, from 1, as a PNG that is `width_px` wide. A picture that a browser can show is given as it is.
pub fn page_picture(path: &Path, page: u32, width_px: u32) -> Result<Vec<u8>, Problem> {
    catching_panics(|| match paged(path)? {
        Paged::Pdf => pdf::view::picture(path, page, width_px),
        Paged::Picture if page == 1 => picture::for_display(path, width_px.max(1)),
        Paged::Picture => Err(Facts::NoSuchPage { page }.into()),
    })
}

/// The words of a page, from 1, in the order that `read` gives, and then those that OCR has found in its `pictures`.
pub fn page_words(path: &Path, page: u32, pictures: Vec<Recognition>) -> Result<Vec<Word>, Problem> {
    catching_panics(|| match paged(path)? {
        Paged::Pdf => pdf::view::words(path, page, pictures),
        Paged::Picture => Ok(pictures.into_iter().flat_map(Recognition::page_words).collect()),
    })
}

enum Paged {
    Pdf,
    Picture,
}

fn paged(path: &Path) -> Result<Paged, Problem> {
    match identify(path, &Options { max_file_bytes: u64::MAX, ..Options::default() })?.name {
        name if name == pdf::READER.name => Ok(Paged::Pdf),
        name if name == picture::READER.name => Ok(Paged::Picture),
        _ => Err(Facts::NoPages.into()),
    }
}
