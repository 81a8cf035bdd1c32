//! Finds the sentence of a passage that carries the query's meaning.

use std::ops::Range;
use std::sync::atomic::Ordering;

use kindred_store::{DocumentId, PassageId, Role, dot};
use unicode_segmentation::UnicodeSegmentation;

use super::marks::{Marker, snippet};
use super::query::Query;
use crate::types::Hit;
use crate::{Library, Result};

/// How many hits get their sentence: about what the window shows without scrolling.
const EXPLAINED_HITS: usize = 8;
/// A shorter run, such as an initial or a number, goes with the sentence after it.
const SHORTEST_SENTENCE_BYTES: usize = 24;

impl Library {
    /// Rebuilds the snippets of the top hits around their sentences. It stops when a newer search has begun.
    pub(super) async fn explain(&self, query: &Query, hits: &mut [Hit], turn: u64) -> Result<()> {
        for hit in
            hits.iter_mut().take(EXPLAINED_HITS).take_while(|_| self.searcher.turn.load(Ordering::Relaxed) == turn)
        {
            let (id, Some(best)) = (DocumentId(hit.id.document), hit.passages.first_mut()) else { continue };
            let stored =
                self.read(|library| Ok(library.document(id)?.zip(library.passage(PassageId::new(id, best.index))?)))?;
            let Some((document, passage)) = stored else { continue };
            let marker = Marker::new(query, &document.language);
            let sentence = self.telling_sentence(query, &marker, &passage.text).await;
            best.snippet = snippet(&passage, &marker.words(&passage.text), &sentence);
        }
        Ok(())
    }

    /// `None` where the marked words already tell why the text matched, or there is no model to ask.
    pub(crate) async fn telling_sentence(
        &self,
        query: &Query,
        marker: &Marker<'_>,
        text: &str,
    ) -> Option<Range<usize>> {
        if marker.has_all(text) {
            return None;
        }
        let wanted = self.query_vector(&query.text).await.ok()?.filter(|wanted| wanted.understood)?;
        let mut sentences = sentences(text);
        if sentences.len() <= 1 {
            return sentences.pop();
        }
        let model =
            self.read(|library| Ok(library.model(Role::Current)?)).ok()?.filter(|model| model.id == wanted.model)?;
        let texts = |model: &kindred_models::Model| {
            sentences.iter().map(|range| [&model.profile.document_prefix, &text[range.clone()]].concat()).collect()
        };
        let (vectors, _) = self.embed_now(model, texts).await.ok()?;
        let cosines = vectors.iter().map(|vector| dot(vector, &wanted.vector));
        sentences.into_iter().zip(cosines).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(sentence, _)| sentence)
    }
}

fn sentences(text: &str) -> Vec<Range<usize>> {
    // A single line end in prose is only where the line was wrapped.
    let unwrapped =
        text.split("\n\n").map(|paragraph| paragraph.replace('\n', " ")).collect::<Vec<String>>().join("\n\n");
    let (mut found, mut start) = (Vec::new(), 0);
    for (at, sentence) in unwrapped.split_sentence_bound_indices() {
        let end = at + sentence.trim_end().len();
        let ends_paragraph = sentence.ends_with('\n') || at + sentence.len() == text.len();
        if end - start.min(end) >= SHORTEST_SENTENCE_BYTES || ends_paragraph {
            found.extend((end > start && !text[start..end].trim().is_empty()).then_some(start..end));
            start = at + sentence.len();
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_run_across_wrapped_lines_and_initials() {
        let text = "Keys\n\nDr. J. Okafor hands over\nthe two keys. They are returned on the last day.";
        let found: Vec<&str> = sentences(text).into_iter().map(|range| &text[range]).collect();
        assert_eq!(found, ["Keys", "Dr. J. Okafor hands over\nthe two keys.", "They are returned on the last day."]);
    }
}
