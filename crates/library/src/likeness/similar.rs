//! Finds the documents that are like a document, a file or a stretch of text.

use kindred_store::{DocumentId, Filter, Kind, PassageId, Role, dot};

use super::spread;
use crate::search::{Query, QueryVector, unit_sum};
use crate::text::{is_blob, weight};
use crate::types::{Results, SimilarRequest};
use crate::{Error, Library, Result};

/// How many of the subject's passages stand for it.
const SAMPLE: usize = 48;

impl Library {
    pub async fn similar(&self, request: &SimilarRequest) -> Result<Results> {
        let filter = Query::default().filter(&request.filters)?;
        let subject = self.load(&request.to).await?;
        let Some(stored) = self.read(|library| Ok(library.model(Role::Current)?))? else {
            return Ok(Results {
                notice: Some("No document can be searched by meaning yet.".to_owned()),
                ..Results::default()
            });
        };
        let usable = self.usable(stored)?;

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
        let vectors = self.vectors_for(usable.model, sample.clone()).await?;
        let centre =
            unit_sum(vectors.iter().zip(&sample).map(|(vector, (text, _))| (&vector[..], weight(text) as f32)));
        let centre = centre.ok_or_else(|| Error::new("empty", "There is no text to find the like of."))?;
        let query = QueryVector { model: usable.stored.id, vector: centre, multilingual: true, understood: true };

        self.read(|library| {
            let model =
                library.model(Role::Current)?.filter(|model| model.id == query.model).ok_or_else(Error::gone)?;
            // The subject is no hit of its own, but a copy of it in another file is.
            let mut hidden: Vec<DocumentId> = Vec::new();
            for &document in subject.own.iter().flat_map(|(_, documents)| documents) {
                hidden.extend((library.locations(document, &Filter::default())?.len() <= 1).then_some(document));
            }
            let own_file = subject.own.as_ref().map(|(file, _)| *file);
            let mut results =
                self.nearest_documents(library, (&query, &model), &filter, (own_file, &hidden), request.limit)?;
            for hit in &mut results.results {
                for passage in &mut hit.passages {
                    let brief = library.brief(PassageId::new(DocumentId(hit.id.document), passage.index))?;
                    let Some(own) = brief.map(|brief| library.vector(model.id, brief.text)).transpose()?.flatten()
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
