//! Reads a file into parts of text, each with its place. Knows nothing of models or SQLite.

mod bytes;
mod changes;
mod clean;
mod decode;
mod details;
mod event;
mod extension;
mod facts;
mod formats;
mod identify;
mod mail_folders;
mod markup;
mod ocr;
mod office;
mod output;
mod pages;
mod problems;
mod reader;
mod run;
mod secrets;
mod style;
mod superscript;
mod table;
mod title;
mod wrapping;
mod xmp;

use std::path::Path;

pub use changes::{Branch, Key, Known, Mark, key_of};
pub use decode::bytes as decode_text;
pub use details::Details;
pub use event::*;
pub use facts::{Facts, Postponed, Unread};
pub use formats::markdown::obsidian_root;
pub use formats::pdf::pdfium_available;
pub use identify::{identify, is_office_pdf_or_mail, may_grow, secret_of};
pub use mail_folders::{is_deleted_mail, is_mail_index};
pub use markup::{Markup, has_markup, markup};
pub use ocr::{Picture, PictureHash, Recall, Recognition, Script, Word, ocr_languages};
pub use pages::{Bookmark, bookmarks, has_pages, page_picture, page_sizes, page_words, picture_types};
pub use problems::Problem;
pub use reader::Reader;
pub use secrets::Secret;
pub use style::Style;
pub use table::{is_safe_to_open, page_unit, readers};
pub use title::is_organisation;

/// Streams the documents of a file into `sink`, the file's own first.
///
/// An error before any event means that nothing could be read, and one after some that the file is only partly read.
/// Either way it belongs to the file itself, not to the last member. `sink` must not call back into this crate.
pub fn read(path: &Path, options: &Options, sink: &mut dyn FnMut(Event)) -> Result<(), Problem> {
    let reader = identify(path, options)?;
    output::read_file(reader.read, identify::read_bytes, path, options, None, &|_| None, sink)
        .map_err(|problem| problem.of_file(path))
}

/// Reads like [`read`], but passes over the members that are `known`, and marks where each other one lies. OCR
/// reads only the pictures that `recall` does not know.
pub fn read_changes(
    path: &Path,
    options: &Options,
    known: Known,
    recall: Recall,
    sink: &mut dyn FnMut(Event),
) -> Result<(), Problem> {
    let reader = identify(path, options)?;
    output::read_file(reader.read, identify::read_bytes, path, options, Some(known), recall, sink)
        .map_err(|problem| problem.of_file(path))
}
