//! A note as the reader shows it: its properties, its styles, and the links to and from it.

use crate::{DocumentRef, Match, Span};

shared! {
    /// The library stores only a note's text, so all of this is empty while its file is offline or says something else.
    #[derive(Default)]
    pub struct Note {
        /// The name and the values of each.
        pub properties: Vec<(String, Vec<String>)>,
        /// One that lies inside another comes after it.
        pub styles: Vec<Styled>,
    }

    pub struct Styled {
        pub style: Style,
        /// A link's target, a block's id, a tag, a callout's kind, a heading's level or an item's depth.
        pub value: String,
        /// The index of a passage, and how many UTF-16 units of its headings and then its body come before.
        pub start: (u32, u32),
        pub end: (u32, u32),
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "kebab-case")]
    pub enum Style {
        Link,
        Block,
        Tag,
        Callout,
        CalloutTitle,
        Quotation,
        Heading,
        Highlight,
        Strong,
        Emphasis,
        Struck,
        Code,
        CodeBlock,
        Nested,
        Task,
        Done,
        Line,
        Addresses,
        Properties,
    }

    pub struct NoteLinks {
        /// The targets that lead to no document of the library.
        pub missing: Vec<String>,
        /// In the order of their titles.
        pub backlinks: Vec<Backlink>,
    }

    /// A note that links to this one.
    pub struct Backlink {
        pub id: DocumentRef,
        pub title: String,
        /// The passage with the link, where that is known.
        pub at: Option<Match>,
        /// The line that holds the link, with the link marked as a word.
        pub context: Vec<Span>,
    }
}
