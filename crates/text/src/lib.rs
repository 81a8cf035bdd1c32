//! Pure functions of text: parts become passages, text becomes terms, and a query is parsed.

mod analyser;
mod asides;
mod completion;
mod compounds;
mod cutting;
mod dates;
mod demand;
mod folding;
mod items;
mod language;
mod numbers;
mod pattern;
mod query;
mod query_language;
mod sentences;
mod shortcuts;
mod splitter;
mod tables;
mod variants;

pub use analyser::{ANALYSER_VERSION, Token, identifiers, is_unspaced, keys, name_words, pair_key, terms, tokens};
pub use asides::{is_blob, is_title_block};
pub use completion::UnfinishedFilter;
pub use cutting::{ends_sentence, fingerprint, weight};
pub use dates::{start_of, years};
pub use demand::{Demand, Filters};
pub use folding::fold;
pub use items::{Field as FilterKind, Unknown};
pub use language::{ENGLISH, Language, is_stop_word};
pub use pattern::Pattern;
pub use query::{Clause, Query, is_file_name};
pub use query_language::{language_name, language_of_query};
pub use sentences::sentences;
pub use shortcuts::{common_gram_key, first_digit_key, last_word_key};
pub use splitter::{Cut, SPLITTER_VERSION, Splitter};
pub use variants::Forms;
