//! EPUB books, chapter by chapter.

use std::path::Path;

use kindred_types::part::{PageUnit, Place};

use super::html;
use crate::office::element::Element;
use crate::office::package::{Package, resolve};
use crate::office::properties;
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::{Facts, Problem, clean, decode};

pub(crate) const READER: Reader = Reader {
    name: "epub",
    version: 1 + html::READER.version,
    extensions: &["epub"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    signature: Signature::Holds(&["application/epub+zip"]),
    read,
};

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut package = Package::open(path, output)?;
    let container = package.xml("META-INF/container.xml")?;
    let root = container.first("rootfile").and_then(|root| root.attribute("full-path"));
    let root = root.ok_or_else(|| Problem::damaged("it names no book"))?;
    let book = package.xml(root)?;
    properties::offer_book(&book, output);

    let items = book.all("item");
    let entry = |reference: &Element| {
        let item = items.iter().find(|item| item.attribute("id") == reference.attribute("idref"))?;
        let is_picture = item.attribute("media-type").is_some_and(|media_type| media_type.starts_with("image/"));
        item.attribute("href").filter(|_| !is_picture).map(|link| resolve(root, link))
    };
    let entries: Vec<String> = book.all("itemref").into_iter().filter_map(entry).collect();

    // Books without copy protection list their fonts here too.
    let encryption = package.xml("META-INF/encryption.xml").unwrap_or_default();
    let mut encrypted = encryption.all("CipherReference").into_iter().filter_map(|cipher| cipher.attribute("URI"));
    if encrypted.any(|link| entries.contains(&resolve("", link))) {
        return Err(Facts::CopyProtected.into());
    }

    let mut place = Place::default();
    for entry in entries {
        match package.bytes(&entry) {
            Ok(markup) => write_chapters(&decode::markup(&markup), &mut place, output),
            Err(problem) => package.note(problem),
        }
    }
    package.damage()
}

/// An entry may hold several chapters, or the rest of the one before, so headings name the chapters.
fn write_chapters(markup: &str, place: &mut Place, output: &mut Output) {
    let page = html::parse(markup);
    let top_level = page.blocks.iter().filter_map(|block| block.level).min().map(|level| level.max(2));
    for block in &page.blocks {
        if block.level.is_some() && block.level <= top_level {
            *place = clean::section(&block.text);
        }
        output.part(block.kind, &block.text, place);
    }
}
