//! Scores the ranking of documents on a collection in BEIR's layout.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use kindred_search::{RankedPassage, as_prose};
use kindred_types::{Error, Result, Results, SearchRequest};
use serde::{Deserialize, Serialize};

use crate::features::{Candidate, JudgedQuery};
use crate::input::{bad_input, records};

/// How many files go into one folder of the collection's copy.
const FOLDER_FILES: usize = 1000;
const RECORD: &str = "_id and text";

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct DocumentScores {
    #[serde(rename = "ndcg@10")]
    pub ndcg: f64,
    #[serde(rename = "recall@100")]
    pub recall: f64,
}

pub struct JudgedDocuments {
    /// The folder to index.
    pub documents: PathBuf,
    /// The documents' ids, by the number that names their file.
    ids: Vec<String>,
    /// Each query's text, and the gain of each document that was judged for it.
    queries: Vec<(String, HashMap<String, f64>)>,
}

#[derive(Deserialize)]
struct Record {
    #[serde(rename = "_id")]
    id: serde_json::Value,
    #[serde(default)]
    title: Option<String>,
    text: String,
}

impl Record {
    fn id(&self) -> String {
        self.id.as_str().map_or_else(|| self.id.to_string(), str::to_owned)
    }
}

fn judgements(collection: &Path) -> Result<BTreeMap<String, HashMap<String, f64>>> {
    let candidates = ["qrels.tsv", "qrels/test.tsv", "qrels/dev.tsv"].map(|name| collection.join(name));
    let Some(path) = candidates.into_iter().find(|path| path.exists()) else {
        return Err(bad_input(format!("{} has neither qrels.tsv nor qrels/test.tsv.", collection.display())));
    };
    let mut gains: BTreeMap<String, HashMap<String, f64>> = BTreeMap::new();
    let text = fs::read_to_string(&path).map_err(Error::io(&path))?;
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        let cells: Vec<&str> = line.split('\t').map(str::trim).collect();
        match (&cells[..], cells.last().and_then(|gain| gain.parse::<f64>().ok())) {
            ([query, .., document, _], Some(gain)) if gain > 0.0 => {
                gains.entry((*query).to_owned()).or_default().insert((*document).to_owned(), gain);
            }
            ([_, .., _, _], gain) if gain.is_some() || number == 1 => {}
            _ => {
                let expected = "a query, a document and a score between tabs";
                return Err(bad_input(format!("Line {number} of {} is not {expected}.", path.display())));
            }
        }
    }
    Ok(gains)
}

impl JudgedDocuments {
    /// Writes each document as a text file into `work`. Those that are there already are not touched.
    pub fn load(collection: &Path, work: &Path) -> Result<Self> {
        let mut gains = judgements(collection)?;
        let mut queries = Vec::new();
        for query in records::<Record>(&collection.join("queries.jsonl"), RECORD)? {
            let query = query?;
            queries.extend(gains.remove(&query.id()).map(|gains| (query.text, gains)));
        }
        if queries.is_empty() {
            return Err(bad_input(format!(
                "No query of {} has a relevant document in its qrels.",
                collection.display()
            )));
        }
        let documents = work.join("documents");
        let mut ids = Vec::new();
        for record in records::<Record>(&collection.join("corpus.jsonl"), RECORD)? {
            let record = record?;
            let folder = documents.join((ids.len() / FOLDER_FILES).to_string());
            let file = folder.join(format!("{}.txt", ids.len()));
            let text = format!("{}\n\n{}", record.title.as_deref().unwrap_or_default(), record.text);
            if !fs::read_to_string(&file).is_ok_and(|old| old == text.trim()) {
                fs::create_dir_all(&folder).and_then(|()| fs::write(&file, text.trim())).map_err(Error::io(&file))?;
            }
            ids.push(record.id());
        }
        Ok(Self { documents, ids, queries })
    }

    /// The mean over all queries.
    pub async fn score(&self, search: impl AsyncFn(SearchRequest) -> Result<Results>) -> Result<DocumentScores> {
        let mut sum = DocumentScores::default();
        for (text, gains) in &self.queries {
            let request = SearchRequest { query: as_prose(text), limit: Some(100), ..SearchRequest::default() };
            let hits = search(request).await?.results;
            let paths = hits.iter().flat_map(|hit| [&hit.path].into_iter().chain(&hit.copies));
            let gain = |path: &String| self.gain(Path::new(path), gains);
            let found: Vec<f64> = paths.take(100).map(gain).collect();
            let scores = DocumentScores::of(&found, gains.values().copied().collect());
            sum.ndcg += scores.ndcg;
            sum.recall += scores.recall;
        }
        let count = self.queries.len() as f64;
        Ok(DocumentScores { ndcg: sum.ndcg / count, recall: sum.recall / count })
    }

    pub async fn features(
        &self,
        search: impl AsyncFn(SearchRequest) -> Result<Vec<RankedPassage>>,
    ) -> Result<Vec<JudgedQuery>> {
        let mut queries = Vec::new();
        for (text, gains) in &self.queries {
            let passages = search(SearchRequest { query: as_prose(text), ..SearchRequest::default() }).await?;
            let candidates =
                passages.iter().map(|ranked| Candidate::new(ranked, self.gain(&ranked.path, gains))).collect();
            queries.push(JudgedQuery {
                query: text.clone(),
                gains: Some(gains.values().copied().collect()),
                candidates,
            });
        }
        Ok(queries)
    }

    fn gain(&self, path: &Path, gains: &HashMap<String, f64>) -> f64 {
        let number = path.file_stem().and_then(|stem| stem.to_str()?.parse::<usize>().ok());
        number.and_then(|number| gains.get(self.ids.get(number)?)).copied().unwrap_or(0.0)
    }
}

impl DocumentScores {
    /// `found` has the gain of each hit in their order, and `judged` that of every relevant document.
    fn of(found: &[f64], mut judged: Vec<f64>) -> Self {
        judged.sort_by(|a, b| b.total_cmp(a));
        let relevant = found.iter().filter(|&&gain| gain > 0.0).count();
        Self { ndcg: discounted(found) / discounted(&judged), recall: relevant as f64 / judged.len() as f64 }
    }
}

/// The discounted cumulative gain of the first ten.
fn discounted(gains: &[f64]) -> f64 {
    gains.iter().take(10).zip(2..).map(|(gain, rank)| gain / f64::from(rank).log2()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_hit_is_discounted_and_one_past_the_tenth_counts_only_for_recall() {
        assert_eq!(DocumentScores::of(&[2.0, 1.0], vec![1.0, 2.0]), DocumentScores { ndcg: 1.0, recall: 1.0 });
        assert_eq!(DocumentScores::of(&[0.0, 0.0, 1.0], vec![1.0]), DocumentScores { ndcg: 0.5, recall: 1.0 });
        let eleventh = [&[0.0; 10][..], &[1.0]].concat();
        assert_eq!(DocumentScores::of(&eleventh, vec![1.0, 1.0]), DocumentScores { ndcg: 0.0, recall: 0.5 });
    }
}
