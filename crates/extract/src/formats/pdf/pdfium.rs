//! Finds and loads PDFium, and lends it to one thread at a time.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use pdfium_render::prelude::*;

use crate::{Facts, Options, Problem};

/// Stays `None` until PDFium is found, so that installing it needs no restart.
static PDFIUM: Mutex<Option<Pdfium>> = Mutex::new(None);

/// Whether PDFs can be read.
pub fn pdfium_available() -> bool {
    lock().is_some()
}

/// Lends PDFium to `work`, which must not ask for it again.
pub(super) fn with_pdfium<T>(work: impl FnOnce(&Pdfium) -> Result<T, Problem>) -> Result<T, Problem> {
    work(lock().as_ref().ok_or(Facts::NoPdfium)?)
}

/// Opens a PDF for `work`, which must not open another.
pub(super) fn with_document<T>(
    path: &Path,
    options: &Options,
    work: impl FnOnce(&PdfDocument) -> Result<T, Problem>,
) -> Result<T, Problem> {
    with_pdfium(|pdfium| {
        let password = options.password.as_deref().filter(|password| !password.contains('\0'));
        // A password may be meant for another member of the same archive, and this one need none.
        let opened = match pdfium.load_pdf_from_file(path, None) {
            Err(_) if password.is_some() => pdfium.load_pdf_from_file(path, password),
            opened => opened,
        };
        work(&opened.map_err(|error| match error {
            PdfiumError::IoError(error) => error.into(),
            PdfiumError::PdfiumLibraryInternalError(PdfiumInternalError::PasswordError) => Problem::locked(options),
            PdfiumError::PdfiumLibraryInternalError(PdfiumInternalError::SecurityError) => Problem::encrypted(),
            _ => Problem::damaged("it is not a complete PDF"),
        })?)
    })
}

fn lock() -> MutexGuard<'static, Option<Pdfium>> {
    let mut guard = PDFIUM.lock().unwrap_or_else(PoisonError::into_inner);
    if guard.is_none() {
        *guard = candidates().iter().find_map(|file| Pdfium::bind_to_library(file).ok()).map(Pdfium::new);
    }
    guard
}

fn candidates() -> Vec<PathBuf> {
    if let Some(file) = std::env::var_os("KINDRED_PDFIUM").filter(|file| !file.is_empty()) {
        return vec![file.into()];
    }
    let name = Pdfium::pdfium_platform_library_name();
    let program = std::env::current_exe().ok();
    let folder = program.as_deref().and_then(Path::parent);
    let near = folder.into_iter().flat_map(|folder| [".", "..", "../lib/kindred"].map(|step| folder.join(step)));
    // A bare name is looked up among the system's libraries.
    near.map(|folder| folder.join(&name)).chain([PathBuf::from(&name)]).collect()
}
