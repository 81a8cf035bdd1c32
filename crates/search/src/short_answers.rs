//! Finds the few words of a hit's first passage that answer a question.

use std::ops::Range;

use kindred_inference::{Extraction, Priority};
use kindred_text::{QuestionKind, is_stop_word, question_kind, sentences, tokens};
use kindred_types::{Hit, Passage, Result, Span};

use crate::brackets::with_whole_brackets;
use crate::hits::best_passage;
use crate::{Highlighter, Search, Searcher, snippet};

/// How many hits get a short answer.
const ANSWERED_HITS: usize = 5;
/// With a lower margin over "no answer", the model is unsure.
const LEAST_MARGIN: f32 = 1.0;
/// A longer span is no short answer, and the passage says it better.
const MOST_WORDS: usize = 20;
/// How much of its sentence a snippet shows before the answer, at most.
const LEAD_BYTES: usize = 120;

/// Where the answer is in a passage's text, if the model has found one that is fit to be shown. The model has read the
/// passage with its context.
pub fn answer_in(question: &str, passage: &Passage, extraction: &Extraction) -> Option<Range<usize>> {
    let context = passage.with_context().len() - passage.text.len();
    let span = extraction.span.start.checked_sub(context)?..extraction.span.end - context;
    let words = tokens(passage.text.get(span.clone())?);
    let asked = tokens(question);
    let tells = words.iter().any(|word| !is_stop_word(&word.word) && asked.iter().all(|known| known.word != word.word));
    let is_sure = question_kind(question) == QuestionKind::Open && extraction.margin >= LEAST_MARGIN;
    (is_sure && tells && words.len() <= MOST_WORDS).then(|| with_whole_brackets(&passage.text, span))
}

/// A snippet that leads up to the answer from the start of its sentence, and marks it.
fn snippet_with(passage: &Passage, words: &[Range<usize>], answer: &Range<usize>) -> Vec<Span> {
    let text = &passage.text;
    let sentence = sentences(text).into_iter().map(|sentence| sentence.start).rfind(|&start| start <= answer.start);
    let earliest = answer.start.saturating_sub(LEAD_BYTES).max(sentence.unwrap_or(0));
    let first_word = tokens(text).into_iter().map(|token| token.range.start).find(|&start| start >= earliest);
    let lead = first_word.unwrap_or(earliest).min(answer.start);

    let mut marked = Vec::new();
    let mut before_answer = answer.start - lead;
    for mut span in snippet(passage, words, &Some(lead..answer.end)) {
        let is_marked = std::mem::take(&mut span.meaning);
        let plain = if is_marked { span.text.len().min(before_answer) } else { span.text.len() };
        before_answer -= if is_marked { plain } else { 0 };
        let of_answer = Span { text: span.text.split_off(plain), answer: true, ..span };
        marked.extend([span, of_answer].into_iter().filter(|span| !span.text.is_empty()));
    }
    marked
}

impl Searcher {
    /// Gives the top hits their answers, and cuts their snippets around them.
    pub(crate) async fn answer(&self, search: &Search, hits: &mut [Hit]) -> Result<()> {
        if question_kind(&search.query.text) != QuestionKind::Open {
            return Ok(());
        }
        let mut read = Vec::new();
        for hit in hits.iter_mut().take(ANSWERED_HITS).filter(|hit| !hit.weak) {
            let stored = self.database.read(|snapshot| best_passage(snapshot, hit))?;
            read.extend(
                stored.filter(|(document, _)| document.language == kindred_text::ENGLISH).map(|stored| (hit, stored)),
            );
        }
        let texts = Vec::from_iter(read.iter().map(|(_, (_, passage))| passage.with_context()));
        let extractions = self.models.extract_answers(&search.query.text, texts, Priority::Snippet).await?;
        for ((hit, (document, passage)), extraction) in read.into_iter().zip(extractions) {
            let Some(answer) = answer_in(&search.query.text, &passage, &extraction) else { continue };
            let words = Highlighter::new(&search.query, &document.language).words(&passage.text);
            hit.passages[0].snippet = snippet_with(&passage, &words, &answer);
            hit.answer = Some(passage.text[answer].to_owned());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_is_an_answer_only_to_an_open_question_and_where_it_is_sure_and_says_something_new() {
        let text = "The rent is 950 euros.";
        let answer = |question: &str, span: Range<usize>, margin: f32| {
            answer_in(question, &Passage { text: text.into(), ..Passage::default() }, &Extraction { span, margin })
                .map(|span| &text[span])
        };
        assert_eq!(answer("how much is the rent", 12..21, 6.0), Some("950 euros"));
        assert_eq!(answer("how much is the rent", 12..21, -1.0), None);
        assert_eq!(answer("how much is the rent", 0..8, 6.0), None);
        assert_eq!(answer("is the rent high", 12..21, 6.0), None);
        assert_eq!(answer("monthly rent amount", 12..21, 6.0), None);
    }

    #[test]
    fn a_late_answer_is_shown_with_the_start_of_its_sentence() {
        let text = "Nothing of note is agreed here. ".repeat(12) + "It is governed by the law of Malta. Signed.";
        let at = |words: &str| text.find(words).map(|start| start..start + words.len()).unwrap();
        let passage = Passage { text: text.clone(), ..Passage::default() };
        let spans = snippet_with(&passage, &[at("governed"), at("law")], &at("the law of Malta"));
        let joined =
            |only: fn(&Span) -> bool| String::from_iter(spans.iter().filter(|it| only(it)).map(|it| &*it.text));
        assert!(joined(|_| true).contains("It is governed by the law of Malta."), "{spans:?}");
        assert_eq!(joined(|span| span.answer), "the law of Malta");
    }
}
