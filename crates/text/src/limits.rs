//! How large a query may be. One that is larger is refused, since searching a part of it would give wrong results.

use std::fmt;

/// Different words, phrases and filters, and also the words of one phrase or of one run without spaces.
pub const MOST_TERMS: usize = 2000;
/// Each is a lookup in the word index. A term such as `ISO-8601-1`, or a Chinese sentence, makes several.
pub const MOST_CLAUSES: usize = 10 * MOST_TERMS;
/// Levels of parentheses. The parser and the search recurse once for each.
pub const DEEPEST: usize = 64;

/// The limit that a query is past.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Excess {
    Terms,
    Depth,
}

impl fmt::Display for Excess {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Terms => write!(
                out,
                "A query can have at most {MOST_TERMS} different words, phrases and filters. Split it, or look for \
                 documents that are similar to the text."
            ),
            Self::Depth => write!(out, "A query can have at most {DEEPEST} levels of parentheses. Use fewer."),
        }
    }
}
