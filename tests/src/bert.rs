//! A one-layer BERT or XLM-R with seeded weights, as a folder of safetensors, with a plain implementation to compare
//! Kindred's vectors with. It knows single letters only, and runs in next to no time.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Map, Value, json};

use crate::vectors::dot;

const WIDTH: usize = 64;
const HEADS: usize = 2;
const POSITIONS: usize = 130;
const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz0123456789";
const LAYER: &str = "encoder.layer.0";
const EPSILON: f64 = 1e-5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// With a WordPiece vocabulary.
    Bert,
    /// With a Unigram vocabulary, and positions that start after the padding token's id.
    XlmRoberta,
}

pub struct TinyBert {
    family: Family,
    tokens: Vec<String>,
    /// Each tensor as its rows. A bias or a norm has one.
    tensors: BTreeMap<String, Vec<Vec<f64>>>,
}

impl TinyBert {
    pub fn new(family: Family, seed: u64) -> Self {
        let (specials, starting, inner) = match family {
            Family::Bert => (["[CLS]", "[PAD]", "[SEP]", "[UNK]"], "", "##"),
            Family::XlmRoberta => (["<s>", "<pad>", "</s>", "<unk>"], "▁", ""),
        };
        let pieces = LETTERS.chars().flat_map(|letter| [format!("{starting}{letter}"), format!("{inner}{letter}")]);
        let tokens: Vec<String> = specials.map(String::from).into_iter().chain(pieces).collect();

        let (mut random, mut tensors) = (fastrand::Rng::with_seed(seed), BTreeMap::new());
        let mut add = |name: String, rows: usize, centre: f64, spread: f64| {
            let mut row = || (0..WIDTH).map(|_| centre + spread * (random.f64() - 0.5)).collect();
            tensors.insert(name, (0..rows).map(|_| row()).collect());
        };
        for (table, rows, spread) in [("word", tokens.len(), 2.0), ("position", POSITIONS, 2.0), ("token_type", 1, 0.4)]
        {
            add(format!("embeddings.{table}_embeddings.weight"), rows, 0.0, spread);
        }
        for norm in ["embeddings".to_owned(), format!("{LAYER}.attention.output"), format!("{LAYER}.output")] {
            add(format!("{norm}.LayerNorm.weight"), 1, 1.0, 0.4);
            add(format!("{norm}.LayerNorm.bias"), 1, 0.0, 0.1);
        }
        let attention =
            ["self.query", "self.key", "self.value", "output.dense"].map(|part| format!("attention.{part}"));
        for linear in attention.iter().map(String::as_str).chain(["intermediate.dense", "output.dense"]) {
            add(format!("{LAYER}.{linear}.weight"), WIDTH, 0.0, 0.5);
            add(format!("{LAYER}.{linear}.bias"), 1, 0.0, 0.1);
        }
        Self { family, tokens, tensors }
    }

    /// Makes it give one vector for every text, which starts with these values.
    pub fn always_giving(mut self, start: &[f64]) -> Self {
        let mut vector = [start, &[(1.0 - dot(start, start)).sqrt()]].concat();
        vector.resize(WIDTH, 0.0);
        self.tensors.insert(format!("{LAYER}.output.LayerNorm.weight"), vec![vec![0.0; WIDTH]]);
        self.tensors.insert(format!("{LAYER}.output.LayerNorm.bias"), vec![vector]);
        self
    }

    /// Gives NaN for any text with more tokens than this.
    pub fn failing_past(mut self, tokens: usize) -> Self {
        self.tensors.get_mut("embeddings.position_embeddings.weight").unwrap()[tokens].fill(f64::NAN);
        self
    }

    /// Writes the files of a plain transformers model.
    pub fn save(&self, folder: &Path) {
        let config = json!({
            "model_type": if self.family == Family::Bert { "bert" } else { "xlm-roberta" },
            "num_hidden_layers": 1, "hidden_size": WIDTH, "intermediate_size": WIDTH, "num_attention_heads": HEADS,
            "max_position_embeddings": POSITIONS, "layer_norm_eps": EPSILON, "type_vocab_size": 1,
            "vocab_size": self.tokens.len(), "hidden_act": "gelu", "pad_token_id": 1,
        });
        fs::create_dir_all(folder).unwrap();
        fs::write(folder.join("config.json"), config.to_string()).unwrap();
        fs::write(folder.join("tokenizer.json"), self.tokenizer().to_string()).unwrap();
        fs::write(folder.join("model.safetensors"), self.safetensors()).unwrap();
    }

    /// The last state of each token, for words of small letters and digits with one space between them.
    pub fn states(&self, text: &str) -> Vec<Vec<f64>> {
        let piece = |(place, letter): (usize, char)| 4 + 2 * LETTERS.find(letter).unwrap() + usize::from(place > 0);
        let ids = [0].into_iter().chain(text.split(' ').flat_map(|word| word.char_indices().map(piece))).chain([2]);
        let first_position = if self.family == Family::Bert { 0 } else { 2 };
        let table = |name: &str, row: usize| &self.tensors[&format!("embeddings.{name}_embeddings.weight")][row];
        let embed = |(id, position): (usize, usize)| {
            self.norm("embeddings", &sum(table("word", id), table("position", position)), table("token_type", 0))
        };
        let inputs: Vec<Vec<f64>> = ids.zip(first_position..).map(embed).collect();
        let finish = |(input, attended): (&Vec<f64>, Vec<f64>)| {
            let mixed = self.linear("attention.output.dense", &attended);
            let middle = self.norm(&format!("{LAYER}.attention.output"), input, &mixed);
            let hidden: Vec<f64> = self.linear("intermediate.dense", &middle).into_iter().map(gelu).collect();
            self.norm(&format!("{LAYER}.output"), &middle, &self.linear("output.dense", &hidden))
        };
        inputs.iter().zip(self.attend(&inputs)).map(finish).collect()
    }

    /// The direction of the mean of `states`.
    pub fn mean(&self, text: &str) -> Vec<f64> {
        self.states(text).iter().fold(vec![0.0; WIDTH], |total, state| sum(&total, state))
    }

    fn attend(&self, inputs: &[Vec<f64>]) -> Vec<Vec<f64>> {
        let [queries, keys, values] = ["query", "key", "value"].map(|part| -> Vec<Vec<f64>> {
            inputs.iter().map(|input| self.linear(&format!("attention.self.{part}"), input)).collect()
        });
        let size = WIDTH / HEADS;
        let head = |query: &[f64], head: usize| -> Vec<f64> {
            let part = head * size..(head + 1) * size;
            let weight = |key: &Vec<f64>| (dot(&query[part.clone()], &key[part.clone()]) / (size as f64).sqrt()).exp();
            let weights: Vec<f64> = keys.iter().map(weight).collect();
            let column = |at: usize| values.iter().map(|value| value[at]).collect::<Vec<f64>>();
            part.map(|at| dot(&weights, &column(at)) / weights.iter().sum::<f64>()).collect()
        };
        queries.iter().map(|query| (0..HEADS).flat_map(|at| head(query, at)).collect()).collect()
    }

    fn linear(&self, name: &str, input: &[f64]) -> Vec<f64> {
        let [weight, bias] = ["weight", "bias"].map(|part| &self.tensors[&format!("{LAYER}.{name}.{part}")]);
        weight.iter().zip(&bias[0]).map(|(row, bias)| dot(row, input) + bias).collect()
    }

    /// The layer norm of `a + b`.
    fn norm(&self, name: &str, a: &[f64], b: &[f64]) -> Vec<f64> {
        let [weight, bias] = ["weight", "bias"].map(|part| &self.tensors[&format!("{name}.LayerNorm.{part}")][0]);
        let input = sum(a, b);
        let mean = input.iter().sum::<f64>() / WIDTH as f64;
        let deviation = (dot(&input, &input) / WIDTH as f64 - mean * mean + EPSILON).sqrt();
        (0..WIDTH).map(|at| (input[at] - mean) / deviation * weight[at] + bias[at]).collect()
    }

    fn tokenizer(&self) -> Value {
        let special = |(id, token): (usize, &String)| {
            json!({ "id": id, "content": token, "special": true,
                    "single_word": false, "lstrip": false, "rstrip": false, "normalized": false })
        };
        let added: Vec<Value> = self.tokens.iter().enumerate().take(4).map(special).collect();
        match self.family {
            Family::Bert => json!({
                "version": "1.0",
                "added_tokens": added,
                "normalizer": { "type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true,
                                "strip_accents": null, "lowercase": true },
                "pre_tokenizer": { "type": "BertPreTokenizer" },
                "post_processor": { "type": "BertProcessing", "cls": ["[CLS]", 0], "sep": ["[SEP]", 2] },
                "model": {
                    "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
                    "max_input_chars_per_word": 100,
                    "vocab": self.tokens.iter().cloned().zip((0..).map(Value::from)).collect::<Map<String, Value>>(),
                },
            }),
            Family::XlmRoberta => json!({
                "version": "1.0",
                "added_tokens": added,
                "normalizer": null,
                "pre_tokenizer": { "type": "Metaspace", "replacement": "▁", "prepend_scheme": "always" },
                "model": {
                    "type": "Unigram", "unk_id": 3,
                    "vocab": self.tokens.iter().map(|token| json!([token, -1.0])).collect::<Vec<Value>>(),
                },
            }),
        }
    }

    fn safetensors(&self) -> Vec<u8> {
        let (mut header, mut data) = (Map::new(), Vec::new());
        for (name, rows) in &self.tensors {
            let start = data.len();
            data.extend(rows.iter().flatten().flat_map(|&value| (value as f32).to_le_bytes()));
            let flat = name.ends_with("bias") || name.contains("LayerNorm");
            let shape = if flat { vec![WIDTH] } else { vec![rows.len(), WIDTH] };
            header.insert(name.clone(), json!({ "dtype": "F32", "shape": shape, "data_offsets": [start, data.len()] }));
        }
        let header = Value::Object(header).to_string();
        [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &data].concat()
    }
}

fn sum(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

fn gelu(x: f64) -> f64 {
    0.5 * x * (1.0 + ((2.0 / std::f64::consts::PI).sqrt() * (x + 0.044715 * x.powi(3))).tanh())
}
