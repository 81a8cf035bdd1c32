//! What a repository's configuration files say about its model.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Fault, ReadFile, unfit};
use crate::Pooling;

pub struct Config {
    pub bert: Bert,
    pub pooling: Pooling,
    /// The length that it was trained for.
    pub token_limit: Option<u32>,
    pub query_prefix: Option<String>,
    pub document_prefix: Option<String>,
}

#[derive(Deserialize)]
pub struct Bert {
    pub model_type: String,
    pub num_hidden_layers: u32,
    pub hidden_size: u32,
    pub intermediate_size: u32,
    pub num_attention_heads: u32,
    pub max_position_embeddings: u32,
    pub layer_norm_eps: f32,
    pub type_vocab_size: u32,
    pub vocab_size: u32,
    hidden_act: String,
    position_embedding_type: Option<String>,
    pad_token_id: Option<u32>,
    #[serde(default)]
    architectures: Vec<String>,
}

#[derive(Deserialize)]
struct Module {
    path: String,
    #[serde(rename = "type")]
    class: String,
}

impl Config {
    pub fn read(read: ReadFile) -> Result<Self, Fault> {
        let config: Value = json(read, "config.json")?.ok_or_else(|| unfit("it has no config.json"))?;
        let family = config["model_type"].as_str().unwrap_or("unknown");
        if !["bert", "xlm-roberta"].contains(&family) {
            return Err(unfit(format!("its architecture is {family}, and Kindred imports only BERT and XLM-R")));
        }
        let bert: Bert = serde_json::from_value(config).map_err(|error| unfit(format!("config.json: {error}")))?;
        if !bert.hidden_act.starts_with("gelu")
            || bert.position_embedding_type.as_ref().is_some_and(|it| it != "absolute")
        {
            return Err(unfit("it is a variant of BERT with another activation or other positions"));
        }

        let scores = bert.architectures.iter().any(|class| class.ends_with("ForSequenceClassification"));
        let pooling = if scores { Pooling::Rank } else { pooling(read)? };
        let training: Value = json(read, "sentence_bert_config.json")?.unwrap_or_default();
        let usage: Value = json(read, "config_sentence_transformers.json")?.unwrap_or_default();
        let prompt = |names: &[&str]| names.iter().find_map(|name| usage["prompts"][name].as_str().map(str::to_owned));
        Ok(Self {
            bert,
            pooling,
            token_limit: training["max_seq_length"].as_u64().and_then(|length| length.try_into().ok()),
            query_prefix: prompt(&["query"]).filter(|prefix| !prefix.is_empty()),
            document_prefix: prompt(&["document", "passage", "corpus"]).filter(|prefix| !prefix.is_empty()),
        })
    }

    /// XLM-R numbers its positions from after the padding token's id.
    pub fn first_position(&self) -> u32 {
        if self.bert.model_type == "bert" { 0 } else { self.bert.pad_token_id.unwrap_or(1).saturating_add(1) }
    }

    pub fn positions(&self) -> u32 {
        self.bert.max_position_embeddings.saturating_sub(self.first_position())
    }
}

/// A plain transformers model has no modules, and sentence-transformers gives it mean pooling.
fn pooling(read: ReadFile) -> Result<Pooling, Fault> {
    let mut pooling = Pooling::Mean;
    for module in json::<Vec<Module>>(read, "modules.json")?.unwrap_or_default() {
        match module.class.rsplit('.').next().unwrap_or_default() {
            "Transformer" | "Normalize" => {}
            "Pooling" => {
                let file = format!("{}/config.json", module.path);
                let modes: HashMap<String, Value> =
                    json(read, &file)?.ok_or_else(|| unfit(format!("it has no {file}")))?;
                let flagged = modes
                    .iter()
                    .filter(|(_, on)| **on == true)
                    .filter_map(|(key, _)| key.strip_prefix("pooling_mode_"));
                let modes: Vec<&str> = flagged.chain(modes.get("pooling_mode").and_then(Value::as_str)).collect();
                pooling = match modes[..] {
                    ["mean_tokens" | "mean"] => Pooling::Mean,
                    ["cls_token" | "cls"] => Pooling::Cls,
                    ["lasttoken"] => Pooling::Last,
                    _ => return Err(unfit(format!("it pools by {}, which llama.cpp cannot", modes.join(" and ")))),
                };
            }
            other => return Err(unfit(format!("it has a {other} module, which llama.cpp's BERT lacks"))),
        }
    }
    Ok(pooling)
}

fn json<T: DeserializeOwned>(read: ReadFile, file: &str) -> Result<Option<T>, Fault> {
    let parse = |bytes: Vec<u8>| serde_json::from_slice(&bytes).map_err(|error| unfit(format!("{file}: {error}")));
    read(file)?.map(parse).transpose()
}
