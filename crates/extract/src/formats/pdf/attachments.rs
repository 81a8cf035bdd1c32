//! The files that are attached to a PDF, which are its members.

use std::path::Path;

use super::pdfium::with_document;
use crate::Problem;
use crate::formats::letter::Attachments;
use crate::reading::Reading;

/// Reads the first `count`. PDFium is let go before each, since it may be a PDF itself.
pub(super) fn read(path: &Path, count: u16, reading: &mut Reading) {
    let mut names = Attachments::default();
    for index in 0..count {
        let mut name = String::new();
        let bytes = with_document(path, reading.options, |document| {
            let unreadable = |_| Problem::damaged("an attached file cannot be unpacked");
            let attachment = document.attachments().get(index).map_err(unreadable)?;
            name = attachment.name();
            reading.unpack(attachment.len() as u64)?;
            if attachment.is_empty() { Ok(Vec::new()) } else { attachment.save_to_bytes().map_err(unreadable) }
        });
        let name = names.name(name.rsplit(['/', '\\']).find(|name| !name.is_empty()).unwrap_or("attachment"));
        match bytes {
            Ok(bytes) => reading.member_file(&name, &mut bytes.as_slice()),
            Err(problem) => reading.member(&name, |_| Err(problem)),
        }
    }
}
