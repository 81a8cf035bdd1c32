//! Choosing a model.

use super::Pooling;

shared! {
    pub struct ModelChoice {
        /// What `use_model` takes.
        pub name: String,
        /// One sentence in plain words.
        pub summary: String,
        pub languages: String,
        pub licence: String,
        /// The size of the download, or of a file that the user brought.
        pub bytes: u64,
        pub reranker: bool,
        pub installed: bool,
        pub in_use: bool,
        /// How long embedding this library would take on this machine.
        pub estimated_seconds: Option<u64>,
        /// Why it would suit this library or machine better than the model in use.
        pub suggestion: Option<String>,
    }

    /// Replaces parts of the profile that a model's file and the catalogue give.
    #[derive(Default)]
    #[serde(default)]
    pub struct ProfileOverrides {
        pub pooling: Option<Pooling>,
        pub query_prefix: Option<String>,
        pub document_prefix: Option<String>,
        pub token_limit: Option<u32>,
    }
}
