//! The merges of a BPE tokenizer, and which of llama.cpp's ways to split a text into words it has.

use serde_json::Value;

use super::config::Shape;
use super::{Fault, unfit};
use crate::gguf::{Writer, key};

/// What only the pattern of o200k holds: the letters that can start a word.
const O200K_MARK: &str = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+";

pub struct BytePairs {
    merges: Vec<String>,
    words: Words,
    nfc: bool,
}

enum Words {
    Gpt2,
    O200k,
    /// llama.cpp would split otherwise, so the file itself goes along. That takes longer to load.
    Other,
}

impl BytePairs {
    /// `file` is `tokenizer.json`.
    pub fn read(file: &Value) -> Result<Self, Fault> {
        let merge = |merge: &Value| match merge {
            Value::String(pair) => Some(pair.clone()),
            pair => Some(format!("{} {}", pair[0].as_str()?, pair[1].as_str()?)),
        };
        let merges = file["model"]["merges"].as_array().and_then(|merges| merges.iter().map(merge).collect());
        let merges = merges.ok_or_else(|| unfit("the merges in its tokenizer.json are no pairs"))?;

        let normalizers = steps(&file["normalizer"], "normalizers");
        let is_plain = normalizers.iter().all(|step| step["type"] == "NFC");
        let is_bytes = |step: &Value, splits: bool| {
            step["type"] == "ByteLevel"
                && step["add_prefix_space"] != true
                && step["use_regex"].as_bool().unwrap_or(true) == splits
        };
        let is_o200k = |step: &Value| step["pattern"]["Regex"].as_str().is_some_and(|it| it.contains(O200K_MARK));
        let words = match (steps(&file["pre_tokenizer"], "pretokenizers"), file["model"]["ignore_merges"] == true) {
            ([bytes], false) if is_plain && is_bytes(bytes, true) => Words::Gpt2,
            ([split, bytes], true) if is_plain && is_o200k(split) && is_bytes(bytes, false) => Words::O200k,
            _ => Words::Other,
        };
        Ok(Self { merges, words, nfc: is_plain && !normalizers.is_empty() })
    }

    pub fn differs_in_llama_cpp(&self) -> bool {
        matches!(self.words, Words::Other)
    }

    /// `original` is `tokenizer.json`, where that goes along.
    pub fn write(&self, gguf: &mut Writer, shape: &Shape, original: Option<&str>) -> Result<(), Fault> {
        gguf.string("tokenizer.ggml.model", "gpt2");
        let splitting = match self.words {
            Words::O200k => "granite-embed-multi-97m",
            _ if shape.model_type == "modernbert" => "modern-bert",
            _ => "roberta-bpe",
        };
        gguf.string("tokenizer.ggml.pre", splitting);
        gguf.strings("tokenizer.ggml.merges", &self.merges);
        if let Some(json) = original {
            gguf.string(key::ORIGINAL_TOKENIZER, json);
        }
        if self.nfc {
            gguf.flag(key::NFC, true);
        }
        let opening = shape.bos_token_id.or(shape.cls_token_id);
        let closing = shape.eos_token_id.or(shape.sep_token_id);
        for (role, id) in [("bos", opening), ("eos", closing), ("seperator", closing)] {
            let id = id.filter(|&id| id < shape.vocab_size);
            let id = id.ok_or_else(|| unfit(format!("its config.json names no {role} token")))?;
            gguf.number(&format!("tokenizer.ggml.{role}_token_id"), id);
        }
        gguf.flag("tokenizer.ggml.add_bos_token", true);
        gguf.flag("tokenizer.ggml.add_eos_token", true);
        Ok(())
    }
}

/// The steps of a stage that is absent, one step or a sequence.
fn steps<'a>(stage: &'a Value, list: &str) -> &'a [Value] {
    match stage[list].as_array() {
        Some(steps) => steps,
        None if stage.is_null() => &[],
        None => std::slice::from_ref(stage),
    }
}
