//! The models that Kindred offers by name, read from `catalogue.toml`.

use std::sync::LazyLock;

use kindred_types::ModelTask;
use serde::Deserialize;

/// How far a value of a vector may be from its proof. A cosine of 0.998 moves a value of 384 by about 0.003.
const PROOF_TOLERANCE: f32 = 0.015;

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
    pub fewest_dimensions: Option<usize>,
    pub suits: Option<Suits>,
    #[serde(default)]
    pub task: ModelTask,
    pub scale: Option<Scale>,
    pub fingerprint: Option<String>,
    #[serde(default)]
    pub proof: Vec<f32>,
}

/// What puts a reranker's logits on the scale of the default reranker's.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scale {
    pub factor: f32,
    pub offset: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Suits {
    OtherLanguages,
    Gpu,
}

/// The text whose vector an entry's `proof` begins.
pub fn proof_text() -> &'static str {
    &FILE.proof_text
}

impl Entry {
    /// By its name or its repository, in any letter case.
    pub fn named(name: &str) -> Option<&'static Self> {
        catalogue()
            .iter()
            .find(|entry| entry.name.eq_ignore_ascii_case(name) || entry.repository.eq_ignore_ascii_case(name))
    }

    /// One of this reranker's logits, on the scale of the default reranker's.
    pub fn common_logit(&self, logit: f32) -> f32 {
        self.scale.map_or(logit, |scale| scale.factor * logit + scale.offset)
    }

    /// Whether this is the model's vector for `proof_text`, as far as the catalogue knows.
    pub fn is_proved_by(&self, vector: &[f32]) -> bool {
        vector.len() >= self.proof.len()
            && self.proof.iter().zip(vector).all(|(expected, value)| (expected - value).abs() <= PROOF_TOLERANCE)
    }
}

#[derive(Deserialize)]
struct File {
    embedder: String,
    reranker: String,
    answer_model: String,
    english_rerankers: Vec<String>,
    multilingual_reranker: String,
    for_english: Vec<String>,
    for_other_languages: Vec<String>,
    proof_text: String,
    model: Vec<Entry>,
}

static FILE: LazyLock<File> =
    LazyLock::new(|| toml::from_str(include_str!("../catalogue.toml")).expect("the catalogue is well formed"));

pub fn catalogue() -> &'static [Entry] {
    &FILE.model
}

fn named(name: &str) -> &'static Entry {
    Entry::named(name).expect("the catalogue lists its defaults")
}

/// The model for texts that come with no model and no library.
pub fn default_embedder() -> &'static Entry {
    named(&FILE.embedder)
}

/// The one for callers that name none, and for English searches where no better one can be had.
pub fn default_reranker() -> &'static Entry {
    named(&FILE.reranker)
}

/// The rerankers for English searches, best first.
pub fn english_rerankers() -> impl Iterator<Item = &'static Entry> {
    FILE.english_rerankers.iter().map(|name| named(name))
}

pub fn multilingual_reranker() -> &'static Entry {
    named(&FILE.multilingual_reranker)
}

pub fn answer_model() -> &'static Entry {
    named(&FILE.answer_model)
}

/// The models for a new library of English text, best first.
pub fn for_english() -> impl Iterator<Item = &'static Entry> {
    FILE.for_english.iter().map(|name| named(name))
}

/// The models for a new library with other languages, best first.
pub fn for_other_languages() -> impl Iterator<Item = &'static Entry> {
    FILE.for_other_languages.iter().map(|name| named(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_for_new_libraries_is_proved_by_its_own_vector_and_no_other() {
        let vector = |entry: &Entry| -> Vec<f32> {
            let path = format!("{}/../../tests/reference/{}.jsonl", env!("CARGO_MANIFEST_DIR"), entry.name);
            let rows = std::fs::read_to_string(path).unwrap();
            let row = rows.lines().find(|row| row.contains(proof_text())).unwrap();
            serde_json::from_value(serde_json::from_str::<serde_json::Value>(row).unwrap()["embedding"].take()).unwrap()
        };
        let entries: Vec<&Entry> = for_english().chain(for_other_languages()).collect();
        for entry in &entries {
            for other in &entries {
                assert_eq!(entry.is_proved_by(&vector(other)), entry == other, "{} by {}", entry.name, other.name);
            }
        }
    }
}
