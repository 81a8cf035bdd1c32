//! OpenDocument slides and drawings, page by page, with tables and the speaker's notes.

use std::path::Path;

use kindred_types::part::{Kind, PageUnit, Place};

use crate::Problem;
use crate::office::opendocument::{self, Walk};
use crate::office::package::Package;
use crate::office::{chart, embedded, pictures};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};

pub(crate) const READER: Reader = Reader {
    name: "odp",
    version: 4,
    extensions: &["odp", "otp", "odg"],
    safe_to_open: Safe::Only(&["odp", "odg"]),
    page_unit: PageUnit::Slide,
    storage: Storage::Structured,
    signature: Signature::Holds(&[
        "application/vnd.oasis.opendocument.presentation",
        "application/vnd.oasis.opendocument.graphics",
    ]),
    read,
};

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut package = Package::open_document(path, output)?;
    let (content, styles) = opendocument::entries(&mut package)?;
    let mut walk = Walk::new([&styles, &content]);
    for (slide, number) in content.all("page").into_iter().zip(1..) {
        let mut parts = walk.parts(slide, Kind::Prose);
        // Shapes are stored from back to front, so the title may be anywhere.
        parts.sort_by_key(|(kind, _)| *kind != Kind::Heading);
        parts.extend(chart::inside(slide, &mut package));
        parts.iter().for_each(|(kind, text)| output.part(*kind, text, &Place::on_page(number)));
        pictures::inside(slide, &Place::on_page(number), &mut package, output);
    }
    embedded::in_package(&mut package, output);
    package.damage()
}
