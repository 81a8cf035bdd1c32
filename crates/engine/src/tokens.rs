//! Turns texts into sequences that fit the model. Special tokens in a user's text stay text.

use std::borrow::Cow;
use std::ops::Range;

use kindred_types::Pooling;
use kindred_types::engine::{Error, Overflow, Settings, TokenCount, Workload};
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::token::LlamaToken;
use unicode_normalization::UnicodeNormalization;

use crate::batch::Sequence;
use crate::words::WordCache;

/// The bytes that are first tokenised for each token wanted of a long text. It is doubled until it is enough.
const BYTES_A_TOKEN: usize = 16;
/// The tokens before a cut that the cut may have changed.
const CUT_MARGIN: usize = 128;
/// llama.cpp splits some vocabularies' words with `std::regex`, which takes stack for every letter of a word. A run
/// of more bytes than this, all spaces or with none, is tokenised in pieces.
const LONGEST_RUN: usize = 1024;
/// What models trained on SQuAD have seen of a question.
const MOST_QUESTION_TOKENS: usize = 64;
/// Two windows of a text share this many tokens, so that an answer lies in one of them with its sentence.
const WINDOW_OVERLAP: usize = 96;

/// A question with a stretch of a text.
pub struct Window {
    pub sequence: Sequence,
    /// Where the text's tokens start in the sequence.
    pub text_start: usize,
    /// The bytes of each of them in the text.
    pub places: Vec<Range<usize>>,
}

pub struct Tokenizer<'model> {
    model: &'model LlamaModel,
    /// The model's own tokenizer, where its GGUF carries it.
    original: Option<tokenizers::Tokenizer>,
    /// Whether the model wants its texts in Unicode's composed form.
    nfc: bool,
    /// Whether its words are split by `std::regex`.
    recursive: bool,
    /// The special tokens around a text.
    opening: Sequence,
    closing: Sequence,
    /// A causal reranker's prompt.
    template: Option<String>,
    limit: usize,
    second_text_offset: i32,
    words: Option<WordCache>,
}

impl<'model> Tokenizer<'model> {
    pub fn new(model: &'model LlamaModel, settings: &Settings) -> Result<Self, Error> {
        let original = model.meta_val_str("tokenizer.huggingface.json").ok().map(|json| {
            let mut original: tokenizers::Tokenizer = json.parse()?;
            original.with_padding(None).with_truncation(None)?;
            original.set_encode_special_tokens(true);
            Ok(original)
        });
        let original = original.transpose().map_err(failed)?;

        // Which special tokens llama.cpp adds depends on the kind of vocabulary and on several keys, so ask it.
        let (framed, bare) = (model.vocab().tokenize(b"a", true, false), model.vocab().tokenize(b"a", false, false));
        let start = (0..framed.len()).find(|&at| framed[at..].starts_with(&bare)).unwrap_or(0);
        let mut opening = framed[..start].to_vec();
        let mut closing = framed[(start + bare.len()).min(framed.len())..].to_vec();
        // Some GGUFs do not ask for the token whose vector is the text's, such as the first ones of Qwen3-Embedding.
        match settings.pooling {
            Pooling::Last if closing.is_empty() => closing.push(pooled_token(model.vocab().eos())?),
            Pooling::Cls if opening.is_empty() && !is_causal(model) => opening.push(pooled_token(model.vocab().bos())?),
            _ => {}
        }
        let mut tokenizer = Self {
            model,
            original,
            nfc: model.meta_val_str("kindred.nfc").is_ok(),
            recursive: model.meta_val_str("tokenizer.ggml.pre").is_ok_and(|pre| pre == "granite-embed-multi-97m"),
            template: model.meta_val_str("tokenizer.chat_template.rerank").ok(),
            limit: (settings.token_limit as usize).min(model.n_ctx_train() as usize),
            second_text_offset: settings.second_text_offset as i32,
            opening,
            closing,
            words: None,
        };
        if settings.workload != Workload::Queries {
            tokenizer.words = WordCache::new(|text| tokenizer.encode_whole(text));
        }
        Ok(tokenizer)
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    /// How many special tokens stand around a text.
    pub fn frame_tokens(&self) -> usize {
        self.opening.len() + self.closing.len()
    }

    pub fn count(&self, word: &str) -> Result<TokenCount, Error> {
        let own = self.encode_whole(word)?;
        let stock = |special: bool| self.model.vocab().tokenize(word.as_bytes(), false, special);
        let is_safe = word.len() <= LONGEST_RUN;
        Ok(TokenCount {
            tokens: own.len() as u32,
            special: word.contains(['<', '[']) && (!is_safe || stock(true) != stock(false)),
            disputed: !is_safe || (self.original.is_some() || self.nfc) && stock(false) != own,
        })
    }

    /// The sequences of one text, and whether some of it was left out.
    pub fn text(&self, text: &str, overflow: Overflow) -> Result<(Vec<Sequence>, bool), Error> {
        let room = self.room(self.frame_tokens())?;
        let (body, truncated) = match overflow {
            Overflow::Truncate => self.start_of(text, room)?,
            Overflow::Windows => (self.encode(text)?, false),
        };
        if body.is_empty() {
            // A model with no special tokens needs something to look at.
            let filler = if self.opening.is_empty() && self.closing.is_empty() { self.encode(" ")? } else { body };
            return Ok((vec![[&self.opening[..], &filler, &self.closing].concat()], false));
        }
        let windows = body.chunks(body.len().div_ceil(body.len().div_ceil(room)));
        Ok((windows.map(|window| [&self.opening, window, &self.closing].concat()).collect(), truncated))
    }

    /// A reranker's sequence. The query keeps at most half of the room, and the document's end gives way.
    pub fn pair(&self, query: &str, document: &str) -> Result<Sequence, Error> {
        if let Some(template) = &self.template {
            return self.prompt(template, query, document);
        }
        let room = self.pair_room()?;
        let (query, _) = self.start_of(query, room / 2)?;
        let (document, _) = self.start_of(document, room - query.len())?;
        Ok(self.join(&query, &document))
    }

    /// An answer model's sequences: the question with each window of the text.
    pub fn windows(&self, question: &str, text: &str) -> Result<Vec<Window>, Error> {
        let room = self.pair_room()?;
        let question = Vec::from_iter(question.split_whitespace()).join(" ");
        let (question, _) = self.start_of(&question, MOST_QUESTION_TOKENS.min(room / 2))?;
        let (tokens, places) = self.locate(text)?;
        let window = |part: Range<usize>| {
            let sequence = self.join(&question, &tokens[part.clone()]);
            let text_start = sequence.len() - self.closing.len() - part.len();
            Window { sequence, text_start, places: places[part].to_vec() }
        };
        Ok(overlapping(tokens.len(), room - question.len()).map(window).collect())
    }

    /// A text's tokens, and the bytes of each. Answer models were trained on running text, so any white space between
    /// two words counts as one space.
    fn locate(&self, text: &str) -> Result<(Sequence, Vec<Range<usize>>), Error> {
        let original = self.original.as_ref().ok_or_else(|| Error::Tokenizer("it gives no offsets".into()))?;
        let mut tokens = Vec::new();
        let mut places = Vec::new();
        for word in text.split_whitespace() {
            let word_start = word.as_ptr().addr() - text.as_ptr().addr();
            let space = if tokens.is_empty() { "" } else { " " };
            let encoding = original.encode(format!("{space}{word}"), false).map_err(failed)?;
            let in_text = |offset: usize| word_start + offset.saturating_sub(space.len());
            tokens.extend(encoding.get_ids().iter().map(|&id| LlamaToken(id as i32)));
            places.extend(encoding.get_offsets().iter().map(|&(start, end)| in_text(start)..in_text(end)));
        }
        Ok((tokens, places))
    }

    /// What stands between the texts of a pair. BERT has [CLS] query [SEP] document [SEP], and RoBERTa doubles the
    /// separator in the middle.
    fn middle(&self) -> Sequence {
        let vocab = self.model.vocab();
        let doubles = vocab.should_add_sep() && vocab.should_add_eos();
        if doubles { [&self.closing[..], &[vocab.sep()]].concat() } else { self.closing.clone() }
    }

    fn pair_room(&self) -> Result<usize, Error> {
        self.room(self.frame_tokens() + self.middle().len())
    }

    fn join(&self, first: &[LlamaToken], second: &[LlamaToken]) -> Sequence {
        let second = second.iter().chain(&self.closing).map(|token| LlamaToken(token.0 + self.second_text_offset));
        [&self.opening, first, &self.middle(), &Vec::from_iter(second)].concat()
    }

    /// Only the template's own head and tail are searched for special tokens. What lies between is tokenised in one
    /// piece, so that tokens form across its seams as they did in training.
    fn prompt(&self, template: &str, query: &str, document: &str) -> Result<Sequence, Error> {
        let unfit = || Error::Tokenizer("its rerank template lacks {query} before {document}".into());
        let (before, rest) = template.split_once("{query}").ok_or_else(unfit)?;
        let (between, tail) = rest.split_once("{document}").ok_or_else(unfit)?;
        let (head, lead) = before.split_at(before.rfind("|>").map_or(0, |at| at + 2));
        let [head, tail] = [head, tail].map(|text| self.model.vocab().tokenize(text.as_bytes(), false, true));
        let room = self.room(head.len() + tail.len())?;
        let query = &query[..query.floor_char_boundary(room)];
        let (body, _) = self.start_of(&[lead, query, between, document].concat(), room)?;
        Ok([head, body, tail].concat())
    }

    fn room(&self, special_tokens: usize) -> Result<usize, Error> {
        let room = self.limit.checked_sub(special_tokens).filter(|&room| room > 0);
        room.ok_or_else(|| Error::Tokenizer(format!("a limit of {} tokens leaves no room for text", self.limit)))
    }

    /// The first `count` tokens and whether there are more, at a cost that does not grow with the rest of the text.
    fn start_of(&self, text: &str, count: usize) -> Result<(Sequence, bool), Error> {
        let mut bytes = (count + CUT_MARGIN) * BYTES_A_TOKEN;
        loop {
            let mut tokens = self.encode(&text[..text.floor_char_boundary(bytes)])?;
            if bytes >= text.len() || tokens.len() > count + CUT_MARGIN {
                let more = tokens.len() > count;
                tokens.truncate(count);
                return Ok((tokens, more));
            }
            bytes *= 2;
        }
    }

    fn encode(&self, text: &str) -> Result<Sequence, Error> {
        match &self.words {
            Some(words) => words.encode(text, |word| self.encode_whole(word)),
            None => self.encode_whole(text),
        }
    }

    fn encode_whole(&self, text: &str) -> Result<Sequence, Error> {
        let Some(original) = &self.original else {
            let text = if self.nfc { Cow::Owned(text.nfc().collect()) } else { Cow::Borrowed(text) };
            let pieces = if self.recursive { cut_long_runs(&text) } else { vec![&*text] };
            let tokenize = |piece: &str| self.model.vocab().tokenize(piece.as_bytes(), false, false);
            return Ok(pieces.into_iter().flat_map(tokenize).collect());
        };
        let encoding = original.encode_fast(text, false).map_err(failed)?;
        Ok(encoding.get_ids().iter().map(|&id| LlamaToken(id as i32)).collect())
    }
}

/// The fewest overlapping ranges of at most `room` that cover `0..count`. All have about the same length.
fn overlapping(count: usize, room: usize) -> impl Iterator<Item = Range<usize>> {
    let overlap = WINDOW_OVERLAP.min(room / 2).min(count / 2);
    let windows = (count - overlap).div_ceil(room - overlap);
    let step = (count - overlap).div_ceil(windows.max(1));
    (0..windows).map(move |at| at * step..count.min((at + 1) * step + overlap))
}

fn pooled_token(token: LlamaToken) -> Result<LlamaToken, Error> {
    if token.0 < 0 {
        return Err(Error::Tokenizer("its vocabulary lacks the special token that its pooling reads".into()));
    }
    Ok(token)
}

fn is_causal(model: &LlamaModel) -> bool {
    let architecture = model.meta_val_str("general.architecture").unwrap_or_default();
    !model.meta_val_str(&format!("{architecture}.attention.causal")).is_ok_and(|causal| causal == "false")
}

fn cut_long_runs(text: &str) -> Vec<&str> {
    let (mut pieces, mut piece_start, mut run_start, mut in_spaces) = (Vec::new(), 0, 0, false);
    for (at, character) in text.char_indices() {
        if character.is_whitespace() != in_spaces {
            (run_start, in_spaces) = (at, !in_spaces);
        } else if at - run_start >= LONGEST_RUN {
            pieces.push(&text[piece_start..at]);
            (piece_start, run_start) = (at, at);
        }
    }
    pieces.push(&text[piece_start..]);
    pieces
}

fn failed(error: tokenizers::Error) -> Error {
    Error::Tokenizer(error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_fit_overlap_and_cover_every_token() {
        for room in [1, 2, 7, 150, 370] {
            assert_eq!(overlapping(0, room).count(), 0);
            for count in 1..1200 {
                let windows = Vec::from_iter(overlapping(count, room));
                assert_eq!(windows.len() == 1, count <= room, "{count} in {room}");
                assert!(windows[0].start == 0 && windows[windows.len() - 1].end == count);
                assert!(windows.iter().all(|window| (1..=room).contains(&window.len())));
                assert!(windows.windows(2).all(|two| two[0].end - two[1].start == WINDOW_OVERLAP.min(room / 2)));
            }
        }
    }
}
