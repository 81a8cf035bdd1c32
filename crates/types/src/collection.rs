//! What the user keeps: quotes and searches.

use super::Filters;

shared! {
    /// A passage that the user collected. It keeps its text when the document changes.
    pub struct Quote {
        pub id: i64,
        pub text: String,
        pub title: String,
        pub path: String,
        /// Where it stands, for people: `p. iv`, `slide 3`.
        pub place: Option<String>,
    }

    pub struct KeptSearch {
        pub id: i64,
        pub query: String,
        pub filters: Filters,
        /// Saved by the user, and not only recent.
        pub saved: bool,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum ExportFormat {
        Markdown,
        Csv,
    }
}
