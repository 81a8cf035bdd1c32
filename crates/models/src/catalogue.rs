//! The models that Kindred offers by name, read from `catalogue.toml`.

use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub name: String,
    pub summary: String,
    pub languages: String,
    pub licence: String,
    pub repository: String,
    pub revision: Option<String>,
    pub file: Option<String>,
    pub sha256: Option<String>,
    pub bytes: u64,
    pub cost: f64,
    pub query_prefix: Option<String>,
    pub document_prefix: Option<String>,
    pub suits: Option<Suits>,
    #[serde(default)]
    pub reranker: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Suits {
    OtherLanguages,
    Gpu,
}

pub fn catalogue() -> &'static [Entry] {
    #[derive(Deserialize)]
    struct File {
        model: Vec<Entry>,
    }
    static FILE: LazyLock<File> =
        LazyLock::new(|| toml::from_str(include_str!("../catalogue.toml")).expect("the catalogue is well formed"));
    &FILE.model
}

pub fn default_embedder() -> &'static Entry {
    catalogue().iter().find(|entry| !entry.reranker).expect("the catalogue has an embedder")
}

pub fn default_reranker() -> &'static Entry {
    catalogue().iter().find(|entry| entry.reranker).expect("the catalogue has a reranker")
}
