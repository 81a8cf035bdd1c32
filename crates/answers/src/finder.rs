//! Runs the models for one cell: finds its candidates, and the answer and the sentence in the best of them.

use std::ops::Range;
use std::sync::Arc;

use kindred_inference::{LibraryModels, Priority, SearchReranker};
use kindred_search::{Highlighter, RankedPassage, Searcher, WEIGHTS, answer_in};
use kindred_store::{Database, RowDocument};
use kindred_text::{ENGLISH, Query, QuestionKind, fingerprint, question_kind, sentences};
use kindred_types::{Code, Features, ModelId, Passage, PassageId, Result};

use crate::candidates::Candidate;
use crate::scoring::{IRRELEVANT, ranked};

/// Raise this when the same question and document would get other candidates. Stored cells are then filled again.
const FINDER_VERSION: u32 = 1;
/// How many of a document's passages are reranked and kept.
pub const DEPTH: usize = 12;
/// How many of those the answer model reads at once. Each costs as much as reranking four.
const READ_DEPTH: usize = 3;
/// Without a reranker, its logit is taken to rise by this much from no match to a full one, by words and by meaning.
const FULL_MATCH: f32 = 16.0;
/// A shorter sentence is mostly a clause's title, which fits a question well and says nothing.
const FEWEST_SENTENCE_WORDS: usize = 6;

pub struct Finder {
    pub database: Database,
    pub searcher: Arc<Searcher>,
    pub models: LibraryModels,
}

/// The models that are here.
pub struct Installed {
    pub embedder: Option<ModelId>,
    english_reranker: Option<SearchReranker>,
    other_reranker: Option<SearchReranker>,
    answer_model: bool,
}

/// One question, asked of one document.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub question: &'a str,
    pub row: &'a RowDocument,
    pub installed: &'a Installed,
    pub priority: Priority,
}

impl Task<'_> {
    fn reranker(&self) -> Option<&SearchReranker> {
        let Installed { english_reranker, other_reranker, .. } = self.installed;
        if self.row.language == ENGLISH { english_reranker.as_ref() } else { other_reranker.as_ref() }
    }

    fn extracts_answers(&self) -> bool {
        self.installed.answer_model && may_have_answer(self.question, self.row)
    }

    /// Words that name what the cell would be found from now. A cell that lacks one of them is filled again, so a model
    /// that arrives improves it, and one that goes missing takes nothing from it.
    pub fn inputs(&self, is_embedded: bool) -> String {
        let mut inputs = format!("finder-{FINDER_VERSION} question-{:x}", fingerprint(self.question.as_bytes()));
        if is_embedded && let Some(model) = self.installed.embedder {
            inputs += &format!(" vectors-{}", model.0);
        }
        if self.reranker().is_some() {
            inputs += " reranker";
        }
        if self.extracts_answers() {
            inputs += " answers";
        }
        inputs
    }
}

/// Whether the answer model is of use for this question and document.
pub fn may_have_answer(question: &str, row: &RowDocument) -> bool {
    row.language == ENGLISH && question_kind(question) == QuestionKind::Open
}

impl Finder {
    pub async fn installed(&self) -> Result<Installed> {
        Ok(Installed {
            embedder: self.models.current().ok().flatten().map(|usable| usable.stored.id),
            english_reranker: self.reranker(true).await?,
            other_reranker: self.reranker(false).await?,
            answer_model: self.models.has_answer_model(),
        })
    }

    async fn reranker(&self, english: bool) -> Result<Option<SearchReranker>> {
        match self.models.installed_reranker(english).await {
            Err(error) if error.is(Code::ModelMissing) => Ok(None),
            other => other.map(Some),
        }
    }

    /// The best of them has been read.
    pub async fn candidates(&self, task: Task<'_>) -> Result<Vec<Candidate>> {
        let found = self.searcher.passages_of(task.row.document, task.question, DEPTH, task.priority).await?;
        let mut candidates = Vec::from_iter(found.iter().map(|passage| candidate(passage, &found)));
        let passages = Vec::from_iter(found.iter().take(READ_DEPTH).map(|found| &found.passage));
        self.extract(task, &mut candidates, &passages).await?;
        self.read_best(task, &mut candidates).await?;
        Ok(candidates)
    }

    /// Reads the best candidate, unless that has been done.
    pub async fn read_best(&self, task: Task<'_>, candidates: &mut [Candidate]) -> Result<()> {
        match ranked(candidates).first() {
            Some(&(best, _)) if candidates[best].sentence.is_none() => self.read(task, &mut candidates[best]).await,
            _ => Ok(()),
        }
    }

    /// Gives a candidate its sentence, and its answer if it has one.
    pub async fn read(&self, task: Task<'_>, candidate: &mut Candidate) -> Result<()> {
        let id = PassageId::new(task.row.document, candidate.passage);
        // The document may have gone meanwhile, and its cell with it.
        let passage = self.database.read(|snapshot| Ok(snapshot.passage(id)?))?.unwrap_or_default();
        if candidate.margin.is_none() {
            self.extract(task, std::slice::from_mut(candidate), &[&passage]).await?;
        }
        candidate.sentence = Some(match &candidate.answer {
            Some(answer) => sentences_around(&passage.text, answer),
            None => self.best_sentence(task, &passage).await?,
        });
        Ok(())
    }

    /// `passages` are those of the first candidates.
    async fn extract(&self, task: Task<'_>, candidates: &mut [Candidate], passages: &[&Passage]) -> Result<()> {
        if !task.extracts_answers() {
            return Ok(());
        }
        let texts = passages.iter().map(|passage| passage.with_context()).collect();
        let extractions = self.models.extract_answers(task.question, texts, task.priority).await?;
        for ((candidate, passage), extraction) in candidates.iter_mut().zip(passages).zip(&extractions) {
            candidate.margin = Some(extraction.margin);
            candidate.answer = answer_in(task.question, passage, extraction);
        }
        Ok(())
    }

    async fn best_sentence(&self, task: Task<'_>, passage: &Passage) -> Result<Range<usize>> {
        let choices = telling_sentences(passage);
        let texts = Vec::from_iter(choices.iter().map(|range| passage.text[range.clone()].to_owned()));
        let scores = match task.reranker() {
            Some(reranker) if texts.len() > 1 => {
                self.models.rerank(reranker, task.question, texts, task.priority).await?
            }
            _ => texts.iter().map(|text| share_of_words(task, text)).collect(),
        };
        // Of equals, the first.
        let best = choices.into_iter().zip(scores).rev().max_by(|a, b| a.1.total_cmp(&b.1));
        Ok(best.map_or(0..passage.text.len(), |(range, _)| range))
    }
}

fn candidate(found: &RankedPassage, all: &[RankedPassage]) -> Candidate {
    let blend = |found: &RankedPassage| Features { reranker: 0.0, answer: 0.0, ..found.features }.times(&WEIGHTS).sum();
    let estimate = || IRRELEVANT + FULL_MATCH * found.features.words.midpoint(found.features.meaning).clamp(0.0, 1.0);
    Candidate {
        passage: found.id.index(),
        search_rank: all.iter().filter(|other| blend(other) > blend(found)).count(),
        relevance: found.reranker.unwrap_or_else(estimate),
        ..Candidate::default()
    }
}

/// How many of the question's words a text holds, from 0 to 1.
fn share_of_words(task: Task<'_>, text: &str) -> f32 {
    Highlighter::new(&Query::parse(task.question, false), &task.row.language).share_in(text)
}

/// The sentences under a passage's headings that can stand alone in a cell, or else all of them.
fn telling_sentences(passage: &Passage) -> Vec<Range<usize>> {
    let all = sentences(&passage.text);
    let tells = |range: &Range<usize>| {
        range.end > passage.heading_bytes as usize
            && kindred_text::tokens(&passage.text[range.clone()]).len() >= FEWEST_SENTENCE_WORDS
    };
    let telling = Vec::from_iter(all.iter().filter(|range| tells(range)).cloned());
    if telling.is_empty() { all } else { telling }
}

/// The whole sentences that hold some words of a text.
pub fn sentences_around(text: &str, words: &Range<usize>) -> Range<usize> {
    let touched = sentences(text).into_iter().filter(|range| range.start < words.end && words.start < range.end);
    touched.fold(words.clone(), |all, range| all.start.min(range.start)..all.end.max(range.end))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_heading_or_the_title_of_a_clause_is_no_sentence_to_show() {
        let heading = "Terms that apply to the return of all materials";
        let clause = "The recipient hands back every copy within ten days.";
        let text = format!("{heading}\n\nReturn of Confidential Materials. {clause}");
        let passage = Passage { text, heading_bytes: heading.len() as u32, ..Passage::default() };
        assert_eq!(Vec::from_iter(telling_sentences(&passage).into_iter().map(|range| &passage.text[range])), [clause]);
        assert_eq!(telling_sentences(&Passage { text: "Total: 12".into(), ..Passage::default() }).len(), 1);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn a_sentence_holds_its_answer(before in "[a-zé A.\n]{0,80}", answer in "[a-z .]{1,30}", after in "[a-zé A.\n]{0,80}") {
            let text = format!("{before}{answer}{after}");
            let sentence = sentences_around(&text, &(before.len()..before.len() + answer.len()));
            prop_assert!(text[sentence].contains(&answer));
        }
    }
}
