//! Refines the order of the top passages with a cross-encoder, which reads the query and a passage together.

use kindred_store::Snapshot;
use kindred_text::ENGLISH;
use kindred_types::{Code, DocumentId, Error, Result};

use crate::ranking::{Ranking, sort};

/// How many passages are reranked. Two cores read so many in about a quarter of a second.
const CPU_DEPTH: usize = 16;
/// An integrated GPU reads so many in about the same time.
const GPU_DEPTH: usize = 48;
/// What a passage gains for each unit of its logit above the floor. Below that, the reranker's scores are noise.
const GAIN: f32 = 0.08;
const FLOOR: f32 = -9.0;
/// It was trained on short questions, so it counts for less from this many words on, stop words aside.
const FULL_GAIN_WORDS: f32 = 10.0;
/// In a query of up to this many words, a document's name sways the reranker. So all its passages are given the name.
const MOST_WORDS_TO_ADD_NAME: usize = 5;
/// Unless one passage gets this logit, it has seen nothing relevant, and the order stays.
const RELEVANT: f32 = -6.0;

/// The best passages, in order: each by its hit and its place there, with its text if the reranker can read that.
pub struct Shortlist(Vec<(usize, usize, Option<String>)>);

impl Shortlist {
    pub fn texts(&self) -> Vec<String> {
        self.0.iter().filter_map(|(.., text)| text.clone()).collect()
    }
}

impl Ranking {
    /// Its length depends on the kind of device that reranks, and never on how busy that is.
    pub fn shortlist(&self, snapshot: &Snapshot, on_gpu: bool) -> Result<Shortlist> {
        let depth = if on_gpu { GPU_DEPTH } else { CPU_DEPTH };
        let mut top: Vec<(f32, usize, usize)> = Vec::new();
        for (at, hit) in self.ranked.iter().enumerate().take(depth) {
            top.extend(hit.passages.iter().enumerate().map(|(place, passage)| (passage.score.total(), at, place)));
        }
        top.sort_by(|a, b| b.0.total_cmp(&a.0));
        top.truncate(depth);
        let unread = top.iter().filter(|(_, at, _)| !self.ranked[*at].is_english).count();
        if 2 * unread > top.len() || self.language.is_some_and(|language| language != ENGLISH) {
            let message = "The reranker reads English, and the query or its hits are in another language.";
            return Err(Error::new(Code::OtherLanguage, message));
        }

        let entry = |(_, at, place): (f32, usize, usize)| {
            let hit = &self.ranked[at];
            let passage = if hit.is_english { snapshot.passage(hit.passages[place].id)? } else { None };
            Ok((at, place, passage.map(|passage| self.with_name(hit.document, passage.text))))
        };
        top.into_iter().map(entry).collect::<Result<_>>().map(Shortlist)
    }

    /// Every passage of a named document is about that name, so the reranker must not prefer those that say it.
    fn with_name(&self, document: DocumentId, text: String) -> String {
        let Some(named) = &self.named_document else { return text };
        let lacks_name = named.document == document && !text.to_lowercase().contains(&named.name.to_lowercase());
        if lacks_name && self.words <= MOST_WORDS_TO_ADD_NAME { format!("{}: {text}", named.name) } else { text }
    }

    /// `logits` are the reranker's for the shortlist's texts.
    pub fn rerank(&mut self, shortlist: Shortlist, mut logits: Vec<f32>) {
        if logits.iter().all(|&logit| logit < RELEVANT) {
            return;
        }
        let slope = GAIN * (FULL_GAIN_WORDS / self.words.max(1) as f32).min(1.0);
        let mut most_below = 0.0;
        for (at, place, text) in shortlist.0.into_iter().rev() {
            // A passage that it cannot read gains as much as any below it, and so keeps its place.
            let gain = text.and_then(|_| logits.pop()).map_or(most_below, |logit| slope * (logit - FLOOR).max(0.0));
            most_below = gain.max(most_below);
            self.ranked[at].passages[place].score.reranker = gain;
        }
        sort(&mut self.ranked);
    }
}
