//! The library file: SQLite with sqlite-vec and FTS5. The only crate with SQL.
//!
//! [`Store::read`] lends a [`Snapshot`], which cannot write, and [`Store::write`] a [`Change`], which is committed whole
//! or not at all. Each module adds the methods for its tables to those two.

mod ann;
mod collection;
mod compression;
mod connection;
mod contents;
mod counts;
mod derived;
mod error;
mod exact;
mod files;
mod garbage;
mod ids;
mod models;
mod open;
mod outdated;
mod passages;
mod paths;
mod pending;
mod pictures;
mod postings;
mod problems;
mod quantisation;
mod reclaim;
mod reindex;
mod revisions;
mod salvage;
mod scans;
mod scope;
mod segments;
mod settings;
mod sources;
mod terms;
mod tiers;
mod transaction;
mod upkeep;
mod vectors;
mod words_only;

pub use ann::AnnIndex;
pub use collection::{Quote, Search};
pub use contents::{Content, Document, Reading};
pub use counts::{Counts, Language};
pub use derived::{Listed, Spot};
pub use error::{Error, Result};
pub use exact::Neighbour;
pub use files::{File, Lane, Queue, Seen, Stamp};
pub use ids::{ContentId, DocumentId, FileId, ModelId, PassageId, SourceId, TextId};
pub use models::{FailedSwitch, Model, NewModel, Role};
pub use open::{FORMAT, Store};
pub use passages::{Brief, Kind, NewPassage, Passage};
pub use pending::PendingText;
pub use pictures::Picture;
pub use problems::{Cause, Problem};
pub use reclaim::Reclaimer;
pub use reindex::Analyser;
pub use revisions::{Base, Branch, Provenance};
pub use scans::{MemberName, Recognised, Scan};
pub use scope::{Condition, Filter, Location, Selection};
pub use sources::Source;
pub use terms::{Anchor, Terms};
pub use transaction::{Change, Snapshot};
pub use vectors::dot;
pub use words_only::WordsOnly;
