//! What a repository puts on top of its encoder, and so what the model is for.

use kindred_types::Pooling;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::config::{Encoder, json};
use super::{Fault, ReadFile, WEIGHTS, unfit};

const SCORING_MODULES: [&str; 3] = ["Dense", "LayerNorm", "Dense"];

pub enum Head {
    /// An embedder.
    Pooling(Pooling),
    /// A cross-encoder with transformers' own head. BERT's reads the first token, and ModernBERT's may pool otherwise.
    Classifier(Pooling),
    /// A ModernBERT cross-encoder whose head is modules of Sentence Transformers. It holds the weights files of a dense
    /// layer, a norm, and a dense layer to the score.
    Modules(Pooling, [Vec<u8>; 3]),
    /// A start and an end logit for each token.
    Answers,
}

#[derive(Deserialize)]
struct Module {
    path: String,
    #[serde(rename = "type")]
    class: String,
}

#[derive(Deserialize)]
struct Dense {
    bias: bool,
    activation_function: String,
    #[serde(default)]
    use_residual: bool,
}

impl Head {
    /// `config` is `config.json`.
    pub fn read(config: &Value, encoder: &Encoder, read: ReadFile) -> Result<Self, Fault> {
        let classes = config["architectures"].as_array().map_or(&[][..], Vec::as_slice);
        let is_for = |task: &str| classes.iter().filter_map(Value::as_str).any(|class| class.ends_with(task));
        let is_modern = matches!(encoder, Encoder::ModernBert(_));
        match (is_for("ForQuestionAnswering"), is_for("ForSequenceClassification"), is_modern) {
            (true, _, false) => Ok(Self::Answers),
            (true, _, true) => {
                Err(unfit("Kindred imports answer models of BERT, RoBERTa and XLM-R, not of ModernBERT"))
            }
            (_, true, false) => Ok(Self::Classifier(Pooling::Cls)),
            (_, true, true) => modern_classifier(config),
            _ => from_modules(read, is_modern),
        }
    }

    /// The pooling that its GGUF names.
    pub fn pooling(&self) -> Pooling {
        match self {
            Self::Pooling(pooling) => *pooling,
            Self::Classifier(_) | Self::Modules(..) => Pooling::Rank,
            Self::Answers => Pooling::None,
        }
    }

    pub fn reads_pairs(&self) -> bool {
        !matches!(self, Self::Pooling(_))
    }
}

fn modern_classifier(config: &Value) -> Result<Head, Fault> {
    if config["classifier_bias"] == true || config["classifier_activation"].as_str().is_some_and(|it| it != "gelu") {
        return Err(unfit("it is a variant of ModernBERT with another activation or with biases in its head"));
    }
    Ok(Head::Classifier(if config["classifier_pooling"] == "mean" { Pooling::Mean } else { Pooling::Cls }))
}

/// A plain transformers model has no modules, and Sentence Transformers gives it mean pooling.
fn from_modules(read: ReadFile, is_modern: bool) -> Result<Head, Fault> {
    let modules = json::<Vec<Module>>(read, "modules.json")?.unwrap_or_default();
    let mut pooling = Pooling::Mean;
    let mut layers = Vec::new();
    for module in &modules {
        match module.name() {
            "Transformer" | "Normalize" => {}
            "Pooling" => pooling = module.pooling(read)?,
            _ => layers.push(module),
        }
    }
    match layers[..] {
        [] => Ok(Head::Pooling(pooling)),
        [hidden, norm, score] if is_modern && [hidden, norm, score].map(Module::name) == SCORING_MODULES => {
            let first: Dense = hidden.config(read)?;
            let last: Dense = score.config(read)?;
            if first.bias || !first.applies("GELU") || !last.applies("Identity") || pooling == Pooling::Last {
                return Err(unfit("its scoring head has another pooling, activation or bias than llama.cpp's"));
            }
            Ok(Head::Modules(pooling, [hidden.weights(read)?, norm.weights(read)?, score.weights(read)?]))
        }
        [other, ..] => Err(unfit(format!("it has a {} module, which llama.cpp's BERT lacks", other.name()))),
    }
}

impl Dense {
    /// Whether this function of PyTorch's is all that follows its product.
    fn applies(&self, activation: &str) -> bool {
        !self.use_residual && self.activation_function.rsplit('.').next() == Some(activation)
    }
}

impl Module {
    fn name(&self) -> &str {
        self.class.rsplit('.').next().unwrap_or_default()
    }

    fn config<T: serde::de::DeserializeOwned>(&self, read: ReadFile) -> Result<T, Fault> {
        let file = format!("{}/config.json", self.path);
        json(read, &file)?.ok_or_else(|| unfit(format!("it has no {file}")))
    }

    fn weights(&self, read: ReadFile) -> Result<Vec<u8>, Fault> {
        let file = format!("{}/{WEIGHTS}", self.path);
        read(&file)?.ok_or_else(|| unfit(format!("it has no {file}")))
    }

    fn pooling(&self, read: ReadFile) -> Result<Pooling, Fault> {
        let modes: Map<String, Value> = self.config(read)?;
        let flagged =
            modes.iter().filter(|(_, on)| **on == true).filter_map(|(key, _)| key.strip_prefix("pooling_mode_"));
        let modes: Vec<&str> = flagged.chain(modes.get("pooling_mode").and_then(Value::as_str)).collect();
        match modes[..] {
            ["mean_tokens" | "mean"] => Ok(Pooling::Mean),
            ["cls_token" | "cls"] => Ok(Pooling::Cls),
            ["lasttoken"] => Ok(Pooling::Last),
            _ => Err(unfit(format!("it pools by {}, which llama.cpp cannot", modes.join(" and ")))),
        }
    }
}
