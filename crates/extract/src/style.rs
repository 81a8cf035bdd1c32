//! The styles that a note's text can have.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Style {
    /// To a note or file, with any `#heading` or `#^block`.
    Link(String),
    /// The id by which a link points to this line.
    Block(String),
    Tag(String),
    /// Its kind in lower case, followed by `-` where it starts folded and `+` where it can be folded.
    Callout(String),
    CalloutTitle,
    Quotation,
    Heading(u8),
    Highlight,
    Strong,
    Emphasis,
    Struck,
    Code,
    CodeBlock,
    /// The bullet or number of an item, and how many lists lie around its own.
    Nested(u32),
    /// The bullet of a task, and whether that is done.
    Task(bool),
    /// It starts a new line of its paragraph.
    Line,
    /// The addresses of a paragraph's links, which reading puts after it.
    Addresses,
    /// The properties, and the targets of links with a label, that reading puts after the text.
    Properties,
}

/// A place in a note's text: the number of a part, and a byte of that.
pub(crate) type Spot = (usize, usize);
