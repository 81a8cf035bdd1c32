//! Turns a BERT, RoBERTa, XLM-R or ModernBERT repository into a standard Q8_0 GGUF.
//!
//! A library knows its model by content, so the same repository must give the same bytes in every release.

mod byte_pairs;
mod config;
mod head;
mod tensors;
mod vocabulary;

use std::path::PathBuf;

use crate::gguf::{Writer, key};
use crate::{Error, model};
use config::{Config, Encoder};
use head::Head;
use tensors::Tensors;
use vocabulary::Vocabulary;

pub const WEIGHTS: &str = "model.safetensors";

/// Gives a file of the repository, or `None` where it has none of that name.
pub type ReadFile<'a> = &'a dyn Fn(&str) -> Result<Option<Vec<u8>>, Error>;

enum Fault {
    /// Why the repository cannot be imported, in words that follow "cannot be imported:".
    Unfit(String),
    Other(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

fn unfit(cause: impl Into<String>) -> Fault {
    Fault::Unfit(cause.into())
}

/// `weights` is called only once the small files have shown that the model can be imported.
pub fn import(
    name: &str,
    read: ReadFile,
    weights: &mut dyn FnMut() -> Result<PathBuf, Error>,
) -> Result<Writer, Error> {
    let mut convert = || {
        let config = Config::read(name, read)?;
        let vocabulary = Vocabulary::read(read, matches!(config.head, Head::Answers))?;
        let path = weights()?;
        if !path.exists() {
            return Err(unfit(format!("it has no {WEIGHTS}")));
        }
        let file = model::map(&path)?;
        write(&config, vocabulary, &Tensors::read(&file)?)
    };
    convert().map_err(|fault| match fault {
        Fault::Unfit(cause) => Error::Import { name: name.to_owned(), cause },
        Fault::Other(error) => error,
    })
}

fn write(config: &Config, vocabulary: Vocabulary, tensors: &Tensors) -> Result<Writer, Fault> {
    let shape = &config.shape;
    let (architecture, epsilon, token_types) = match &config.encoder {
        Encoder::Bert(bert) => ("bert", bert.layer_norm_eps, Some(bert.type_vocab_size)),
        Encoder::ModernBert(modern) => ("modern-bert", modern.norm_eps, None),
    };
    let own = |key: &str| format!("{architecture}.{key}");
    // llama.cpp gives every token the first token type. A BERT that reads pairs needs the second for the document, so
    // it gets a second copy of the vocabulary with the difference added in. RoBERTa never uses a second type.
    let doubled = config.head.reads_pairs() && token_types > Some(1) && shape.model_type != "roberta";

    let mut gguf = Writer::default();
    gguf.string("general.architecture", architecture);
    gguf.number("general.file_type", 7);
    gguf.number("general.quantization_version", 2);
    gguf.number(&own("block_count"), shape.num_hidden_layers);
    gguf.number(&own("context_length"), config.positions());
    gguf.number(&own("embedding_length"), shape.hidden_size);
    gguf.number(&own("feed_forward_length"), shape.intermediate_size);
    gguf.number(&own("attention.head_count"), shape.num_attention_heads);
    gguf.float(&own("attention.layer_norm_epsilon"), epsilon);
    gguf.flag(&own("attention.causal"), false);
    gguf.number(&own("pooling_type"), config.head.pooling() as u32);
    match &config.encoder {
        Encoder::Bert(bert) => gguf.number("tokenizer.ggml.token_type_count", bert.type_vocab_size),
        Encoder::ModernBert(modern) => {
            let (global_base, local_base) = modern.rope_bases();
            gguf.number(&own("attention.sliding_window"), modern.local_attention);
            gguf.number(&own("attention.sliding_window_pattern"), modern.global_attn_every_n_layers);
            gguf.float(&own("rope.freq_base"), global_base);
            gguf.float(&own("rope.freq_base_swa"), local_base);
            gguf.string(&own("hidden_activation"), &modern.hidden_activation);
            if let Head::Classifier(pooling) | Head::Modules(pooling, _) = config.head {
                gguf.number(&own("classifier.pooling_type"), pooling as u32);
            }
        }
    }
    gguf.number(key::TOKEN_LIMIT, config.token_limit.unwrap_or(config.positions()));
    for (key, prefix) in [(key::QUERY_PREFIX, &config.query_prefix), (key::DOCUMENT_PREFIX, &config.document_prefix)] {
        if let Some(prefix) = prefix {
            gguf.string(key, prefix);
        }
    }
    if doubled {
        gguf.number(key::SECOND_TEXT_OFFSET, shape.vocab_size);
    }
    match &config.encoder {
        Encoder::Bert(bert) => tensors.write_bert(&mut gguf, config, bert, doubled)?,
        Encoder::ModernBert(_) => tensors.write_modern_bert(&mut gguf, shape)?,
    }
    tensors.write_head(&mut gguf, config)?;
    vocabulary.write(&mut gguf, shape, doubled)?;
    Ok(gguf)
}
