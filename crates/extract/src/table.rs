//! The table of readers. A format is one module in `formats` with a `READER`, and one row here.

use std::sync::LazyLock;

use kindred_types::part::PageUnit;

use crate::formats::*;
use crate::reader::{Reader, Safe};
use crate::secrets;

/// The formats that can have members. Of two whose signatures match, the first is taken, and these come first.
const CONTAINERS: &[Reader] = &[
    pdf::READER,
    encrypted::READER,
    docx::READER,
    doc::READER,
    odt::READER,
    rtf::READER,
    pptx::READER,
    ppt::READER,
    odp::READER,
    spreadsheet::READER,
    onenote::READER,
    archive::READER,
    seven_zip::READER,
    compressed::READER,
    tar::READER,
    pst::READER,
    tnef::READER,
    mailbox::READER,
    mail::READER,
    outlook::READER,
    signed::READER,
    evernote::READER,
    webarchive::READER,
    chat::READER,
];
const DOCUMENTS: &[Reader] = &[
    picture::READER,
    iwork::READER,
    epub::READER,
    html::READER,
    xml::READER,
    markdown::READER,
    markdown::IN_VAULT,
    canvas::READER,
    text::READER,
    separated::READER,
    data::READER,
    data::JSON,
    data::BIBTEX,
    card::READER,
    notebook::READER,
    code::READER,
    latex::READER,
    subtitles::READER,
];

/// Rises when `decode` or `clean`, which all readers use, gives better text.
const TEXT_VERSION: u32 = 1;

/// The readers with the versions that count. Every reader cleans its text and leaves out secrets, and a container may
/// hold any format, other containers too, so its version is the sum of all.
static ROWS: LazyLock<Vec<Reader>> = LazyLock::new(|| {
    let shared = TEXT_VERSION + secrets::VERSION;
    let sum: u32 = DOCUMENTS.iter().chain(CONTAINERS).map(|reader| reader.version).sum();
    let containers = CONTAINERS.iter().map(|reader| Reader { version: sum + shared, ..*reader });
    let documents = DOCUMENTS.iter().map(|reader| Reader { version: reader.version + shared, ..*reader });
    containers.chain(documents).collect()
});

pub fn readers() -> impl Iterator<Item = &'static Reader> {
    ROWS.iter()
}

pub(crate) fn named(extension: &str) -> Option<&'static Reader> {
    readers().find(|reader| reader.extensions.contains(&extension))
}

/// What the page numbers of a file with this extension count.
pub fn page_unit(extension: &str) -> PageUnit {
    named(extension).map_or(PageUnit::Page, |reader| reader.page_unit)
}

/// Whether the desktop may be asked to open a file with this extension, which is in lower case.
pub fn is_safe_to_open(extension: &str) -> bool {
    named(extension).is_some_and(|reader| match reader.safe_to_open {
        Safe::All => true,
        Safe::Only(safe) => safe.contains(&extension),
        Safe::None => false,
    })
}

/// The formats that people write and keep, and that no program needs as its source or makes in bulk.
pub(crate) fn is_office_pdf_or_mail(reader: &Reader) -> bool {
    let archives = [archive::READER, seven_zip::READER, compressed::READER, tar::READER];
    let is_among = |readers: &[Reader]| readers.iter().any(|known| known.name == reader.name);
    is_among(&[iwork::READER, epub::READER]) || is_among(CONTAINERS) && !is_among(&archives)
}

/// A format's row, which has the version that counts.
pub(crate) fn row(reader: &Reader) -> Option<&'static Reader> {
    readers().find(|row| row.name == reader.name)
}

/// The reader for plain text that programs export under an Office extension, so that Office opens it, or under one
/// that has other meanings too.
pub(crate) fn saved_as_text(extension: &str) -> Option<&'static Reader> {
    match extension {
        "doc" | "dot" | "rtf" | "msg" | "pot" | "key" | "one" | "pages" | "numbers" | "ost" | "pst" => {
            row(&text::READER)
        }
        "xls" => row(&separated::READER),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_presentation_has_slides() {
        for extension in ["pptx", "pptm", "ppsx", "ppsm", "potx", "ppt", "pps", "odp", "odg", "key"] {
            assert_eq!(page_unit(extension), PageUnit::Slide, "{extension}");
        }
        for extension in ["pdf", "tiff", "docx", ""] {
            assert_eq!(page_unit(extension), PageUnit::Page, "{extension}");
        }
    }

    #[test]
    fn documents_are_safe_to_open_and_what_may_run_is_not() {
        for extension in ["pdf", "docx", "txt", "org", "xml", "yaml", "canvas", "eml", "zip"] {
            assert!(is_safe_to_open(extension), "{extension}");
        }
        for extension in ["sh", "bat", "js", "py", "docm", "xlsm", "pptm", "ppsm", "svg", "mht", "exe", "desktop", ""] {
            assert!(!is_safe_to_open(extension), "{extension}");
        }
    }

    #[test]
    fn export_bindings_of_the_types_with_slides() {
        let with_slides = readers().filter(|reader| reader.page_unit == PageUnit::Slide);
        let types: Vec<_> = with_slides.flat_map(|reader| reader.extensions).collect();
        let module = format!(
            "// Generated from crates/extract/src/table.rs by scripts/test. Do not edit.\n\n\
             export const SLIDE_TYPES = {types:?};\n"
        );
        std::fs::write(std::path::Path::new(env!("TS_RS_EXPORT_DIR")).join("slideTypes.ts"), module).unwrap();
    }
}
