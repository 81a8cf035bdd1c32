//! Tells a model's family, and so its prefixes, from its names. The families are in `families.toml`.

use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Family {
    names: Vec<String>,
    #[serde(default)]
    architectures: Vec<String>,
    pub query_prefix: Option<String>,
    pub document_prefix: Option<String>,
}

impl Family {
    /// `names` come in the order in which they are trusted.
    pub fn of(names: &[&str], architecture: &str) -> Option<&'static Self> {
        #[derive(Deserialize)]
        struct File {
            family: Vec<Family>,
        }
        static FILE: LazyLock<File> =
            LazyLock::new(|| toml::from_str(include_str!("../families.toml")).expect("the families are well formed"));
        let named = names.iter().find_map(|name| FILE.family.iter().find(|family| family.has_name(name)));
        named.or_else(|| FILE.family.iter().find(|family| family.architectures.iter().any(|it| it == architecture)))
    }

    fn has_name(&self, name: &str) -> bool {
        let has = |word: &str| name.split(|c: char| !c.is_alphanumeric()).any(|own| own.eq_ignore_ascii_case(word));
        self.names.iter().any(|words| words.split(' ').all(has))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn query_prefix(names: &[&str], architecture: &str) -> Option<&'static str> {
        Family::of(names, architecture).map(|family| family.query_prefix.as_deref().unwrap_or_default())
    }

    #[test]
    fn a_family_is_known_by_the_words_of_any_name_or_by_its_architecture() {
        assert_eq!(query_prefix(&["Model", "intfloat--multilingual-E5-large.Q8_0"], "bert"), Some("query: "));
        assert!(query_prefix(&["Multilingual E5 Large Instruct"], "bert").unwrap().starts_with("Instruct:"));
        assert_eq!(query_prefix(&["bge-m3-f16"], "bert"), Some(""));
        assert_eq!(query_prefix(&["model"], "nomic-bert"), Some("search_query: "));
        assert!(query_prefix(&["snowflake-arctic-embed-m-long"], "nomic-bert").unwrap().starts_with("Represent"));
        assert_eq!(query_prefix(&["phone5", "sha256-3e5f"], "bert"), None);
    }
}
