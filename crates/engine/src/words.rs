//! Tokenises a text word by word, and remembers each word's tokens. Looking a word up is many times quicker than
//! tokenising it, and tokenising is most of what the host does for a GPU.

use kindred_types::engine::Error;
use llama_cpp_2::token::LlamaToken;
use quick_cache::sync::Cache;

use crate::batch::Sequence;

/// They take about 6 MB.
const CACHED_WORDS: usize = 50_000;
/// A longer word, such as a sentence of Chinese, hardly comes again.
pub const LONGEST_CACHED_BYTES: usize = 48;
const MOST_CACHED_TOKENS: usize = 7;
/// A tokenizer that joins words, or marks a text's start in its first token, gives other tokens for this word by word.
const PROBE: &str =
    "Of the  3 rooms, one's \"ours\" (in 1 000 m²).\n\n  It is -- by the way \t- naïve: 東京 は > </a> \n";

/// A word's tokens, without an allocation.
#[derive(Clone, Copy)]
struct Tokens {
    count: u8,
    ids: [LlamaToken; MOST_CACHED_TOKENS],
}

pub struct WordCache(Cache<Box<str>, Tokens>);

impl WordCache {
    /// `None` for a tokenizer whose tokens for a word depend on its neighbours.
    pub fn new(tokenize: impl Fn(&str) -> Result<Sequence, Error>) -> Option<Self> {
        let cache = Self(Cache::new(CACHED_WORDS));
        (cache.encode(PROBE, &tokenize).ok()? == tokenize(PROBE).ok()?).then_some(cache)
    }

    pub fn encode(&self, text: &str, tokenize: impl Fn(&str) -> Result<Sequence, Error>) -> Result<Sequence, Error> {
        let mut all = Vec::with_capacity(text.len() / 4);
        for word in words(text) {
            if let Some(known) = self.0.get(word) {
                all.extend_from_slice(&known.ids[..known.count.into()]);
                continue;
            }
            let tokens = tokenize(word)?;
            if word.len() <= LONGEST_CACHED_BYTES && tokens.len() <= MOST_CACHED_TOKENS {
                let mut ids = [LlamaToken(0); MOST_CACHED_TOKENS];
                ids[..tokens.len()].copy_from_slice(&tokens);
                self.0.insert(word.into(), Tokens { count: tokens.len() as u8, ids });
            }
            all.extend(tokens);
        }
        Ok(all)
    }
}

/// Cuts a text before each single space between two visible ASCII characters or letters. The space goes with the next
/// word, since byte-pair vocabularies make it part of that word's first token. Tokenizers differ on other white space.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_plain = |letter: char| letter.is_ascii_graphic() || letter.is_alphanumeric();
    let is_cut = move |&at: &usize| text[..at].ends_with(is_plain) && text[at + 1..].starts_with(is_plain);
    let spaces = text.bytes().enumerate().filter(|(_, byte)| *byte == b' ').map(|(at, _)| at);
    let ends = spaces.filter(is_cut).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end])).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by_bytes(text: &str) -> Result<Sequence, Error> {
        Ok(text.bytes().map(|byte| LlamaToken(byte.into())).collect())
    }

    #[test]
    fn a_word_keeps_the_space_before_it_and_other_white_space_cuts_nothing() {
        assert_eq!(Vec::from_iter(words(" a b,  c\n d é ")), [" a", " b,  c\n d", " é "]);
        assert_eq!(words("").count(), 0);
    }

    #[test]
    fn a_known_word_is_not_tokenised_again() {
        let cache = WordCache::new(by_bytes).unwrap();
        assert_eq!(cache.encode("to be", by_bytes), by_bytes("to be"));
        assert_eq!(cache.encode("to be be", |_| Err(Error::Load)), by_bytes("to be be"));
    }

    #[test]
    fn a_tokenizer_that_marks_the_start_of_a_text_gets_no_cache() {
        assert!(WordCache::new(|text| by_bytes(&format!("^{text}"))).is_none());
    }
}
