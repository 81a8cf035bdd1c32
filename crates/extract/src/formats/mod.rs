//! The table of formats. A format is one module with a `READER`, and one row here.

pub(crate) mod archive;
mod code;
mod data;
pub(crate) mod doc;
mod docx;
mod epub;
pub(crate) mod html;
mod latex;
mod mail;
mod mailbox;
mod markdown;
mod notebook;
mod odp;
mod odt;
mod outlook;
pub(crate) mod pdf;
pub(crate) mod picture;
mod ppt;
mod pptx;
mod rtf;
mod separated;
mod spreadsheet;
mod subtitles;
pub(crate) mod text;
mod xml;

use std::path::Path;

use crate::Problem;
use crate::reading::Reading;

/// Of two whose signatures match, the first is taken.
const DOCUMENTS: &[&Reader] = &[
    &pdf::READER,
    &picture::READER,
    &docx::READER,
    &doc::READER,
    &odt::READER,
    &rtf::READER,
    &pptx::READER,
    &ppt::READER,
    &odp::READER,
    &spreadsheet::READER,
    &epub::READER,
    &html::READER,
    &xml::READER,
    &markdown::READER,
    &text::READER,
    &separated::READER,
    &data::READER,
    &notebook::READER,
    &code::READER,
    &latex::READER,
    &subtitles::READER,
];
const CONTAINERS: &[&Reader] = &[&archive::READER, &mailbox::READER, &mail::READER, &outlook::READER];

/// A container may hold any format, other containers too, so its version is the sum of all.
const CONTAINER_VERSION: u32 = {
    let mut sum = archive::VERSION + mailbox::VERSION + mail::VERSION + outlook::VERSION;
    let mut index = 0;
    while index < DOCUMENTS.len() {
        sum += DOCUMENTS[index].version;
        index += 1;
    }
    sum
};

/// The reader of one format.
#[derive(Debug)]
pub struct Reader {
    pub name: &'static str,
    /// Rises when the reader gives better text, so that the files that it read are read again.
    pub version: u32,
    /// In lower case, without the dot.
    pub extensions: &'static [&'static str],
    pub(crate) storage: Storage,
    pub(crate) signature: Signature,
    pub(crate) read: fn(&Path, &mut Reading) -> Result<(), Problem>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Storage {
    /// Any text will do, so the extension is believed, but binary content is refused.
    Text,
    /// The format has a structure of its own. A file without it is misnamed or damaged.
    Structured,
}

/// How a file's first bytes show its format.
#[derive(Debug)]
pub(crate) enum Signature {
    None,
    /// Wins over any extension.
    Certain(fn(&[u8]) -> bool),
    /// Wins where the extension says nothing, or names a structure that the file does not have.
    Likely(fn(&[u8]) -> bool),
    /// A ZIP or compound file with one of these entries, or with one of these media types in its entry `mimetype`.
    Holds(&'static [&'static str]),
}

impl Signature {
    pub fn matches(&self, head: &[u8]) -> bool {
        match self {
            Self::None | Self::Holds(_) => false,
            Self::Certain(matches) | Self::Likely(matches) => matches(head),
        }
    }
}

impl Reader {
    pub(crate) fn is_text(&self) -> bool {
        self.storage == Storage::Text
    }
}

pub fn readers() -> impl Iterator<Item = &'static Reader> {
    DOCUMENTS.iter().chain(CONTAINERS).copied()
}

/// The reader for plain text that programs export under an Office extension, so that Office opens it.
pub(crate) fn saved_as_text(extension: &str) -> Option<&'static Reader> {
    match extension {
        "doc" | "dot" | "rtf" | "msg" | "pot" => Some(&text::READER),
        "xls" => Some(&separated::READER),
        _ => None,
    }
}
