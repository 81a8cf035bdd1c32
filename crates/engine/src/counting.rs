//! Counts texts' tokens without running the model, quickly enough to screen what goes to embedding servers.

use std::collections::HashMap;

use kindred_types::engine::{Error, TokenCount};

use crate::tokens::Tokenizer;
use crate::words::{LONGEST_CACHED_BYTES, words};

/// Tokenising a word takes a hundred times as long as looking it up. This many are some 20 MB.
const KEPT_WORDS: usize = 200_000;

/// Remembers the words that it has seen. It serves one tokenizer.
#[derive(Default)]
pub struct TokenCounter(HashMap<Box<str>, TokenCount>);

impl TokenCounter {
    /// With the special tokens around the text. No tokenizer joins two words, so this is the sum over them.
    pub fn count(&mut self, tokenizer: &Tokenizer, text: &str) -> Result<TokenCount, Error> {
        let mut all = TokenCount { tokens: tokenizer.frame_tokens() as u32, ..TokenCount::default() };
        for word in words(text) {
            let count = match self.0.get(word) {
                Some(&known) => known,
                None => self.learn(tokenizer, word)?,
            };
            all.tokens += count.tokens;
            all.special |= count.special;
            all.disputed |= count.disputed;
        }
        Ok(all)
    }

    fn learn(&mut self, tokenizer: &Tokenizer, word: &str) -> Result<TokenCount, Error> {
        let count = tokenizer.count(word)?;
        if self.0.len() == KEPT_WORDS {
            self.0.clear();
        }
        if word.len() <= LONGEST_CACHED_BYTES {
            self.0.insert(word.into(), count);
        }
        Ok(count)
    }
}
