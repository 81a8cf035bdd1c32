//! Turns a BERT or XLM-R repository of sentence-transformers into a standard Q8_0 GGUF.
//!
//! A library knows its model by content, so the same repository must give the same bytes in every release.

mod config;
mod tensors;
mod vocabulary;

use std::path::PathBuf;

use safetensors::SafeTensors;

use crate::gguf::{Writer, key};
use crate::{Error, Pooling, model};
use config::Config;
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
        let (config, vocabulary) = (Config::read(read)?, Vocabulary::read(read)?);
        let path = weights()?;
        if !path.exists() {
            return Err(unfit(format!("it has no {WEIGHTS}")));
        }
        let file = model::map(&path)?;
        let tensors =
            SafeTensors::deserialize(&file).map_err(|error| unfit(format!("{WEIGHTS} is damaged ({error})")))?;
        write(&config, vocabulary, &Tensors(tensors))
    };
    convert().map_err(|fault| match fault {
        Fault::Unfit(cause) => Error::Import { name: name.to_owned(), cause },
        Fault::Other(error) => error,
    })
}

fn write(config: &Config, vocabulary: Vocabulary, tensors: &Tensors) -> Result<Writer, Fault> {
    let bert = &config.bert;
    // llama.cpp gives every token the first token type. A cross-encoder needs the second for the document, so it gets
    // a second copy of the vocabulary with the difference added in.
    let doubled = config.pooling == Pooling::Rank && bert.type_vocab_size > 1;

    let mut gguf = Writer::default();
    gguf.string("general.architecture", "bert");
    gguf.number("general.file_type", 7);
    gguf.number("general.quantization_version", 2);
    gguf.number("bert.block_count", bert.num_hidden_layers);
    gguf.number("bert.context_length", config.positions());
    gguf.number("bert.embedding_length", bert.hidden_size);
    gguf.number("bert.feed_forward_length", bert.intermediate_size);
    gguf.number("bert.attention.head_count", bert.num_attention_heads);
    gguf.float("bert.attention.layer_norm_epsilon", bert.layer_norm_eps);
    gguf.flag("bert.attention.causal", false);
    gguf.number("bert.pooling_type", config.pooling as u32);
    gguf.number("tokenizer.ggml.token_type_count", bert.type_vocab_size);
    gguf.number(key::TOKEN_LIMIT, config.token_limit.unwrap_or(config.positions()));
    for (key, prefix) in [(key::QUERY_PREFIX, &config.query_prefix), (key::DOCUMENT_PREFIX, &config.document_prefix)] {
        if let Some(prefix) = prefix {
            gguf.string(key, prefix);
        }
    }
    if doubled {
        gguf.number(key::SECOND_TEXT_OFFSET, bert.vocab_size);
    }
    tensors.write(&mut gguf, config, doubled)?;
    vocabulary.write(&mut gguf, bert.vocab_size as usize, doubled)?;
    Ok(gguf)
}
