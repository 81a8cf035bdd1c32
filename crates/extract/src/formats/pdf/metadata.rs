//! What a PDF declares about itself, in its Info dictionary and in XMP.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use kindred_types::Field;
use pdfium_render::prelude::{PdfDocument, PdfDocumentMetadataTagType as Tag};

use crate::xmp::Xmp;
use crate::{Details, title};

/// PDFium does not give XMP, which is made to be found by scanning. A document's own is this near an end of the file.
const XMP_REACH: u64 = 512 << 10;

/// What ReportLab writes to make its files reproducible.
const NO_DATE: &str = "D:20000101000000";

pub(super) struct Metadata {
    pub title: Option<String>,
    /// Its date is that of publication.
    pub details: Details,
    /// When the file was made, which may be long after the document was.
    pub created: Option<String>,
}

impl Metadata {
    pub fn of(path: &Path, document: &PdfDocument) -> Self {
        let info = |tag| document.metadata().get(tag).map(|found| found.value().to_owned()).unwrap_or_default();
        let created = day(&info(Tag::CreationDate)).filter(|_| !info(Tag::CreationDate).starts_with(NO_DATE));
        let xmp = own_xmp(&ends(path).unwrap_or_default(), created.as_deref()).unwrap_or_default();
        let mut details = Details::default();

        let programs = format!("{} {}", info(Tag::Creator), info(Tag::Producer));
        let is_program =
            |author: &str| author.split(' ').next().is_some_and(|word| word.len() > 3 && programs.starts_with(word));
        // Such as "jsmith".
        let is_login = |author: &str| !author.contains(' ') && author.starts_with(char::is_lowercase);
        let listed = Some(xmp.values("creator")).filter(|authors| !authors.is_empty());
        let listed = listed.unwrap_or_else(|| vec![info(Tag::Author)]);
        for authors in listed.iter().filter(|authors| !is_program(authors) && !is_login(authors.trim())) {
            details.add_list(Field::Author, authors);
        }
        let dates = ["publicationDate", "coverDate"].into_iter().flat_map(|name| xmp.values(name));
        dates.for_each(|date| details.add(Field::Date, &date));
        xmp.values("publicationName").iter().take(1).for_each(|venue| details.add(Field::Venue, venue));
        let mut tags = Details::default();
        xmp.values("subject").iter().chain([&info(Tag::Keywords)]).for_each(|list| tags.add_list(Field::Tag, list));
        let words = tags.values(Field::Tag).filter(|tag| tag.contains(char::is_alphabetic));
        words.for_each(|tag| details.add(Field::Tag, tag));
        let identifiers = ["doi", "isbn", "identifier"].into_iter().flat_map(|name| xmp.values(name));
        identifiers.for_each(|identifier| details.add_identifier(&identifier));

        let title =
            [info(Tag::Title)].into_iter().chain(xmp.values("title")).find_map(|text| title::from_metadata(&text));
        Self { title, details, created: created.or_else(|| created_by(&xmp)) }
    }
}

fn day(text: &str) -> Option<String> {
    let mut details = Details::default();
    details.add(Field::Date, text);
    details.values(Field::Date).next().map(String::from)
}

fn created_by(xmp: &Xmp) -> Option<String> {
    day(xmp.values("CreateDate").first()?)
}

fn ends(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let mut bytes = Vec::new();
    file.by_ref().take(XMP_REACH).read_to_end(&mut bytes)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(XMP_REACH).max(XMP_REACH)))?;
    file.take(XMP_REACH).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The latest packet that is about a PDF made on the document's day. Photographs and figures bring their own.
fn own_xmp(text: &str, created: Option<&str>) -> Option<Xmp> {
    Xmp::packets(text)
        .filter(|packet| packet.contains("ns.adobe.com/pdf/") || packet.contains("application/pdf"))
        .filter_map(Xmp::parse)
        .find(|xmp| created.is_none() || created_by(xmp).as_deref() == created)
}
