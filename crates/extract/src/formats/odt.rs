//! OpenDocument text.

use std::path::Path;

use anydoc::Format;

use super::{Reader, Signature, Storage};
use crate::office::blocks;
use crate::office::package::Package;
use crate::reading::Reading;
use crate::{Kind, Place, Problem};

pub(crate) const READER: Reader = Reader {
    name: "odt",
    version: 1,
    extensions: &["odt", "ott"],
    storage: Storage::Structured,
    signature: Signature::Holds(&["application/vnd.oasis.opendocument.text"]),
    read,
};

fn read(path: &Path, reading: &mut Reading) -> Result<(), Problem> {
    let mut package = Package::open_document(path, reading)?;
    blocks::write(&blocks::parse(&blocks::load(path)?, Format::Odt)?, reading);

    let (content, styles) =
        (package.xml("content.xml").unwrap_or_default(), package.xml("styles.xml").unwrap_or_default());
    for comment in content.all("annotation") {
        reading.part(Kind::Prose, &comment.text(), &Place::default());
    }
    let mut margins: Vec<String> =
        ["header", "footer"].iter().flat_map(|name| styles.all(name)).map(|margin| margin.text()).collect();
    margins.dedup();
    margins.iter().for_each(|margin| reading.part(Kind::Margin, margin, &Place::default()));
    Ok(())
}
