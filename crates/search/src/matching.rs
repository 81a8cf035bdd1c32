//! Finds a pattern in a text, by the terms that the word index finds it by.

use std::ops::Range;

use kindred_text::{Forms, Language, Pattern, Token, fold, keys, sign_keys, tokens};

use crate::across_passages::MOST_WORDS_BEFORE_BREAK;

/// A text with its terms.
pub struct Text {
    tokens: Vec<Token>,
    /// Each key with the bytes that it stands for.
    keys: Vec<(Range<usize>, String)>,
}

fn bytes(run: &[Token]) -> Range<usize> {
    run[0].range.start..run[run.len() - 1].range.end
}

impl Text {
    pub fn new(text: &str, language: &Language) -> Self {
        let tokens = tokens(text);
        let mut all = sign_keys(text, &tokens);
        keys(text, &tokens, language, |run, key| all.push((bytes(&tokens[run]), key)));
        Self { tokens, keys: all }
    }

    fn terms(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Range<usize>> {
        let words = self.tokens.iter().map(|token| (&token.range, &token.word));
        let terms = words.chain(self.keys.iter().map(|(range, key)| (range, key)));
        terms.filter(|(_, term)| is_wanted(term)).map(|(range, _)| range.clone()).collect()
    }

    fn in_a_row(&self, words: &[String], prefix: bool) -> Vec<Range<usize>> {
        let fits = |(at, (token, word)): (usize, (&Token, &String))| {
            token.word == *word || prefix && at + 1 == words.len() && token.word.starts_with(word)
        };
        self.tokens.windows(words.len()).filter(|run| run.iter().zip(words).enumerate().all(fits)).map(bytes).collect()
    }

    /// Or else the part of it that runs in from the passage before, or on into the next.
    fn quotation(&self, words: &[String]) -> Vec<Range<usize>> {
        let whole = self.in_a_row(words, false);
        if !whole.is_empty() || self.tokens.is_empty() {
            return whole;
        }
        let all = bytes(&self.tokens);
        let halves = |cut: usize| {
            let end = self.in_a_row(&words[cut..], false).into_iter().filter(|run| run.start == all.start);
            end.chain(self.in_a_row(&words[..cut], false).into_iter().filter(|run| run.end == all.end))
        };
        (1..words.len().min(MOST_WORDS_BEFORE_BREAK)).flat_map(halves).collect()
    }
}

/// A pattern, made ready for the texts of one language.
pub struct Matcher<'a> {
    pattern: &'a Pattern,
    forms: Forms,
    /// It is one in this language, and so is found nowhere.
    pub is_stop_word: bool,
    /// For a pattern that is made of others.
    parts: Vec<Matcher<'a>>,
}

impl<'a> Matcher<'a> {
    pub fn new(pattern: &'a Pattern, language: &Language) -> Self {
        let (forms, parts) = match pattern {
            Pattern::Word(word) | Pattern::Typed(word) => (Forms::of(word, std::slice::from_ref(language)), Vec::new()),
            Pattern::OrVariant { written, variant } => (Forms::default(), vec![&**written, variant]),
            Pattern::Near { sides, .. } => (Forms::default(), sides.iter().flatten().collect()),
            _ => Default::default(),
        };
        let is_stop_word =
            matches!(pattern, Pattern::Word(word) | Pattern::Typed(word) if language.has_stop_word(word));
        Self { pattern, forms, is_stop_word, parts: parts.into_iter().map(|part| Self::new(part, language)).collect() }
    }

    /// The bytes where it stands, in no order. For `NEAR`, that is wherever its words do.
    pub fn find(&self, text: &Text) -> Vec<Range<usize>> {
        match self.pattern {
            _ if self.is_stop_word => Vec::new(),
            Pattern::Typed(word) if word.len() > 1 => {
                [text.terms(|term| self.forms.has(term)), text.in_a_row(&[fold(word)], true)].concat()
            }
            Pattern::Word(_) | Pattern::Typed(_) => text.terms(|term| self.forms.has(term)),
            Pattern::Sign(forms) => text.terms(|term| forms.has(term)),
            Pattern::Pair(first, second) => text.in_a_row(&[first.clone(), second.clone()], false),
            Pattern::Phrase { words, prefix } => text.in_a_row(words, *prefix),
            Pattern::Verbatim { words, .. } => text.in_a_row(words, false),
            Pattern::TypedRun(words) => text.in_a_row(words, true),
            Pattern::Quotation(words) => text.quotation(words),
            Pattern::Identifier { key, .. } if key.ends_with(['+', '#']) => {
                let suffix = key.len() - key.trim_end_matches(['+', '#']).len();
                text.terms(|term| term == key).into_iter().map(|range| range.start..range.end + suffix).collect()
            }
            Pattern::Identifier { words, key, variants } => {
                let spelt = text.terms(|term| term == key || variants.contains(term));
                [spelt, text.in_a_row(words, false)].concat()
            }
            Pattern::OrVariant { .. } | Pattern::Near { .. } => {
                self.parts.iter().flat_map(|part| part.find(text)).collect()
            }
        }
    }
}
