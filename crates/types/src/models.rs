//! Choosing a model.

use super::Pooling;

shared! {
    /// What a model is for.
    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum ModelTask {
        #[default]
        Embedding,
        Reranking,
        /// Pointing at the words of a passage that answer a question.
        Answering,
    }

    pub struct ModelChoice {
        /// What `use_model` takes.
        pub name: String,
        /// One sentence in plain words.
        pub summary: String,
        pub languages: String,
        pub licence: String,
        /// The size of the download, or of a file that the user brought.
        pub bytes: u64,
        pub task: ModelTask,
        /// Whether its task is reranking.
        pub reranker: bool,
        pub installed: bool,
        pub in_use: bool,
        /// How long embedding this library would take on this machine.
        pub estimated_seconds: Option<u64>,
        /// Why it would suit this library or machine better than the model in use.
        pub suggestion: Option<String>,
        /// As measured on this machine, on its quickest device.
        pub tokens_per_second: Option<u32>,
        /// What the user should know before using it.
        pub note: Option<String>,
    }

    /// A model that would serve the library better. `use_model` takes it up, and `decline_offer` ends it.
    pub struct ModelOffer {
        pub name: String,
        pub reason: String,
        /// The size of its download. 0 if it is here.
        pub bytes: u64,
        /// How long embedding this library again would take on this machine.
        pub seconds: Option<u64>,
    }

    /// A model that the library works without, and does not have. `fetch_optional_model` gets it.
    pub struct OptionalModel {
        pub name: String,
        pub task: ModelTask,
        /// What it would add, in one sentence.
        pub reason: String,
        pub licence: String,
        /// The size of its download.
        pub bytes: u64,
        /// Whether `decline_offer` was called with its name.
        pub declined: bool,
    }

    pub struct MissingModel {
        pub name: String,
        /// The size of its download, where that is known.
        pub bytes: Option<u64>,
        pub reranker: bool,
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
