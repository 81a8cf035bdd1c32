//! Remembers what a model has said of a query and a text. The window asks again with the same ones for more hits and
//! for the reader, and a table when a column is ranked anew.

use kindred_types::Result;
use quick_cache::sync::Cache;

/// An entry takes about 100 bytes.
const KEPT_PAIRS: usize = 8192;

pub struct PairCache<T>(Cache<blake3::Hash, T>);

impl<T: Clone> PairCache<T> {
    pub fn new() -> Self {
        Self(Cache::new(KEPT_PAIRS))
    }

    /// A value for each text. `compute` is given those that are not known, if there are any.
    pub async fn get_or_compute<Computing: Future<Output = Result<Vec<T>>>>(
        &self,
        model: &str,
        query: &str,
        texts: Vec<String>,
        compute: impl FnOnce(Vec<String>) -> Computing,
    ) -> Result<Vec<T>> {
        let asked = blake3::hash(format!("{model}\n{query}").as_bytes());
        let keys = Vec::from_iter(texts.iter().map(|text| blake3::keyed_hash(asked.as_bytes(), text.as_bytes())));
        let mut values = Vec::from_iter(keys.iter().map(|key| self.0.get(key)));
        let unknown = texts.into_iter().enumerate().filter(|(at, _)| values[*at].is_none());
        let (places, unknown): (Vec<usize>, Vec<String>) = unknown.unzip();
        if !unknown.is_empty() {
            for (at, value) in places.into_iter().zip(compute(unknown).await?) {
                self.0.insert(keys[at], value.clone());
                values[at] = Some(value);
            }
        }
        Ok(values.into_iter().flatten().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn only_new_pairs_are_computed_and_the_order_holds() {
        let cache = PairCache::new();
        let ask = async |model: &str, query: &str, texts: &[&str], round: u8| {
            let texts = texts.iter().map(|&text| text.to_owned()).collect();
            let compute = async |texts: Vec<String>| Ok(texts.iter().map(|text| format!("{text}{round}")).collect());
            cache.get_or_compute(model, query, texts, compute).await.unwrap()
        };
        assert_eq!(ask("small", "who", &["a", "b"], 1).await, ["a1", "b1"]);
        assert_eq!(ask("small", "who", &["c", "b", "d", "a"], 2).await, ["c2", "b1", "d2", "a1"]);
        assert_eq!(ask("small", "when", &["a"], 3).await, ["a3"]);
        assert_eq!(ask("large", "who", &["a"], 4).await, ["a4"]);
    }
}
