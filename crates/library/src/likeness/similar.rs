//! Finds the documents that are like a document, a file or a stretch of text.

use kindred_store::{DocumentId, Filter, Kind, PassageId, Role, dot};

use super::spread;
use crate::models::Usable;
use crate::search::{Query, QueryVector, Sought, unit_sum};
use crate::text::{is_blob, weight};
use crate::types::{Mode, Results, SearchRequest, SimilarRequest};
use crate::{Error, Library, Result};

/// How many of the subject's passages stand for it.
const SAMPLE: usize = 48;

impl Library {
    pub async fn similar(&self, request: &SimilarRequest) -> Result<Results> {
        self.similar_by(request, Mode::Meaning, false).await
    }

    /// It goes by meaning, unless `mode` is words. A reranker takes the subject's opening as its query.
    pub async fn similar_by(&self, request: &SimilarRequest, mode: Mode, rerank: bool) -> Result<Results> {
        Query::default().selection(&request.filters)?;
        let subject = self.load(&request.to).await?;
        let mut content: Vec<_> = subject
            .passages
            .iter()
            .filter(|(passage, _)| passage.kind != Kind::Aside && !is_blob(&passage.text))
            .collect();
        if content.is_empty() {
            content = subject.passages.iter().collect();
        }
        let sample: Vec<(&str, _)> =
            spread(content.len(), SAMPLE).map(|at| (content[at].0.text.as_str(), content[at].1)).collect();
        // The subject is no hit of its own, but a copy of it in another file is.
        let hidden = self.read(|library| {
            let mut hidden: Vec<DocumentId> = Vec::new();
            for &document in subject.own.iter().flat_map(|(_, documents)| documents) {
                hidden.extend((library.locations(document, &Filter::default())?.len() <= 1).then_some(document));
            }
            Ok(hidden)
        })?;
        let except = (subject.own.as_ref().map(|(file, _)| *file), hidden);
        let no_text = || Error::new("empty", "There is no text to find the like of.");
        let texts = || sample.iter().map(|(text, _)| *text);
        let query = Query::of_opening(texts().find(|text| !text.is_empty()).ok_or_else(no_text)?);
        let (limit, filters) = (request.limit, request.filters.clone());
        let request = SearchRequest { limit, filters, mode, rerank, ..SearchRequest::default() };
        if mode == Mode::Words {
            return self.answer(&request, &Sought { query: query.with_words_of(texts()), vector: None, except }).await;
        }

        let Some(stored) = self.read(|library| Ok(library.model(Role::Current)?))? else {
            return Ok(Results {
                notice: Some("No document can be searched by meaning yet.".to_owned()),
                ..Results::default()
            });
        };
        let Usable { stored, model } = self.usable(stored)?;
        let vectors = self.vectors_for(model, sample.clone()).await?;
        let weighted = vectors.iter().zip(&sample).map(|(vector, (text, _))| (&vector[..], weight(text) as f32));
        let centre = unit_sum(weighted).ok_or_else(no_text)?;
        let vector = Some(QueryVector { model: stored.id, vector: centre, multilingual: true, understood: true });

        let request = SearchRequest { mode: Mode::Meaning, ..request };
        let mut results = self.answer(&request, &Sought { query, vector, except }).await?;

        self.read(|library| {
            for hit in &mut results.results {
                for passage in &mut hit.passages {
                    let brief = library.brief(PassageId::new(DocumentId(hit.id.document), passage.index))?;
                    let Some(own) = brief.map(|brief| library.vector(stored.id, brief.text)).transpose()?.flatten()
                    else {
                        continue;
                    };
                    let nearest = sample.iter().zip(&vectors).max_by(|a, b| dot(a.1, &own).total_cmp(&dot(b.1, &own)));
                    passage.like = nearest.map(|((text, _), _)| (*text).to_owned());
                }
            }
            Ok(results)
        })
    }
}
