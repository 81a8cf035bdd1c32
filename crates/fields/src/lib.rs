//! The kinds of detail that describe a document. Readers give them and the library stores them, under the same names.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Field {
    Title,
    /// One person or body, as the document writes it.
    Author,
    /// The document's own, as `2019`, `2019-03` or `2019-03-04`.
    Date,
    /// Without `#`, in the document's letter case. A slash parts a tag from the one that it is under.
    Tag,
    /// Another name of a note.
    Alias,
    /// In lower case, from `10.` on.
    Doi,
    Arxiv,
    /// Its digits.
    Isbn,
    /// The note or file that a note links to, as written but without a heading or `.md`.
    Link,
    /// A recipient of a mail, also of its copy, as "Ada Byron <ada@example.org>".
    To,
    /// Without its angle brackets, like a `Reference`.
    MessageId,
    /// A mail that this one answers, the earliest first.
    Reference,
    /// The journal, conference or book that it is part of.
    Venue,
    /// What the user wrote about it in a catalogue.
    Note,
}

impl Field {
    pub const ALL: [Self; 14] = {
        use Field::*;
        [Title, Author, Date, Tag, Alias, Doi, Arxiv, Isbn, Link, To, MessageId, Reference, Venue, Note]
    };

    /// The field that `as_str` calls `name`.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|field| field.as_str() == name)
    }

    /// The name that a library stores.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Title => "title",
            Self::Author => "author",
            Self::Date => "date",
            Self::Tag => "tag",
            Self::Alias => "alias",
            Self::Doi => "doi",
            Self::Arxiv => "arxiv",
            Self::Isbn => "isbn",
            Self::Link => "link",
            Self::To => "to",
            Self::MessageId => "message-id",
            Self::Reference => "reference",
            Self::Venue => "venue",
            Self::Note => "note",
        }
    }
}
