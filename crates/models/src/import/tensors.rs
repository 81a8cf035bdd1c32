//! Gives an encoder's weights their GGUF names and precision.

use half::{bf16, f16};
use safetensors::{Dtype, SafeTensors};

use super::config::{Bert, Config, Encoder, Shape};
use super::head::Head;
use super::{Fault, WEIGHTS, unfit};
use crate::gguf::{Precision, Writer, key};

/// The parts of a layer, by their names in GGUF and in transformers.
const LAYER: [(&str, &str, Precision); 8] = [
    ("attn_q", "attention.self.query", Precision::Q8),
    ("attn_k", "attention.self.key", Precision::Q8),
    ("attn_v", "attention.self.value", Precision::Q8),
    ("attn_output", "attention.output.dense", Precision::Q8),
    ("attn_output_norm", "attention.output.LayerNorm", Precision::F32),
    ("ffn_up", "intermediate.dense", Precision::Q8),
    ("ffn_down", "output.dense", Precision::Q8),
    ("layer_output_norm", "output.LayerNorm", Precision::F32),
];

/// The names of ModernBERT's tensors. Its first layer has no `attn_norm`.
const MODERN_LAYER: [(&str, &str, Precision); 6] = [
    ("attn_norm", "attn_norm", Precision::F32),
    ("attn_qkv", "attn.Wqkv", Precision::Q8),
    ("attn_output", "attn.Wo", Precision::Q8),
    ("ffn_norm", "mlp_norm", Precision::F32),
    ("ffn_up", "mlp.Wi", Precision::Q8),
    ("ffn_down", "mlp.Wo", Precision::Q8),
];

const SEVERAL_LABELS: &str = "it is a classifier with several labels, not a reranker";

pub struct Tensors<'file>(SafeTensors<'file>);

struct Tensor {
    shape: Vec<usize>,
    values: Vec<f32>,
}

struct Layer {
    weight: Tensor,
    /// Empty where it has none.
    bias: Vec<f32>,
}

impl<'file> Tensors<'file> {
    pub fn read(file: &'file [u8]) -> Result<Self, Fault> {
        SafeTensors::deserialize(file).map(Self).map_err(|error| unfit(format!("{WEIGHTS} is damaged ({error})")))
    }

    pub fn write_bert(&self, gguf: &mut Writer, config: &Config, bert: &Bert, doubled: bool) -> Result<(), Fault> {
        let width = config.shape.hidden_size as usize;
        let table = |name: &str, rows: u32| {
            let table = self.get(&format!("embeddings.{name}_embeddings.weight"))?;
            let fits = width > 0 && table.shape == [rows as usize, width];
            fits.then_some(table.values).ok_or_else(|| unfit(format!("its {name} embeddings do not fit config.json")))
        };
        let mut words = table("word", config.shape.vocab_size)?;
        let types = table("token_type", bert.type_vocab_size)?;
        let positions = table("position", config.shape.max_position_embeddings)?;
        let positions = positions.get(config.first_position() as usize * width..).unwrap_or_default();
        if doubled {
            let shift = |(at, value): (usize, &f32)| value + types[width + at % width] - types[at % width];
            words.extend(words.iter().enumerate().map(shift).collect::<Vec<f32>>());
        }
        for (name, precision, values) in [
            ("token_embd.weight", Precision::Q8, &words[..]),
            ("token_types.weight", Precision::F32, &types),
            ("position_embd.weight", Precision::F32, positions),
        ] {
            gguf.tensor(name, &[values.len() / width, width], precision, values);
        }

        self.copy(gguf, "token_embd_norm", "embeddings.LayerNorm", Precision::F32)?;
        for layer in 0..config.shape.num_hidden_layers {
            for (to, from, precision) in LAYER {
                self.copy(gguf, &format!("blk.{layer}.{to}"), &format!("encoder.layer.{layer}.{from}"), precision)?;
            }
        }
        Ok(())
    }

    pub fn write_modern_bert(&self, gguf: &mut Writer, shape: &Shape) -> Result<(), Fault> {
        let mut copy = |to: &str, from: &str, precision: Precision| {
            let tensor = self.get(&format!("{from}.weight"))?;
            gguf.tensor(&format!("{to}.weight"), &tensor.shape, precision, &tensor.values);
            Ok::<_, Fault>(tensor.shape)
        };
        let words = copy("token_embd", "embeddings.tok_embeddings", Precision::Q8)?;
        if words != [shape.vocab_size as usize, shape.hidden_size as usize] {
            return Err(unfit("its word embeddings do not fit config.json"));
        }
        copy("token_embd_norm", "embeddings.norm", Precision::F32)?;
        for layer in 0..shape.num_hidden_layers {
            for (to, from, precision) in MODERN_LAYER.into_iter().skip(usize::from(layer == 0)) {
                copy(&format!("blk.{layer}.{to}"), &format!("layers.{layer}.{from}"), precision)?;
            }
        }
        copy("output_norm", "final_norm", Precision::F32).map(drop)
    }

    pub fn write_head(&self, gguf: &mut Writer, config: &Config) -> Result<(), Fault> {
        let width = config.shape.hidden_size as usize;
        match (&config.head, &config.encoder) {
            (Head::Pooling(_), _) => Ok(()),
            (Head::Answers, _) => self.write_answer_head(gguf, width),
            (Head::Classifier(_), Encoder::Bert(_)) => self.write_bert_classifier(gguf, &config.shape),
            (Head::Classifier(_), Encoder::ModernBert(_)) => {
                let layers = [self.layer("head.dense")?, self.layer("head.norm")?, self.layer("classifier")?];
                write_modern_classifier(gguf, layers, width)
            }
            (Head::Modules(_, [hidden, norm, score]), _) => {
                let layer = |file: &[u8], name: &str| Tensors::read(file)?.layer(name);
                let layers = [layer(hidden, "linear")?, layer(norm, "norm")?, layer(score, "linear")?];
                write_modern_classifier(gguf, layers, width)
            }
        }
    }

    fn write_bert_classifier(&self, gguf: &mut Writer, shape: &Shape) -> Result<(), Fault> {
        let [hidden, output] = match shape.model_type.as_str() {
            "bert" => ["pooler.dense", "classifier"],
            _ => ["classifier.dense", "classifier.out_proj"],
        };
        if self.get(&format!("{output}.bias"))?.values.len() != 1 {
            return Err(unfit(SEVERAL_LABELS));
        }
        self.copy(gguf, "cls", hidden, Precision::F32)?;
        self.copy(gguf, "cls.output", output, Precision::F32)
    }

    fn write_answer_head(&self, gguf: &mut Writer, width: usize) -> Result<(), Fault> {
        let Layer { weight, bias } = self.layer("qa_outputs")?;
        if weight.shape != [2, width] || bias.len() != 2 {
            return Err(unfit("its qa_outputs do not give a start and an end"));
        }
        for ((key, weights), bias) in key::ANSWER_HEAD.into_iter().zip(weight.values.chunks(width)).zip(&bias) {
            gguf.string(key, &Vec::from_iter(weights.iter().chain([bias]).map(f32::to_string)).join(" "));
        }
        Ok(())
    }

    fn layer(&self, name: &str) -> Result<Layer, Fault> {
        let bias = self.get(&format!("{name}.bias")).map(|bias| bias.values).unwrap_or_default();
        Ok(Layer { weight: self.get(&format!("{name}.weight"))?, bias })
    }

    /// Writes a module's weight and bias. Early checkpoints call those of a norm gamma and beta.
    fn copy(&self, gguf: &mut Writer, to: &str, from: &str, precision: Precision) -> Result<(), Fault> {
        for (part, old_name, precision) in [("weight", "gamma", precision), ("bias", "beta", Precision::F32)] {
            let tensor = self.get(&format!("{from}.{old_name}")).or_else(|_| self.get(&format!("{from}.{part}")))?;
            gguf.tensor(&format!("{to}.{part}"), &tensor.shape, precision, &tensor.values);
        }
        Ok(())
    }

    fn get(&self, name: &str) -> Result<Tensor, Fault> {
        let view = ["", "bert.", "roberta.", "model."]
            .iter()
            .find_map(|prefix| self.0.tensor(&format!("{prefix}{name}")).ok());
        let view = view.ok_or_else(|| unfit(format!("its weights lack {name}")))?;
        let values = match view.dtype() {
            Dtype::F32 => view.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(),
            Dtype::F16 => view.data().as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes).to_f32()).collect(),
            Dtype::BF16 => view.data().as_chunks().0.iter().map(|&bytes| bf16::from_le_bytes(bytes).to_f32()).collect(),
            other => return Err(unfit(format!("its weights are of type {other:?}"))),
        };
        Ok(Tensor { shape: view.shape().to_vec(), values })
    }
}

fn write_modern_classifier(gguf: &mut Writer, [hidden, norm, score]: [Layer; 3], width: usize) -> Result<(), Fault> {
    if score.weight.shape.first() != Some(&1) {
        return Err(unfit(SEVERAL_LABELS));
    }
    if hidden.weight.shape != [width, width] || norm.weight.shape != [width] || score.weight.shape != [1, width] {
        return Err(unfit("its scoring head does not fit config.json"));
    }
    // llama.cpp's norm has no bias here. The last layer is linear, so that bias adds a constant to the score.
    let from_norm: f32 = norm.bias.iter().zip(&score.weight.values).map(|(bias, weight)| bias * weight).sum();
    let bias = score.bias.first().unwrap_or(&0.0) + from_norm;
    for (name, Layer { weight, .. }) in [("cls", hidden), ("cls.norm", norm), ("cls.output", score)] {
        gguf.tensor(&format!("{name}.weight"), &weight.shape, Precision::F32, &weight.values);
    }
    gguf.tensor("cls.output.bias", &[1], Precision::F32, &[bias]);
    Ok(())
}
