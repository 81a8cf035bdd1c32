//! The table of formats. A format is one module with a `READER`, and one row here.

pub(crate) mod markdown;
pub(crate) mod pdf;
pub(crate) mod picture;
pub(crate) mod text;

use std::path::Path;

use crate::Problem;
use crate::reading::Reading;

const READERS: &[&Reader] = &[&pdf::READER, &picture::READER, &markdown::READER, &text::READER];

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
}

impl Signature {
    pub fn matches(&self, head: &[u8]) -> bool {
        match self {
            Self::None => false,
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
    READERS.iter().copied()
}

/// The reader for plain text that programs export under an Office extension, so that Office opens it.
pub(crate) fn saved_as_text(extension: &str) -> Option<&'static Reader> {
    match extension {
        "doc" | "dot" | "rtf" | "msg" | "pot" => Some(&text::READER),
        _ => None,
    }
}
