//! Turns `tokenizer.json`, WordPiece, Unigram or BPE, into GGUF's tokenizer keys.

use base64::Engine;
use serde_json::{Map, Value};

use super::byte_pairs::BytePairs;
use super::config::Shape;
use super::{Fault, ReadFile, unfit};
use crate::gguf::{Writer, key};

const NORMAL: i32 = 1;
const UNKNOWN: i32 = 2;
const CONTROL: i32 = 3;
const USER_DEFINED: i32 = 4;
const UNUSED: i32 = 5;

pub struct Vocabulary {
    tokens: Vec<Token>,
    scheme: Scheme,
    /// `tokenizer.json`, where it goes along.
    original: Option<String>,
}

#[derive(Clone)]
struct Token {
    text: String,
    score: f32,
    kind: i32,
}

impl Token {
    fn spare(id: usize) -> Self {
        Self { text: format!("[PAD{id}]"), score: -1e4, kind: UNUSED }
    }
}

enum Scheme {
    WordPiece,
    Unigram { character_map: Vec<u8> },
    BytePairs(BytePairs),
}

impl Vocabulary {
    /// Only the original tokenizer gives the tokens' offsets in a text.
    pub fn read(read: ReadFile, needs_offsets: bool) -> Result<Self, Fault> {
        let bytes = read("tokenizer.json")?.ok_or_else(|| unfit("it has no tokenizer.json"))?;
        let file: Value = serde_json::from_slice(&bytes).map_err(|error| unfit(format!("tokenizer.json: {error}")))?;
        let model = &file["model"];
        let token = |text: &str, score: f64| Token { text: text.to_owned(), score: score as f32, kind: NORMAL };
        let (mut tokens, scheme): (Vec<Token>, Scheme) = match &model["vocab"] {
            Value::Object(ids) if model["merges"].is_null() => {
                let mut pieces: Vec<(&String, &Value)> = ids.iter().collect();
                pieces.sort_by_key(|(_, id)| id.as_u64());
                if pieces.iter().zip(0u64..).any(|((_, id), place)| **id != place) {
                    return Err(unfit("the ids in its tokenizer.json have gaps"));
                }
                let spell = |piece: &str| piece.strip_prefix("##").map_or_else(|| format!("▁{piece}"), str::to_owned);
                (pieces.iter().map(|(piece, _)| token(&spell(piece), 0.0)).collect(), Scheme::WordPiece)
            }
            Value::Object(ids) => {
                (byte_pair_tokens(ids, &file["added_tokens"])?, Scheme::BytePairs(BytePairs::read(&file)?))
            }
            Value::Array(pieces) => {
                let piece = |pair: &Value| token(pair[0].as_str().unwrap_or_default(), pair[1].as_f64().unwrap_or(0.0));
                (
                    pieces.iter().map(piece).collect(),
                    Scheme::Unigram { character_map: character_map(&file["normalizer"])? },
                )
            }
            _ => return Err(unfit("its tokenizer is not WordPiece, Unigram or BPE")),
        };

        for added in file["added_tokens"].as_array().into_iter().flatten().filter(|added| added["special"] == true) {
            let place = added["id"].as_u64().and_then(|id| tokens.get_mut(id as usize));
            if let (Some(token), Some(text)) = (place, added["content"].as_str()) {
                token.text = text.to_owned();
                token.kind = if text == "<unk>" { UNKNOWN } else { CONTROL };
            }
        }
        let differs_in_llama_cpp = match &scheme {
            // On some scripts.
            Scheme::WordPiece => true,
            Scheme::Unigram { .. } => false,
            Scheme::BytePairs(pairs) => pairs.differs_in_llama_cpp(),
        };
        let original = (needs_offsets || differs_in_llama_cpp).then(|| String::from_utf8_lossy(&bytes).into_owned());
        Ok(Self { tokens, scheme, original })
    }

    pub fn write(mut self, gguf: &mut Writer, shape: &Shape, doubled: bool) -> Result<(), Fault> {
        // The model's table of tokens may have spare rows.
        let rows = shape.vocab_size as usize;
        if self.tokens.len() > rows {
            return Err(unfit("its tokenizer has more tokens than its weights"));
        }
        let spare = self.tokens.len()..if doubled { 2 * rows } else { rows };
        self.tokens.extend(spare.map(Token::spare));

        let specials: &[&str] = match &self.scheme {
            Scheme::WordPiece => {
                gguf.string("tokenizer.ggml.model", "bert");
                &["[CLS]", "[SEP]", "[SEP]", "[UNK]", "[PAD]"]
            }
            Scheme::Unigram { character_map } => {
                gguf.string("tokenizer.ggml.model", "t5");
                gguf.floats(
                    "tokenizer.ggml.scores",
                    &self.tokens.iter().map(|token| token.score).collect::<Vec<f32>>(),
                );
                if !character_map.is_empty() {
                    gguf.bytes("tokenizer.ggml.precompiled_charsmap", character_map);
                }
                for flag in
                    ["add_space_prefix", "remove_extra_whitespaces", "add_bos_token", "add_eos_token", "add_sep_token"]
                {
                    gguf.flag(&format!("tokenizer.ggml.{flag}"), true);
                }
                &["<s>", "</s>", "</s>", "<unk>", "<pad>"]
            }
            Scheme::BytePairs(pairs) => {
                pairs.write(gguf, shape, self.original.take().as_deref())?;
                &[]
            }
        };
        if let Some(json) = &self.original {
            gguf.string(key::ORIGINAL_TOKENIZER, json);
        }
        // "seperator" is GGUF's spelling.
        for (role, text) in ["bos", "eos", "seperator", "unknown", "padding"].into_iter().zip(specials) {
            let id = self.tokens.iter().position(|token| token.text == *text);
            let id = id.ok_or_else(|| unfit(format!("its tokenizer has no {text} token")))?;
            gguf.number(&format!("tokenizer.ggml.{role}_token_id"), id as u32);
        }
        gguf.strings("tokenizer.ggml.tokens", &self.tokens.iter().map(|token| &token.text).collect::<Vec<&String>>());
        gguf.integers("tokenizer.ggml.token_type", &self.tokens.iter().map(|token| token.kind).collect::<Vec<i32>>());
        Ok(())
    }
}

/// Added tokens may follow the others or take their places. They are matched in a text before it is split into words,
/// as ModernBERT's runs of spaces are.
fn byte_pair_tokens(ids: &Map<String, Value>, added: &Value) -> Result<Vec<Token>, Fault> {
    let added = added.as_array().map_or(&[][..], Vec::as_slice);
    let own = ids.iter().map(|(text, id)| (id, text.as_str(), NORMAL));
    let added = added.iter().map(|token| (&token["id"], token["content"].as_str().unwrap_or_default(), USER_DEFINED));
    let (most, mut tokens) = (own.len() + added.len(), Vec::new());
    for (id, text, kind) in own.chain(added) {
        let id = id.as_u64().map(|id| id as usize).filter(|&id| id < 2 * most);
        let id = id.ok_or_else(|| unfit("the ids in its tokenizer.json have gaps"))?;
        tokens.extend((tokens.len()..=id).map(Token::spare));
        tokens[id] = Token { text: text.to_owned(), score: 0.0, kind };
    }
    Ok(tokens)
}

/// SentencePiece's table of replacements. The other steps that XLM-R's tokenizers list only tidy spaces, which
/// llama.cpp does itself.
fn character_map(normalizer: &Value) -> Result<Vec<u8>, Fault> {
    match normalizer["type"].as_str() {
        None | Some("Replace" | "Strip") => Ok(Vec::new()),
        Some("Precompiled") => base64::engine::general_purpose::STANDARD
            .decode(normalizer["precompiled_charsmap"].as_str().unwrap_or_default())
            .map_err(|error| unfit(format!("tokenizer.json: {error}"))),
        Some("Sequence") => {
            let steps = normalizer["normalizers"].as_array().into_iter().flatten();
            Ok(steps.map(character_map).collect::<Result<Vec<Vec<u8>>, Fault>>()?.concat())
        }
        Some(other) => Err(unfit(format!("its tokenizer has a {other} step, which llama.cpp lacks"))),
    }
}
