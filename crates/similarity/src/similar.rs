//! Turns a document, a file or a stretch of text into a search for the like of it.

use kindred_inference::{Priority, Usable};
use kindred_search::{Index, Search, Searcher, Stages, selection};
use kindred_store::{Filter, dot};
use kindred_text::{Query, is_blob, weight};
use kindred_types::{
    Code, DocumentId, Error, FileId, Mode, ModelId, PassageId, PassageKind, QueryVector, Result, Results, Subject,
    TextId, centroid,
};

use crate::boilerplate::without_boilerplate;
use crate::{Similarity, spread};

/// How many of the subject's passages stand for it, and from how much of its text they are drawn.
const SAMPLE: usize = 48;
const MOST_MIB: usize = 8;
/// About 250 tokens, which is more than any one passage has.
const TYPED_WEIGHT: u32 = 25_000;

/// What stands for a subject in a search.
struct Example {
    sample: Vec<(String, Option<TextId>)>,
    /// Of the sample, once it is embedded.
    vectors: Option<(ModelId, Vec<Vec<f32>>)>,
    /// The subject is no hit of its own, but a copy of it in another file is.
    except: (Option<FileId>, Vec<DocumentId>),
    notice: Option<String>,
}

impl Example {
    /// So that the like of a letter is not every letter with its signature.
    fn without_boilerplate(mut self, index: &Index) -> Result<Self> {
        let texts = Vec::from_iter(self.sample.iter().map(|(text, _)| text.as_str()));
        if let Some(kept) = without_boilerplate(index, &texts)? {
            // The stored vector still serves a passage that lost no words.
            let trimmed = |((text, id), kept): ((String, Option<TextId>), String)| {
                let id = id.filter(|_| text.split_whitespace().eq(kept.split_whitespace()));
                (!kept.is_empty()).then_some((if id.is_some() { text } else { kept }, id))
            };
            self.sample = self.sample.into_iter().zip(kept).filter_map(trimmed).collect();
        }
        Ok(self)
    }

    /// The text of a passage, or of a selection that somebody could have typed.
    fn as_typed(&self, subject: &Subject) -> Option<String> {
        let is_excerpt = matches!(subject, Subject::Text { .. } | Subject::Document { passage: Some(_), .. });
        let text = Vec::from_iter(self.sample.iter().map(|(text, _)| text.as_str())).join("\n\n");
        (is_excerpt && weight(&text) <= TYPED_WEIGHT).then_some(text)
    }

    /// Its text is the subject's opening, which a reranker can take.
    fn query(&self, with_words: bool) -> Query {
        let opening = Query::of_opening(&self.sample[0].0);
        if with_words { opening.with_words_of(self.sample.iter().map(|(text, _)| text.as_str())) } else { opening }
    }
}

fn no_text() -> Error {
    Error::new(Code::Empty, "There is no text to find the like of.")
}

impl Similarity {
    /// Runs a search that has no query, with the subject in its place.
    pub async fn similar(&self, searcher: &Searcher, subject: &Subject, mut search: Search) -> Result<Results> {
        // A wrong filter is refused before a long file is read.
        selection(&search.query, &search.request)?;
        let example = self.example(subject).await?;
        if let Some(text) = example.as_typed(subject) {
            return self.search_as_typed(searcher, text, example, search).await;
        }
        let mut example = searcher.with_index(|index| example.without_boilerplate(index)).await?;
        let by_words = search.request.mode == Mode::Words;
        if !by_words {
            search.request.mode = Mode::Meaning;
            search.vector = self.embed(&mut example).await?;
            if search.vector.is_none() {
                let notice = Some("No document can be searched by meaning yet.".to_owned());
                return Ok(Results { notice, ..Results::default() });
            }
        }
        let search =
            Search { query: example.query(by_words), by_example: true, except: example.except.clone(), ..search };
        let mut results = searcher.run(search, Stages::FINAL_ONLY).await?;
        self.attribute(&example, &mut results)?;
        Ok(Results { notice: results.notice.or(example.notice), ..results })
    }

    /// Its words count as well as its meaning. Its title and heading do not, and wording that many documents share is
    /// kept: that is just what the like of a clause has.
    async fn search_as_typed(
        &self,
        searcher: &Searcher,
        text: String,
        example: Example,
        search: Search,
    ) -> Result<Results> {
        let query = Query::of_opening(&text).with_words_of([text.as_str()]);
        // Where the model fails, the search tries it again, and says so or goes by words alone.
        let vector = match search.request.mode {
            Mode::Words => None,
            _ => self.models.query_vector(&text).await.ok().flatten(),
        };
        let search = Search { query, vector, except: example.except, ..search };
        searcher.run(search, Stages::FINAL_ONLY).await
    }

    async fn example(&self, subject: &Subject) -> Result<Example> {
        let subject = self.load(subject, MOST_MIB << 20).await?;
        let mut content: Vec<_> = subject
            .passages
            .iter()
            .filter(|(passage, _)| passage.kind != PassageKind::Aside && !is_blob(&passage.text))
            .collect();
        if content.is_empty() {
            content = subject.passages.iter().collect();
        }
        let sample =
            Vec::from_iter(spread(content.len(), SAMPLE).map(|at| (content[at].0.text.clone(), content[at].1)));
        if sample.is_empty() {
            return Err(no_text());
        }
        let hidden = self.database.read(|snapshot| {
            let mut hidden: Vec<DocumentId> = Vec::new();
            for &document in subject.own.iter().flat_map(|(_, documents)| documents) {
                hidden.extend((snapshot.locations(document, &Filter::default())?.len() <= 1).then_some(document));
            }
            Ok(hidden)
        })?;
        Ok(Example {
            sample,
            vectors: None,
            except: (subject.own.map(|(file, _)| file), hidden),
            notice: subject.cut_short.then(|| format!("Only its first {MOST_MIB} MiB of text stand for it.")),
        })
    }

    /// `None` where the library has no model yet.
    async fn embed(&self, example: &mut Example) -> Result<Option<QueryVector>> {
        let Some(Usable { stored, model }) = self.models.current()? else { return Ok(None) };
        let texts = example.sample.iter().map(|(text, id)| (text.as_str(), *id)).collect();
        let unrelated =
            self.models.unrelated(stored.id, &self.models.embedder(model.clone(), Priority::Query)?).await?;
        let vectors = self.vectors_for(model, texts).await?;
        let weighted =
            vectors.iter().zip(&example.sample).map(|(vector, (text, _))| (&vector[..], weight(text) as f32));
        let vector = centroid(weighted).ok_or_else(no_text)?;
        example.vectors = Some((stored.id, vectors));
        Ok(Some(QueryVector { model: stored.id, vector, multilingual: true, unrelated }))
    }

    /// Gives each passage that was found the one of the subject that it is most like.
    fn attribute(&self, example: &Example, results: &mut Results) -> Result<()> {
        let Some((model, vectors)) = &example.vectors else { return Ok(()) };
        self.database.read(|snapshot| {
            for hit in &mut results.results {
                for passage in &mut hit.passages {
                    let stats = snapshot.passage_stats(PassageId::new(DocumentId(hit.id.document), passage.index))?;
                    let Some(found) = stats.map(|stats| snapshot.vector(*model, stats.text)).transpose()?.flatten()
                    else {
                        continue;
                    };
                    let nearest =
                        example.sample.iter().zip(vectors).max_by(|a, b| dot(a.1, &found).total_cmp(&dot(b.1, &found)));
                    passage.like = nearest.map(|((text, _), _)| text.clone());
                }
            }
            Ok(())
        })
    }
}
