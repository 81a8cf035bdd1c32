//! The types that all of Kindred shares. This crate depends on no other of the workspace.
//!
//! Those declared with `shared!` are what the library's operations take and give. The command line prints them as JSON,
//! and the window's TypeScript types are generated from them, so a field that is released stays.

/// Declares types that cross to the hosts, as JSON and as TypeScript.
macro_rules! shared {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, ts_rs::TS)]
        #[ts(export)]
        $item
    )*};
}

mod browsing;
mod code;
mod collection;
mod details;
mod device;
pub mod engine;
mod error;
mod facets;
mod features;
mod field;
pub mod files;
mod filters;
mod found_sources;
mod ids;
mod models;
mod notes;
mod overview;
pub mod part;
mod passage;
pub mod paths;
mod problems;
mod reader;
mod remotes;
#[cfg(feature = "tokio")]
mod reporter;
mod search;
mod settings;
mod similarity;
#[cfg(feature = "rusqlite")]
mod sql;
mod tables;
mod vectors;

pub use browsing::*;
pub use code::*;
pub use collection::*;
pub use details::*;
pub use device::*;
pub use error::*;
pub use facets::*;
pub use features::*;
pub use field::*;
pub use filters::*;
pub use found_sources::*;
pub use ids::*;
pub use models::*;
pub use notes::*;
pub use overview::*;
pub use passage::*;
pub use problems::*;
pub use reader::*;
pub use remotes::*;
#[cfg(feature = "tokio")]
pub use reporter::Reporter;
pub use search::*;
pub use settings::*;
pub use similarity::*;
pub use tables::*;
pub use vectors::*;
