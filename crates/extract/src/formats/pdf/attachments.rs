//! The files that are attached to a PDF, or pinned to one of its pages. They are its members.

use std::ffi::{c_int, c_ulong};
use std::path::Path;
use std::ptr::null_mut;

use pdfium_render::prelude::*;

use super::pdfium::{with_document, with_pdfium};
use crate::Problem;
use crate::formats::letter::Attachments;
use crate::output::Output;

#[derive(Debug, Clone, Copy)]
pub(super) enum Attached {
    /// With its index.
    ToFile(u16),
    /// With the page, from 1, and the index of its annotation there.
    ToPage(u32, usize),
}

/// PDFium is let go before each is read, since it may be a PDF itself.
pub(super) fn read(path: &Path, all: &[Attached], output: &mut Output) {
    let mut names = Attachments::default();
    for &attached in all {
        let mut name = String::new();
        let bytes = match attached {
            Attached::ToFile(index) => with_document(path, output.options, |document| {
                let attachment = document.attachments().get(index).map_err(|_| unreadable())?;
                name = attachment.name();
                output.unpack(attachment.len() as u64)?;
                if attachment.is_empty() {
                    Ok(Vec::new())
                } else {
                    attachment.save_to_bytes().map_err(|_| unreadable())
                }
            }),
            Attached::ToPage(page, index) => {
                with_pdfium(|pdfium| pinned(pdfium, path, (page, index), &mut name, output))
            }
        };
        let name = names.name(name.rsplit(['/', '\\']).find(|name| !name.is_empty()).unwrap_or("attachment"));
        match bytes {
            Ok(bytes) => output.member_file(&name, &mut bytes.as_slice()),
            Err(problem) => output.member(&name, |_| Err(problem)),
        }
    }
}

/// The bytes of a file that is pinned to a page. Only PDFium's C interface gives them.
fn pinned(
    pdfium: &Pdfium,
    path: &Path,
    (page, index): (u32, usize),
    name: &mut String,
    output: &Output,
) -> Result<Vec<u8>, Problem> {
    const NAME_UNITS: usize = 1024;
    let (api, path) = (pdfium.bindings(), path.to_str().ok_or_else(unreadable)?);
    let password = output.options.password.as_deref().filter(|password| !password.contains('\0'));
    // SAFETY: each of these calls takes a null handle for a failure before it, each buffer has the length that is given
    // with it, and each handle is closed once, after its last use and before the one that it came from.
    unsafe {
        let open = api.FPDF_LoadDocument(path, None);
        let document = if open.is_null() { api.FPDF_LoadDocument(path, password) } else { open };
        let page = api.FPDF_LoadPage(document, page as c_int - 1);
        let annotation = api.FPDFPage_GetAnnot(page, index as c_int);
        let file = api.FPDFAnnot_GetFileAttachment(annotation);

        let mut units = [0; NAME_UNITS];
        api.FPDFAttachment_GetName(file, units.as_mut_ptr(), size_of_val(&units) as c_ulong);
        *name = String::from_utf16_lossy(&units).trim_end_matches('\0').into();
        let mut length: c_ulong = 0;
        let found = api.FPDFAttachment_GetFile(file, null_mut(), 0, &mut length) != 0;
        let bytes = if found { output.unpack(length as _) } else { Err(unreadable()) }.map(|()| {
            let mut bytes = vec![0_u8; length as usize];
            api.FPDFAttachment_GetFile(file, bytes.as_mut_ptr().cast(), length, &mut length);
            bytes
        });

        api.FPDFPage_CloseAnnot(annotation);
        api.FPDF_ClosePage(page);
        api.FPDF_CloseDocument(document);
        bytes
    }
}

fn unreadable() -> Problem {
    Problem::damaged("an attached file cannot be unpacked")
}
