//! A passage: the span of a document that is embedded and ranked.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::FromRepr)]
pub enum PassageKind {
    #[default]
    Prose = 0,
    /// A table, code or data, whose line ends and spacing matter.
    Preformatted = 1,
    /// A running header, a reference list or a table of contents: found by its words, and ranked below content.
    Aside = 2,
    /// What a reply repeats of earlier mails.
    Quoted = 3,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passage {
    pub text: String,
    pub kind: PassageKind,
    /// How much of the start of `text` is headings or, where it `continues` a table, that table's header again.
    pub heading_bytes: u32,
    /// It goes on with the paragraph of the passage before.
    pub continues: bool,
    pub page: Option<u32>,
    pub page_label: Option<String>,
    pub section: Option<String>,
    /// The heading under which it stands.
    pub heading: Option<String>,
    pub line: Option<u32>,
}

impl Passage {
    /// Its text without a table's header that it only repeats.
    pub fn own_text(&self) -> &str {
        let repeated = if self.continues { self.heading_bytes as usize } else { 0 };
        self.text.get(repeated..).map_or(&self.text, |own| own.trim_start_matches('\n'))
    }
}

/// The terms of a passage, separated by spaces.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Terms {
    /// Its words in order, for phrases and prefixes.
    pub words: String,
    /// Its stems and identifiers, for ranking. No key is ever also a word.
    pub keys: String,
    /// Its length as ranking counts it.
    pub length: u32,
}
