//! Ranks the passages of one state of the library for a query and its vector. It is synchronous, and starts nothing.
//!
//! [`nearest`] is the side of meaning, and [`rank`] adds the words and blends the two. A caller may run the first on
//! another thread and snapshot: it only proposes passages, and the snapshot of `rank` decides. The
//! [`Ranking`] can then be refined with what models say of it, and loads its hits last.

mod blend;
mod bm25;
mod cache;
mod candidates;
mod column;
mod completion;
mod described;
mod document_set;
mod exact;
mod facets;
mod filters;
mod highlight;
mod hits;
mod index;
mod listing;
mod matching;
mod meaning;
mod names;
mod notices;
mod pipeline;
mod postings;
mod proximity;
mod ranking;
mod rerank;
mod scope;
mod spelling;
mod steering;
mod straddling;
mod subject;
mod threads;
mod unembedded;
mod unread;
mod words;

pub use cache::Cache;
pub use completion::completions;
pub use facets::facets;
pub use filters::selection;
pub use highlight::{Highlighter, snippet, spans};
pub use hits::{SHOWN_DETAILS, place_of, title_of, title_or_name};
pub use index::Index;
pub use listing::{listing, subfolders};
pub use meaning::Meaning;
pub use pipeline::{Search, nearest, rank};
pub use ranking::Ranking;
pub use steering::Judgement;
