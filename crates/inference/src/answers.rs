//! Finds the words of a text that answer a question.

use std::ops::Range;

use kindred_models::{Spec, answer_model};
use kindred_types::Result;
use kindred_types::engine::AnswerWindow;
use unicode_segmentation::UnicodeSegmentation;

use crate::handles::AnswerModel;
use crate::{LibraryModels, Priority};

/// The usual limit for models trained on SQuAD. It is about twenty words.
const MOST_ANSWER_TOKENS: usize = 30;
/// The margin of a text without words. It is about the lowest that the model gives.
const NO_WORDS_MARGIN: f32 = -25.0;

/// The likeliest answer in a text, however unlikely it is.
#[derive(Debug, Clone, PartialEq)]
pub struct Extraction {
    /// Whole words, as bytes of the text. It is empty only for a text that has none.
    pub span: Range<usize>,
    /// The span's start and end logits, less those for "no answer". Above 0, the model takes it for the answer.
    pub margin: f32,
}

impl LibraryModels {
    pub fn has_answer_model(&self) -> bool {
        self.inference.folder.has(answer_model())
    }

    /// Downloads the answer model unless it is here.
    pub async fn fetch_answer_model(&self) -> Result<()> {
        if !self.has_answer_model() {
            self.inference.fetch(&Spec::Catalogue(answer_model())).await?;
            self.database.announce_change();
        }
        Ok(())
    }

    /// Has it ready for the next question.
    pub async fn load_answer_model(&self) -> Result<()> {
        self.answer_model(Priority::Query)?.load().await.map(drop)
    }

    /// One for each text, of any length. It never downloads the model.
    pub async fn extract_answers(
        &self,
        question: &str,
        texts: Vec<String>,
        priority: Priority,
    ) -> Result<Vec<Extraction>> {
        let model = self.answer_model(priority)?;
        let extract = |texts: Vec<String>| async move {
            let windows = model.read(question, texts.clone()).await?;
            Ok(texts.iter().zip(&windows).map(|(text, windows)| best_answer(text, windows)).collect())
        };
        self.extractions.get_or_compute(&answer_model().name, question, texts, extract).await
    }

    fn answer_model(&self, priority: Priority) -> Result<AnswerModel> {
        let model = self.installed(answer_model())?.into_answer_model()?;
        Ok(self.inference.answer_model(model, self.device_for_pairs()?, priority))
    }
}

/// Each window is weighed against its own "no answer", since logits of different windows do not compare.
fn best_answer(text: &str, windows: &[AnswerWindow]) -> Extraction {
    let best = windows.iter().flat_map(spans).max_by(|a, b| a.margin.total_cmp(&b.margin));
    match best {
        Some(Extraction { span, margin }) => Extraction { span: whole_words(text, span), margin },
        None => Extraction { span: 0..0, margin: NO_WORDS_MARGIN },
    }
}

fn spans(window: &AnswerWindow) -> impl Iterator<Item = Extraction> {
    window.tokens.iter().enumerate().filter(|(_, first)| !first.bytes.is_empty()).flat_map(|(at, first)| {
        let lasts = window.tokens[at..].iter().take(MOST_ANSWER_TOKENS).filter(|last| !last.bytes.is_empty());
        lasts.map(|last| Extraction {
            span: first.bytes.start..last.bytes.end,
            margin: first.start + last.end - window.no_answer,
        })
    })
}

/// A token may be a part of a word, or even of a character.
fn whole_words(text: &str, span: Range<usize>) -> Range<usize> {
    let mut whole = 0..text.len();
    for (boundary, _) in text.split_word_bound_indices() {
        if boundary <= span.start {
            whole.start = boundary;
        } else if boundary >= span.end {
            whole.end = boundary;
            break;
        }
    }
    whole
}

#[cfg(test)]
mod tests {
    use kindred_types::engine::TokenLogits;

    use super::*;

    fn window(no_answer: f32, tokens: &[(Range<usize>, f32, f32)]) -> AnswerWindow {
        let tokens = tokens.iter().cloned().map(|(bytes, start, end)| TokenLogits { bytes, start, end }).collect();
        AnswerWindow { no_answer, tokens }
    }

    #[test]
    fn an_answer_ends_after_it_starts_and_never_at_a_space() {
        let tokens = [(0..3, 0.0, 9.0), (4..4, 20.0, 20.0), (4..7, 8.0, 1.0), (8..11, 0.0, 3.0)];
        assert_eq!(best_answer("one two six", &[window(4.0, &tokens)]), Extraction { span: 4..11, margin: 7.0 });
    }

    #[test]
    fn the_window_with_the_widest_margin_wins() {
        let windows = [window(9.0, &[(0..3, 5.0, 5.0)]), window(0.0, &[(4..7, 1.0, 1.0)])];
        assert_eq!(best_answer("one two", &windows), Extraction { span: 4..7, margin: 2.0 });
        assert_eq!(best_answer(" ", &[]).span, 0..0);
    }

    #[test]
    fn an_answer_is_short() {
        let mut tokens = Vec::from_iter((0..100).map(|at| (2 * at..2 * at + 1, 0.0, at as f32)));
        tokens[0].1 = 1000.0;
        assert_eq!(best_answer(&"a ".repeat(100), &[window(0.0, &tokens)]).span, 0..2 * MOST_ANSWER_TOKENS - 1);
    }

    #[test]
    fn parts_of_words_and_of_characters_grow_to_whole_words() {
        let text = "It costs 4.50 (in Zürich).";
        assert_eq!(&text[whole_words(text, 11..13)], "4.50");
        assert_eq!(&text[whole_words(text, 15..20)], "in Zürich");
        for start in 0..text.len() {
            for end in start + 1..=text.len() {
                let whole = whole_words(text, start..end);
                assert!(whole.start <= start && whole.end >= end && text.get(whole).is_some());
            }
        }
    }
}
