//! Pure functions of text: parts become passages, text becomes terms, and a query is parsed.

mod analyser;
mod asides;
mod cutting;
mod dates;
mod items;
mod language;
mod query;
mod query_language;
mod sentences;
mod splitter;
mod tables;

pub use analyser::{ANALYSER_VERSION, Token, identifiers, is_unspaced, name_words, pair_key, terms, tokens};
pub use asides::{is_blob, is_title_block};
pub use cutting::{ends_sentence, fingerprint, weight};
pub use dates::start_of;
pub use language::{ENGLISH, Language, is_stop_word};
pub use query::{Clause, Demand, Pattern, Query, is_file_name};
pub use query_language::{language_name, language_of_query};
pub use sentences::sentences;
pub use splitter::{Cut, SPLITTER_VERSION, Splitter};
