//! Scores search on long documents: how often the passage that is shown holds the answer.

use std::path::{Path, PathBuf};

use kindred_search::{RankedPassage, as_prose};
use kindred_types::{Error, Filters, Result, Results, SearchRequest};
use serde::{Deserialize, Serialize};

use crate::features::{Candidate, JudgedQuery};
use crate::input::{bad_input, records};

const QUESTIONS: &str = "questions.jsonl";
/// How many hits count as shown, and how many passages of each.
const SHOWN: u32 = 3;

/// Shares of the questions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct PassageScores {
    /// The first passage of the first hit holds the answer.
    pub first: f64,
    /// One of the first three passages of the first three hits does.
    pub shown: f64,
}

#[derive(Deserialize)]
struct Question {
    text: String,
    /// The name of the file with the answer. A passage of it is right on one of these pages, or with one of these
    /// quotes.
    file: String,
    #[serde(default)]
    pages: Vec<u32>,
    #[serde(default)]
    quotes: Vec<String>,
    /// Whether the search is limited to that file.
    #[serde(default)]
    within: bool,
}

impl Question {
    fn is_answered_by(&self, path: &Path, page: Option<u32>, text: &str) -> bool {
        let letters =
            |text: &str| String::from_iter(text.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()));
        let text = letters(text);
        path.ends_with(&self.file)
            && (page.is_some_and(|page| self.pages.contains(&page))
                || self.quotes.iter().any(|quote| text.contains(&letters(quote))))
    }
}

pub struct JudgedPassages {
    /// The folder to index.
    pub documents: PathBuf,
    questions: Vec<Question>,
}

impl JudgedPassages {
    /// Whether a collection judges passages, and not documents.
    pub fn fits(collection: &Path) -> bool {
        collection.join(QUESTIONS).exists()
    }

    pub fn load(collection: &Path) -> Result<Self> {
        let path = collection.join(QUESTIONS);
        let questions = records(&path, "text and file")?.collect::<Result<Vec<Question>>>()?;
        if questions.is_empty() {
            return Err(bad_input(format!("{} has no question.", path.display())));
        }
        let documents = std::path::absolute(collection.join("documents")).map_err(Error::io(collection))?;
        Ok(Self { documents, questions })
    }

    pub async fn score(&self, search: impl AsyncFn(SearchRequest) -> Result<Results>) -> Result<PassageScores> {
        let mut first = 0;
        let mut shown = 0;
        for question in &self.questions {
            let hits = search(self.request(question)).await?.results;
            let passages =
                hits.iter().flat_map(|hit| hit.passages.iter().map(|passage| (Path::new(&hit.path), passage)));
            let mut right = passages.map(|(path, it)| question.is_answered_by(path, it.place.page, &it.text));
            let place = right.position(|is_right| is_right);
            first += u32::from(place == Some(0));
            shown += u32::from(place.is_some());
        }
        let share = |count: u32| f64::from(count) / self.questions.len() as f64;
        Ok(PassageScores { first: share(first), shown: share(shown) })
    }

    pub async fn features(
        &self,
        search: impl AsyncFn(SearchRequest) -> Result<Vec<RankedPassage>>,
    ) -> Result<Vec<JudgedQuery>> {
        let mut queries = Vec::new();
        for question in &self.questions {
            let judge = |ranked: &RankedPassage| {
                let is_right = question.is_answered_by(&ranked.path, ranked.passage.page, &ranked.passage.text);
                Candidate::new(ranked, f64::from(is_right))
            };
            let candidates = search(self.request(question)).await?.iter().map(judge).collect();
            queries.push(JudgedQuery { query: question.text.clone(), gains: None, candidates });
        }
        Ok(queries)
    }

    fn request(&self, question: &Question) -> SearchRequest {
        let within = question.within.then(|| self.documents.join(&question.file).to_string_lossy().into_owned());
        SearchRequest {
            query: as_prose(&question.text),
            filters: Filters { within: Vec::from_iter(within), ..Filters::default() },
            limit: Some(SHOWN),
            passages: Some(SHOWN),
            ..SearchRequest::default()
        }
    }
}
