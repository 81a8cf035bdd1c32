//! The kinds of detail that describe a document. Readers give them and the library stores them, under the same names.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, EnumString, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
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
    /// What a catalogue says that the venue is: a [`VenueKind`].
    VenueKind,
    /// The key by which the user cites it, from a catalogue.
    CitationKey,
    /// A year somewhere in a PDF's name. It is the date of a document that has no other.
    YearInName,
    /// What the user wrote about it in a catalogue.
    Note,
}

/// Reference managers have a type of entry for each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum VenueKind {
    Journal,
    Conference,
    Book,
    /// Such as a website or a broadcast.
    Other,
}

impl Field {
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The name that a library stores.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}
