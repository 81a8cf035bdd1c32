//! What the library's operations take and give. The command line prints these as JSON, and the window's TypeScript
//! types are generated from them, so a field that is released here stays.

/// Declares types that cross to the hosts, as JSON and as TypeScript.
macro_rules! shared {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, ts_rs::TS)]
        #[ts(export)]
        $item
    )*};
}

mod browsing;
mod collection;
mod details;
mod facets;
pub mod files;
mod found_sources;
mod models;
mod notes;
mod overview;
pub mod paths;
mod problems;
mod reader;
mod remotes;
mod search;
mod settings;
mod similarity;

pub use browsing::*;
pub use collection::*;
pub use details::*;
pub use facets::*;
pub use found_sources::*;
pub use kindred_error::Code;
pub use kindred_models::{Device, Pooling};
pub use models::*;
pub use notes::*;
pub use overview::*;
pub use problems::*;
pub use reader::*;
pub use remotes::*;
pub use search::*;
pub use settings::*;
pub use similarity::*;
