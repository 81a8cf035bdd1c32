//! Finds the sentence for which a passage matched by meaning.

use std::ops::Range;

use kindred_inference::Priority;
use kindred_store::dot;
use kindred_text::{ENGLISH, Query, language_of_query, sentences};
use kindred_types::{Hit, Result};

use crate::hits::best_passage;
use crate::{Highlighter, Searcher, snippet};

/// How many hits get their sentence: about what the window shows without scrolling.
const EXPLAINED_HITS: usize = 8;

impl Searcher {
    /// Builds the snippets of the top hits again, around the sentences that carry the query's meaning.
    pub(crate) async fn explain(&self, query: &Query, hits: &mut [Hit]) -> Result<()> {
        for hit in hits.iter_mut().take(EXPLAINED_HITS).filter(|hit| hit.answer.is_none()) {
            let Some((document, passage)) = self.database.read(|snapshot| best_passage(snapshot, hit))? else {
                continue;
            };
            let highlighter = Highlighter::new(query, &document.language);
            let sentence = self.telling_sentence(query, &highlighter, &passage.text).await;
            hit.passages[0].snippet = snippet(&passage, &highlighter.words(&passage.text), &sentence);
        }
        Ok(())
    }

    /// The sentence of a text that carries the query's meaning. `None` where the marked words already tell why the text
    /// matched, or there is no model to ask.
    pub async fn telling_sentence(
        &self,
        query: &Query,
        highlighter: &Highlighter<'_>,
        text: &str,
    ) -> Option<Range<usize>> {
        if highlighter.has_all(text) {
            return None;
        }
        let wanted = self.models.query_vector(&query.text).await.ok()??;
        if !wanted.multilingual
            && language_of_query(&query.text, std::iter::empty()).is_some_and(|code| code != ENGLISH)
        {
            return None;
        }
        let mut sentences = sentences(text);
        if sentences.len() <= 1 {
            return sentences.pop();
        }
        let model = self.models.current().ok()?.filter(|usable| usable.stored.id == wanted.model)?.model;
        let texts = sentences.iter().map(|range| text[range.clone()].to_owned()).collect();
        let vectors = self.models.embedder(model, Priority::Snippet).ok()?.passages(texts).await.ok()?;
        let cosines = vectors.iter().map(|vector| dot(vector, &wanted.vector));
        sentences.into_iter().zip(cosines).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(sentence, _)| sentence)
    }
}
