//! The table of readers. A format is one module in `formats` with a `READER`, and one row here.

use std::sync::LazyLock;

use crate::formats::*;
use crate::reader::Reader;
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
];
const DOCUMENTS: &[Reader] = &[
    picture::READER,
    iwork::READER,
    epub::READER,
    html::READER,
    xml::READER,
    markdown::READER,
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

/// The readers with the versions that count. Every reader leaves out secrets, and a container may hold any format,
/// other containers too, so its version is the sum of all.
static ROWS: LazyLock<Vec<Reader>> = LazyLock::new(|| {
    let sum: u32 = DOCUMENTS.iter().chain(CONTAINERS).map(|reader| reader.version).sum();
    let containers = CONTAINERS.iter().map(|reader| Reader { version: sum + secrets::VERSION, ..*reader });
    let documents = DOCUMENTS.iter().map(|reader| Reader { version: reader.version + secrets::VERSION, ..*reader });
    containers.chain(documents).collect()
});

pub fn readers() -> impl Iterator<Item = &'static Reader> {
    ROWS.iter()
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
