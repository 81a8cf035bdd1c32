//! What a format declares of itself: its names, how its files are recognised, and the function that reads them.

use kindred_types::part::PageUnit;

use crate::output::ReadFile;

/// The reader of one format.
#[derive(Debug)]
pub struct Reader {
    pub name: &'static str,
    /// Rises when the reader gives better text, so that the files that it read are read again.
    pub version: u32,
    /// In lower case, without the dot.
    pub extensions: &'static [&'static str],
    pub(crate) safe_to_open: Safe,
    pub(crate) page_unit: PageUnit,
    pub(crate) storage: Storage,
    pub(crate) signature: Signature,
    pub(crate) read: ReadFile,
}

/// Which of a format's extensions a desktop opens in a viewer or an editor. A file with any other might be run.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Safe {
    All,
    Only(&'static [&'static str]),
    None,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Storage {
    /// Any text will do, so the extension is believed, but binary content is refused.
    Text,
    /// The format has a structure of its own. A file without it is misnamed or damaged.
    Structured,
}

/// How a file's first bytes show its format.
#[derive(Debug, Clone, Copy)]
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
