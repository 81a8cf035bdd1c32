//! Scores the real indexing and search on a collection in BEIR's layout.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::types::{Mode, ProfileOverrides, SearchRequest};
use crate::{Code, Error, Host, Library, Result};

/// How many files go into one folder of the collection's copy.
const FOLDER_FILES: usize = 1000;
const RECORD: &str = "_id and text";

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Scores {
    #[serde(rename = "ndcg@10")]
    pub ndcg: f64,
    #[serde(rename = "recall@100")]
    pub recall: f64,
}

/// A collection that is indexed, with its judged queries.
pub struct Evaluation {
    library: Library,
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

/// The lines of a file of JSON Lines. `fields` says what each must have.
pub fn records<T: DeserializeOwned>(path: &Path, fields: &str) -> Result<impl Iterator<Item = Result<T>>> {
    let lines = BufReader::new(File::open(path).map_err(Error::io(path))?).lines().zip(1..);
    let parse = move |(line, number): (std::io::Result<String>, u64)| {
        let wrong = |cause| {
            Error::new(
                Code::BadInput,
                format!("Line {number} of {} is no record with {fields}: {cause}.", path.display()),
            )
        };
        serde_json::from_str(line.map_err(Error::io(path))?.trim_start_matches('\u{FEFF}')).map_err(wrong)
    };
    Ok(lines.filter(|(line, _)| !line.as_ref().is_ok_and(|line| line.trim().is_empty())).map(parse))
}

fn judgements(collection: &Path) -> Result<BTreeMap<String, HashMap<String, f64>>> {
    let path = ["qrels.tsv", "qrels/test.tsv", "qrels/dev.tsv"]
        .map(|name| collection.join(name))
        .into_iter()
        .find(|path| path.exists());
    let path = path.ok_or_else(|| {
        Error::new(Code::BadInput, format!("{} has neither qrels.tsv nor qrels/test.tsv.", collection.display()))
    })?;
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
                return Err(Error::new(
                    Code::BadInput,
                    format!("Line {number} of {} is not a query, a document and a score between tabs.", path.display()),
                ));
            }
        }
    }
    Ok(gains)
}

/// A library in `work` that has these documents.
pub async fn indexed(host: &Host, documents: &Path, work: &Path, model: &str) -> Result<Library> {
    let library = Library::open(host, &work.join("library.db"))?;
    library.use_model(model, &ProfileOverrides::default()).await?;
    library.sync_paths(library.add_sources(&[documents.to_owned()])?).await?;
    Ok(library)
}

/// A judged query's quotes and dashes are not meant as operators.
pub fn as_prose(query: &str) -> String {
    query.replace(['"', '“', '”'], " ").replace(" -", " ")
}

impl Evaluation {
    /// Writes each document as a text file into `work`, and indexes those into a library there. What `work` already
    /// holds is not embedded again.
    pub async fn index(host: &Host, collection: &Path, work: &Path, model: &str) -> Result<Self> {
        let (mut gains, mut queries, mut ids) = (judgements(collection)?, Vec::new(), Vec::new());
        for query in records::<Record>(&collection.join("queries.jsonl"), RECORD)? {
            let query = query?;
            queries.extend(gains.remove(&query.id()).map(|gains| (query.text, gains)));
        }
        if queries.is_empty() {
            return Err(Error::new(
                Code::BadInput,
                format!("No query of {} has a relevant document in its qrels.", collection.display()),
            ));
        }
        let documents = work.join("documents");
        for record in records::<Record>(&collection.join("corpus.jsonl"), RECORD)? {
            let (record, folder) = (record?, documents.join((ids.len() / FOLDER_FILES).to_string()));
            let (file, text) = (
                folder.join(format!("{}.txt", ids.len())),
                format!("{}\n\n{}", record.title.as_deref().unwrap_or_default(), record.text),
            );
            if !fs::read_to_string(&file).is_ok_and(|old| old == text.trim()) {
                fs::create_dir_all(&folder).and_then(|()| fs::write(&file, text.trim())).map_err(Error::io(&file))?;
            }
            ids.push(record.id());
        }
        Ok(Self { library: indexed(host, &documents, work, model).await?, ids, queries })
    }

    pub async fn score(&self, mode: Mode, rerank: bool) -> Result<Scores> {
        let mut sum = Scores::default();
        for (text, gains) in &self.queries {
            let query = as_prose(text);
            let results = self
                .library
                .search(&SearchRequest { query, limit: Some(100), mode, rerank, ..SearchRequest::default() })
                .await?;
            let paths = results.results.iter().flat_map(|hit| [&hit.path].into_iter().chain(&hit.copies));
            let id = |path: &String| self.ids.get(Path::new(path).file_stem()?.to_str()?.parse::<usize>().ok()?);
            let got: Vec<f64> =
                paths.take(100).map(|path| id(path).and_then(|id| gains.get(id)).copied().unwrap_or(0.0)).collect();
            let mut ideal: Vec<f64> = gains.values().copied().collect();
            ideal.sort_by(|a, b| b.total_cmp(a));
            sum.ndcg += discounted(&got) / discounted(&ideal);
            sum.recall += got.iter().filter(|&&gain| gain > 0.0).count() as f64 / ideal.len() as f64;
        }
        let count = self.queries.len() as f64;
        Ok(Scores { ndcg: sum.ndcg / count, recall: sum.recall / count })
    }
}

/// The discounted cumulative gain of the first ten.
fn discounted(gains: &[f64]) -> f64 {
    gains.iter().take(10).zip(2..).map(|(gain, rank)| gain / f64::from(rank).log2()).sum()
}
