//! Gives an encoder's weights their GGUF names and precision.

use half::{bf16, f16};
use kindred_types::Pooling;
use safetensors::{Dtype, SafeTensors};

use super::config::{Bert, Config, Shape};
use super::{Fault, unfit};
use crate::gguf::{Precision, Writer};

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

pub struct Tensors<'file>(pub SafeTensors<'file>);

struct Tensor {
    shape: Vec<usize>,
    values: Vec<f32>,
}

impl Tensors<'_> {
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

        if config.pooling == Pooling::Rank {
            let is_bert = config.shape.model_type == "bert";
            let (hidden, output) =
                if is_bert { ("pooler.dense", "classifier") } else { ("classifier.dense", "classifier.out_proj") };
            if self.get(&format!("{output}.bias"))?.values.len() != 1 {
                return Err(unfit("it is a classifier with several labels, not a reranker"));
            }
            self.copy(gguf, "cls", hidden, Precision::F32)?;
            self.copy(gguf, "cls.output", output, Precision::F32)?;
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
