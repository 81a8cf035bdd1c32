//! What a repository's configuration files say about its model.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::head::Head;
use super::{Fault, ReadFile, unfit};

/// The length of the windows that models are trained on for SQuAD.
const ANSWER_TOKEN_LIMIT: u32 = 384;

pub struct Config {
    pub shape: Shape,
    pub encoder: Encoder,
    pub head: Head,
    /// The length that it was trained for.
    pub token_limit: Option<u32>,
    pub query_prefix: Option<String>,
    pub document_prefix: Option<String>,
}

/// What every architecture has.
#[derive(Deserialize)]
pub struct Shape {
    pub model_type: String,
    pub num_hidden_layers: u32,
    pub hidden_size: u32,
    pub intermediate_size: u32,
    pub num_attention_heads: u32,
    pub max_position_embeddings: u32,
    pub vocab_size: u32,
    pub bos_token_id: Option<u32>,
    pub eos_token_id: Option<u32>,
    pub cls_token_id: Option<u32>,
    pub sep_token_id: Option<u32>,
    pad_token_id: Option<u32>,
}

pub enum Encoder {
    /// Also RoBERTa and XLM-R.
    Bert(Bert),
    ModernBert(ModernBert),
}

#[derive(Deserialize)]
pub struct Bert {
    pub layer_norm_eps: f32,
    pub type_vocab_size: u32,
    hidden_act: String,
    position_embedding_type: Option<String>,
}

#[derive(Deserialize)]
#[serde(default)]
pub struct ModernBert {
    pub norm_eps: f32,
    pub hidden_activation: String,
    /// The width of the window in which most layers attend.
    pub local_attention: u32,
    pub global_attn_every_n_layers: u32,
    global_rope_theta: f32,
    local_rope_theta: Option<f32>,
    /// What transformers 5 writes in place of the two above.
    rope_parameters: Value,
    attention_bias: bool,
    mlp_bias: bool,
    norm_bias: bool,
}

/// The values of transformers.
impl Default for ModernBert {
    fn default() -> Self {
        Self {
            norm_eps: 1e-5,
            hidden_activation: "gelu".to_owned(),
            local_attention: 128,
            global_attn_every_n_layers: 3,
            global_rope_theta: 160_000.0,
            local_rope_theta: Some(10_000.0),
            rope_parameters: Value::Null,
            attention_bias: false,
            mlp_bias: false,
            norm_bias: false,
        }
    }
}

impl ModernBert {
    /// The bases of the rotary positions, in the global and in the local layers.
    pub fn rope_bases(&self) -> (f32, f32) {
        let base = |layers: &str| self.rope_parameters[layers]["rope_theta"].as_f64().map(|base| base as f32);
        let global = base("full_attention").unwrap_or(self.global_rope_theta);
        (global, base("sliding_attention").or(self.local_rope_theta).unwrap_or(global))
    }
}

impl Config {
    pub fn read(name: &str, read: ReadFile) -> Result<Self, Fault> {
        let config: Value = json(read, "config.json")?.ok_or_else(|| unfit("it has no config.json"))?;
        let misread = |error: serde_json::Error| unfit(format!("config.json: {error}"));
        let encoder = match config["model_type"].as_str().unwrap_or("unknown") {
            "bert" | "roberta" | "xlm-roberta" => Encoder::Bert(Bert::deserialize(&config).map_err(misread)?),
            "modernbert" => Encoder::ModernBert(ModernBert::deserialize(&config).map_err(misread)?),
            other => return Err(other_architecture(name, other)),
        };
        let shape = Shape::deserialize(&config).map_err(misread)?;
        match &encoder {
            Encoder::Bert(bert)
                if !bert.hidden_act.starts_with("gelu")
                    || bert.position_embedding_type.as_ref().is_some_and(|it| it != "absolute") =>
            {
                return Err(unfit("it is a variant of BERT with another activation or other positions"));
            }
            Encoder::ModernBert(modern)
                if !["gelu", "silu", "swish"].contains(&modern.hidden_activation.as_str())
                    || modern.attention_bias
                    || modern.mlp_bias
                    || modern.norm_bias =>
            {
                return Err(unfit("it is a variant of ModernBERT with another activation or with biases"));
            }
            _ => {}
        }

        let head = Head::read(&config, &encoder, read)?;
        let training: Value = json(read, "sentence_bert_config.json")?.unwrap_or_default();
        let usage: Value = json(read, "config_sentence_transformers.json")?.unwrap_or_default();
        let prompt = |names: &[&str]| names.iter().find_map(|name| usage["prompts"][name].as_str().map(str::to_owned));
        let token_limit = match head {
            Head::Answers => Some(ANSWER_TOKEN_LIMIT),
            _ => training["max_seq_length"].as_u64().and_then(|length| length.try_into().ok()),
        };
        Ok(Self {
            shape,
            encoder,
            head,
            token_limit,
            query_prefix: prompt(&["query"]).filter(|prefix| !prefix.is_empty()),
            document_prefix: prompt(&["document", "passage", "corpus"]).filter(|prefix| !prefix.is_empty()),
        })
    }

    /// RoBERTa and XLM-R number their positions from after the padding token's id.
    pub fn first_position(&self) -> u32 {
        let shifted = self.shape.model_type.ends_with("roberta");
        if shifted { self.shape.pad_token_id.unwrap_or(1).saturating_add(1) } else { 0 }
    }

    pub fn positions(&self) -> u32 {
        self.shape.max_position_embeddings.saturating_sub(self.first_position())
    }
}

/// Names a GGUF to use, where one of the architecture is known.
fn other_architecture(name: &str, architecture: &str) -> Fault {
    let gguf = match architecture {
        "qwen3" if name.to_lowercase().contains("rerank") => Some("ggml-org/Qwen3-Reranker-0.6B-Q8_0-GGUF"),
        "qwen3" => Some("Qwen/Qwen3-Embedding-0.6B-GGUF"),
        "gemma3_text" => Some("ggml-org/embeddinggemma-300M-GGUF"),
        "nomic_bert" => Some("nomic-ai/nomic-embed-text-v1.5-GGUF"),
        _ => None,
    };
    let advice = gguf.map(|gguf| format!(". It runs this architecture from a GGUF, such as {gguf}"));
    unfit(format!(
        "its architecture is {architecture}, and Kindred imports only BERT, RoBERTa, XLM-R and ModernBERT{}",
        advice.unwrap_or_default()
    ))
}

pub fn json<T: DeserializeOwned>(read: ReadFile, file: &str) -> Result<Option<T>, Fault> {
    let parse = |bytes: Vec<u8>| serde_json::from_slice(&bytes).map_err(|error| unfit(format!("{file}: {error}")));
    read(file)?.map(parse).transpose()
}
