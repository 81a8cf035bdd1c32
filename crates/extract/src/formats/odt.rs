//! OpenDocument text.

use std::path::Path;

use kindred_types::part::{Kind, PageUnit, Place};

use crate::Problem;
use crate::office::opendocument::{self, Walk};
use crate::office::package::Package;
use crate::office::{chart, embedded, pictures};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};

pub(crate) const READER: Reader = Reader {
    name: "odt",
    version: 5,
    extensions: &["odt", "ott"],
    safe_to_open: Safe::Only(&["odt"]),
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    signature: Signature::Holds(&["application/vnd.oasis.opendocument.text"]),
    read,
};

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut package = Package::open_document(path, output)?;
    let (content, styles) = opendocument::entries(&mut package)?;
    let body = content.first("body").ok_or_else(|| Problem::damaged("it has no body"))?;
    let mut walk = Walk::new([&styles, &content]);
    let mut parts = walk.parts(body, Kind::Prose);
    parts.extend(chart::inside(body, &mut package));
    parts.extend(styles.first("master-styles").map(|pages| walk.parts(pages, Kind::Margin)).unwrap_or_default());
    parts.iter().for_each(|(kind, text)| output.part(*kind, text, &Place::default()));
    pictures::inside(body, &Place::default(), &mut package, output);
    embedded::in_package(&mut package, output);
    package.damage()
}
