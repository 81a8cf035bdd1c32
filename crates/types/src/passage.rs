//! A passage: the span of a document that is embedded and ranked.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::FromRepr)]
pub enum PassageKind {
    #[default]
    Prose = 0,
    /// A table, code or data, whose line ends and spacing matter.
    Preformatted = 1,
    /// A running header, a reference list, a table of contents, a signature or a heading with no text under it: found
    /// by its words, and ranked below content.
    Aside = 2,
    /// What a reply repeats of earlier mails.
    Quoted = 3,
    /// A mail's subject and headers, or a paper's title and authors. It tells which document is meant, and answers
    /// nothing.
    TitleBlock = 4,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passage {
    pub text: String,
    pub kind: PassageKind,
    /// How much of the start of `text` is headings or, where it `continues`, a table's header or a list's lead-in again.
    pub heading_bytes: u32,
    /// It goes on with the paragraph, list or table of the passage before.
    pub continues: bool,
    pub page: Option<u32>,
    pub page_label: Option<String>,
    pub section: Option<String>,
    /// The heading, or the number and title of the clause, under which it stands.
    pub heading: Option<String>,
    pub line: Option<u32>,
}

impl Passage {
    /// Its text without a table's header or a list's lead-in that it only repeats.
    pub fn own_text(&self) -> &str {
        let repeated = if self.continues { self.heading_bytes as usize } else { 0 };
        self.text.get(repeated..).map_or(&self.text, |own| own.trim_start_matches('\n'))
    }

    /// Whether it starts in the middle of a paragraph. An item that is a paragraph of its own has a blank line after
    /// the lead-in that it repeats.
    pub fn continues_paragraph(&self) -> bool {
        self.continues && !self.text.get(self.heading_bytes as usize..).is_some_and(|own| own.starts_with("\n\n"))
    }

    /// What a model needs to judge it alone: its heading, unless the text holds that, and then the text. The text
    /// already starts with any lead-in or table header that the passage was parted from.
    pub fn with_context(&self) -> String {
        match &self.heading {
            Some(heading) if !self.text.contains(heading) => format!("{heading}\n{}", self.text),
            _ => self.text.clone(),
        }
    }
}

/// The terms of a passage. Besides its words these are keys, such as stems and identifiers. No key is also a word.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Terms {
    /// Its words in order, separated by spaces. Each is followed by its keys, each after [`Self::SAME_POSITION`].
    pub words: String,
    /// The keys that stand nowhere in it, separated by spaces.
    pub keys: String,
    /// Its length as ranking counts it.
    pub length: u32,
}

impl Terms {
    pub const SAME_POSITION: char = '|';
}
