//! Word's XML format.

use std::collections::HashSet;
use std::path::Path;

use anydoc::Format;

use crate::office::blocks;
use crate::office::package::Package;
use crate::reader::{Reader, Signature, Storage};
use crate::reading::Reading;
use crate::{Kind, Place, Problem};

pub(crate) const READER: Reader = Reader {
    name: "docx",
    version: 1,
    extensions: &["docx", "docm", "dotx", "dotm"],
    storage: Storage::Structured,
    signature: Signature::Holds(&["word/document.xml"]),
    read,
};

fn read(path: &Path, reading: &mut Reading) -> Result<(), Problem> {
    let mut package = Package::open_document(path, reading)?;
    blocks::write(&blocks::parse(&blocks::load(path)?, Format::Docx)?, reading);

    let main = package.main_entry().unwrap_or_default();
    // Each section may repeat the same header.
    let mut seen = HashSet::new();
    for relation in package.relations(&main) {
        let (kind, element) = match relation.role.as_str() {
            "comments" => (Kind::Prose, "comment"),
            "header" => (Kind::Margin, "hdr"),
            "footer" => (Kind::Margin, "ftr"),
            _ => continue,
        };
        for text in package.xml(&relation.entry)?.all(element).into_iter().map(|element| element.text()) {
            if seen.insert(text.clone()) {
                reading.part(kind, &text, &Place::default());
            }
        }
    }
    Ok(())
}
