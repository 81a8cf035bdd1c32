//! What is done to text on its way into the library: cut into passages, and turned into terms.

mod analyser;
mod asides;
mod cutting;
mod language;
mod splitter;

pub use analyser::{ANALYSER_VERSION, Token, identifiers, is_unspaced, name_words, pair_key, terms, tokens};
pub use asides::{is_blob, is_title_block};
pub use cutting::{ends_sentence, fingerprint, weight};
pub use language::{ENGLISH, Language, is_stop_word};
pub use splitter::{Cut, Splitter};
