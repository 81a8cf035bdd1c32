//! Counts texts' tokens without running the model, quickly enough to screen what goes to embedding servers.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::{Engine, Error};

/// Tokenising a word takes a hundred times as long as looking it up. This many are some 20 MB.
const KEPT_WORDS: usize = 200_000;
/// A longer one, such as a sentence of Chinese, hardly comes again.
const LONGEST_KEPT_BYTES: usize = 48;

/// A text's length, and where other programs' tokens for it may differ from Kindred's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TokenCount {
    pub tokens: u32,
    /// It spells a special token such as `[SEP]`, which to Kindred stays text.
    pub special: bool,
    /// llama.cpp's tokenizer gives other tokens than the model's own.
    pub disputed: bool,
}

/// Remembers the words that it has seen. It serves one engine.
#[derive(Default)]
pub struct TokenCounter(HashMap<Box<str>, TokenCount>);

impl TokenCounter {
    /// With the special tokens around the text. No tokenizer joins two words, so this is the sum over them.
    pub fn count(&mut self, engine: &Engine, text: &str) -> Result<TokenCount, Error> {
        let mut all = TokenCount { tokens: engine.tokenizer.frame_tokens() as u32, ..TokenCount::default() };
        for word in words(text) {
            let count = match self.0.get(word) {
                Some(&known) => known,
                None => self.learn(engine, word)?,
            };
            all.tokens += count.tokens;
            all.special |= count.special;
            all.disputed |= count.disputed;
        }
        Ok(all)
    }

    fn learn(&mut self, engine: &Engine, word: &str) -> Result<TokenCount, Error> {
        let count = engine.tokenizer.count(word)?;
        if self.0.len() == KEPT_WORDS {
            self.0.clear();
        }
        if word.len() <= LONGEST_KEPT_BYTES {
            self.0.insert(word.into(), count);
        }
        Ok(count)
    }
}

/// Each with the spaces before it, which byte-pair vocabularies make part of its first token.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let word = text.trim_start().trim_start_matches(|letter| letter != ' ');
        text.split_at_checked(text.len() - word.len()).filter(|_| !text.is_empty()).map(|(word, rest)| {
            text = rest;
            word
        })
    })
}
