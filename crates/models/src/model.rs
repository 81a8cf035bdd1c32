//! A GGUF file with its profile: how texts must be put to it.

use std::fs::File;
use std::path::{Path, PathBuf};

use kindred_types::{ModelTask, Pooling};
use memmap2::Mmap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::family::Family;
use crate::gguf::{Header, key};
use crate::hub::hex;
use crate::{Entry, Error, catalogue};

/// The most tokens of a text that a model reads unless the user says otherwise. A context's memory grows with the
/// square of this, and passages are far shorter.
const DEFAULT_TOKEN_CEILING: u64 = 2048;
/// The keys in which converters record what a model is called.
const NAME_KEYS: [&str; 5] = [
    "general.name",
    "general.basename",
    "general.source.url",
    "general.repo_url",
    "general.source.huggingface.repository",
];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub pooling: Pooling,
    pub query_prefix: String,
    pub document_prefix: String,
    pub token_limit: u32,
    /// The engine adds the special token that the pooling reads, since the file does not ask for it. Vectors that were
    /// made without it are another model's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub adds_pooled_token: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    pub path: PathBuf,
    pub profile: Profile,
    /// The longest text that the file allows, whatever the profile says.
    pub max_tokens: u32,
    /// Whether its vocabulary is large enough to hold more than English.
    pub multilingual: bool,
    /// What makes a token one of a pair's second text, in a BERT for pairs that Kindred imported.
    pub second_text_offset: u32,
    /// Whether its prefixes, or that it takes none, are known. If not, it has been given none.
    pub prefixes_known: bool,
    has_score_head: bool,
    has_answer_head: bool,
    lacks_first_token: bool,
    lacks_last_token: bool,
}

impl Model {
    /// Reads the profile from the file's header, and takes prefixes that it lacks from the catalogue or its family.
    pub fn inspect(path: &Path, entry: Option<&Entry>) -> Result<Self, Error> {
        let unusable = |cause: &str| Error::Unusable { path: path.to_owned(), cause: cause.to_owned() };
        let file = map(path)?;
        let header = Header::read(&file).map_err(unusable)?;
        let architecture = header.strings.get("general.architecture").ok_or_else(|| unusable("it holds no model"))?;
        let number = |name: &str| header.numbers.get(format!("{architecture}.{name}").as_str()).copied();
        let listed = listed_prefixes(&header, path, architecture, entry);
        let own = [key::QUERY_PREFIX, key::DOCUMENT_PREFIX].map(|key| header.strings.get(key).copied());
        let [query_prefix, document_prefix] =
            [0, 1].map(|at| own[at].or(listed.and_then(|listed| listed[at])).unwrap_or_default().to_owned());

        let has_score_head = header.tensors.iter().any(|name| ["cls.output.weight", "cls.weight"].contains(name));
        let pooling = match number("pooling_type") {
            Some(1) => Pooling::Mean,
            Some(2) => Pooling::Cls,
            Some(3) => Pooling::Last,
            Some(4) => Pooling::Rank,
            _ if has_score_head => Pooling::Rank,
            _ => Pooling::None,
        };
        let max_tokens = number("context_length").ok_or_else(|| unusable("it is not a model of text"))?;
        let trained = header.numbers.get(key::TOKEN_LIMIT).copied().unwrap_or(max_tokens);
        let second_text_offset = header.numbers.get(key::SECOND_TEXT_OFFSET).copied().unwrap_or(0);
        let vocabulary = header.array_lengths.get("tokenizer.ggml.tokens").copied().unwrap_or(0);
        let tokenizer = header.strings.get("tokenizer.ggml.model").copied().unwrap_or_default();
        let adds = |token: &str, by_default: bool| {
            header
                .numbers
                .get(format!("tokenizer.ggml.add_{token}_token").as_str())
                .map_or(by_default, |&flag| flag != 0)
        };
        // llama.cpp always frames a text of WordPiece's.
        let is_framed = tokenizer == "bert";
        let is_encoder = number("attention.causal") == Some(0);
        Ok(Self {
            path: path.to_owned(),
            profile: Profile {
                pooling,
                query_prefix,
                document_prefix,
                token_limit: trained.min(max_tokens).min(DEFAULT_TOKEN_CEILING) as u32,
                adds_pooled_token: false,
            },
            max_tokens: u32::try_from(max_tokens).unwrap_or(u32::MAX),
            // English models have 30,000 to 50,000 tokens, multilingual ones 100,000 and more.
            multilingual: vocabulary.saturating_sub(second_text_offset) >= 100_000,
            second_text_offset: second_text_offset as u32,
            prefixes_known: listed.is_some() || own.iter().any(Option::is_some),
            has_score_head,
            has_answer_head: key::ANSWER_HEAD.iter().all(|key| header.strings.contains_key(key)),
            lacks_first_token: is_encoder && !is_framed && !adds("bos", tokenizer == "llama"),
            lacks_last_token: !is_framed && !adds("eos", tokenizer == "t5"),
        })
    }

    pub fn task(&self) -> ModelTask {
        match self.profile.pooling {
            _ if self.has_answer_head => ModelTask::Answering,
            Pooling::Rank => ModelTask::Reranking,
            _ => ModelTask::Embedding,
        }
    }

    /// Whether its file does not ask for the special token whose vector this pooling takes.
    pub fn lacks_pooled_token(&self, pooling: Pooling) -> bool {
        match pooling {
            Pooling::Cls => self.lacks_first_token,
            Pooling::Last => self.lacks_last_token,
            _ => false,
        }
    }

    /// Refuses a model that cannot embed. `pooling` is the user's choice, if they made one.
    pub fn into_embedder(mut self, pooling: Option<Pooling>) -> Result<Self, Error> {
        self.profile.pooling = match (self.profile.pooling, pooling) {
            _ if self.has_answer_head => return Err(self.unusable("it is an answer model, not an embedding model")),
            (Pooling::Rank, _) => {
                return Err(self.unusable("it is a reranker, not an embedding model. Use `kindred rerank`"));
            }
            (Pooling::None, None) => {
                return Err(self.unusable(
                    "it names no pooling, so it is probably a chat model. Choose an embedding model, or, if this is \
                     one, say how it pools with `--pooling mean`, `cls` or `last`",
                ));
            }
            (_, Some(Pooling::Rank)) => {
                return Err(self.unusable("`rank` is a reranker's pooling. Choose `mean`, `cls` or `last`"));
            }
            (own, chosen) => chosen.unwrap_or(own),
        };
        self.profile.adds_pooled_token = self.lacks_pooled_token(self.profile.pooling);
        Ok(self)
    }

    /// Refuses a model that cannot rerank.
    pub fn into_reranker(self) -> Result<Self, Error> {
        match self.profile.pooling {
            _ if self.has_answer_head => Err(self.unusable("it is an answer model, not a reranker")),
            Pooling::Rank if self.has_score_head => Ok(self),
            Pooling::Rank | Pooling::None => Err(self.unusable(
                "it has no scoring head (cls.output.weight), so its scores would be junk. Use a GGUF that was \
                 converted as a reranker",
            )),
            _ => Err(self.unusable("it is an embedding model, not a reranker")),
        }
    }

    /// Refuses a model that cannot point at answers.
    pub fn into_answer_model(self) -> Result<Self, Error> {
        if self.has_answer_head {
            Ok(self)
        } else {
            Err(self.unusable("it is no answer model. Remove it, and get it again"))
        }
    }

    /// Tells that no prefixes are known for it, where that is so.
    pub fn prefix_note(&self) -> Option<String> {
        (!self.prefixes_known && self.task() == ModelTask::Embedding).then(|| {
            format!(
                "No prefixes are known for {}, so it gets none. If its makers name some for queries or documents, give \
                 them with --query-prefix and --document-prefix, or on the Models page.",
                self.path.file_stem().unwrap_or_default().display()
            )
        })
    }

    pub fn unusable(&self, cause: &str) -> Error {
        Error::Unusable { path: self.path.clone(), cause: cause.to_owned() }
    }
}

/// The prefixes for queries and documents. Anybody can rename a file, so its weights and its header go before its name.
fn listed_prefixes<'a>(
    header: &Header,
    path: &Path,
    architecture: &str,
    entry: Option<&'a Entry>,
) -> Option<[Option<&'a str>; 2]> {
    let fingerprint = header.floats.get("token_embd_norm.weight").map(|weights| hex(&Sha256::digest(weights)[..8]));
    let same_weights = catalogue().iter().find(|entry| fingerprint.is_some() && entry.fingerprint == fingerprint);
    if let Some(entry) = same_weights.or(entry) {
        return Some([entry.query_prefix.as_deref(), entry.document_prefix.as_deref()]);
    }
    let file_name = path.file_stem().unwrap_or_default().to_string_lossy();
    let names: Vec<&str> =
        NAME_KEYS.iter().filter_map(|key| header.strings.get(key).copied()).chain([&*file_name]).collect();
    Family::of(&names, architecture).map(|family| [family.query_prefix.as_deref(), family.document_prefix.as_deref()])
}

/// What identifies a model's file wherever it lies.
pub fn content_hash(path: &Path) -> Result<[u8; 32], Error> {
    let file = File::open(path).map_err(Error::io(path))?;
    Ok(blake3::Hasher::new().update_reader(file).map_err(Error::io(path))?.finalize().into())
}

pub(crate) fn map(path: &Path) -> Result<Mmap, Error> {
    let file = File::open(path).map_err(Error::io(path))?;
    // SAFETY: the map is read briefly and never written. Kindred replaces a model's file by renaming, not in place.
    unsafe { Mmap::map(&file) }.map_err(Error::io(path))
}
