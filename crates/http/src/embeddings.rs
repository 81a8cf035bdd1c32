//! Embeddings, as OpenAI, llama-server and Ollama give them.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use base64::Engine;
use kindred_library::types::engine::Embedding;
use kindred_library::{Embedder, Purpose, Spec};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Body, MAX_TEXTS, Refusal, Shared};

#[derive(Deserialize)]
pub struct EmbeddingRequest {
    input: Option<Value>,
    /// llama-server's name for `input`.
    content: Option<Value>,
    /// llama-server's clients may send any value.
    #[serde(default)]
    model: Value,
    encoding_format: Option<Encoding>,
    dimensions: Option<usize>,
    input_type: Option<InputType>,
}

#[derive(Deserialize)]
pub struct OllamaRequest {
    #[serde(flatten)]
    request: EmbeddingRequest,
    truncate: Option<bool>,
}

/// Which of the model's prefixes the texts get, by the names of Voyage, Cohere and NVIDIA.
#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "snake_case")]
enum InputType {
    #[serde(alias = "search_query")]
    Query,
    #[serde(alias = "search_document", alias = "passage")]
    Document,
    /// These two compare texts of one kind, which neither prefix is for.
    Classification,
    Clustering,
}

impl InputType {
    fn purpose(self) -> Option<Purpose> {
        match self {
            Self::Query => Some(Purpose::Query),
            Self::Document => Some(Purpose::Document),
            Self::Classification | Self::Clustering => None,
        }
    }
}

/// What a route does with the name of a model that is not served here.
#[derive(Clone, Copy)]
enum UnknownModel {
    Refuse,
    /// As llama-server does, whose answer names no model either.
    UseOwn,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Encoding {
    Float,
    Base64,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Vector {
    Floats(Vec<f32>),
    Base64(String),
    /// llama-server wraps a text's one vector in a list.
    Wrapped([Vec<f32>; 1]),
}

#[derive(Serialize)]
pub struct Item {
    object: &'static str,
    index: usize,
    embedding: Vector,
    truncated: bool,
}

#[derive(Serialize)]
pub struct List {
    object: &'static str,
    model: String,
    data: Vec<Item>,
    usage: Usage,
}

#[derive(Serialize)]
struct Usage {
    prompt_tokens: u32,
    total_tokens: u32,
}

#[derive(Serialize)]
pub struct OllamaList {
    model: String,
    embeddings: Vec<Vector>,
    prompt_eval_count: u32,
}

/// Checks a list of texts against the limits.
pub fn within_limits<T>(texts: Vec<T>) -> Result<Vec<T>, Refusal> {
    match texts.len() {
        0 => Err(Refusal::bad_request("The list of texts is empty.")),
        count if count > MAX_TEXTS => {
            Err(Refusal::too_large(format!("A request may have at most {MAX_TEXTS} texts. Send it in parts.")))
        }
        _ => Ok(texts),
    }
}

pub async fn openai(
    State(shared): State<Arc<Shared>>,
    Body(request): Body<EmbeddingRequest>,
) -> Result<Json<List>, Refusal> {
    let base64 = |vector: Vec<f32>| {
        base64::engine::general_purpose::STANDARD
            .encode(vector.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>())
    };
    let packed = request.encoding_format == Some(Encoding::Base64);
    let write = |vector| if packed { Vector::Base64(base64(vector)) } else { Vector::Floats(vector) };
    embed(&shared, request, UnknownModel::Refuse, write).await.map(Json)
}

pub async fn llama_server(
    State(shared): State<Arc<Shared>>,
    Body(request): Body<EmbeddingRequest>,
) -> Result<Json<Vec<Item>>, Refusal> {
    Ok(Json(embed(&shared, request, UnknownModel::UseOwn, |vector| Vector::Wrapped([vector])).await?.data))
}

/// OpenAI's clients come here when their base lacks `/v1`, and llama-server's too. Only the latter send `content`.
pub async fn openai_or_llama_server(shared: State<Arc<Shared>>, body: Body<EmbeddingRequest>) -> Response {
    match body.0.content {
        Some(_) => llama_server(shared, body).await.into_response(),
        None => openai(shared, body).await.into_response(),
    }
}

pub async fn ollama(
    State(shared): State<Arc<Shared>>,
    Body(OllamaRequest { mut request, truncate }): Body<OllamaRequest>,
) -> Result<Json<OllamaList>, Refusal> {
    // To Ollama, a name with this tag and one with none are the same model.
    if let Some(name) = request.model.as_str().and_then(|name| name.strip_suffix(":latest")) {
        request.model = name.into();
    }
    let List { model, data, usage, .. } = embed(&shared, request, UnknownModel::Refuse, Vector::Floats).await?;
    if let Some(Item { index, .. }) = data.iter().find(|item| item.truncated && truncate == Some(false)) {
        return Err(Refusal::bad_request(format!(
            "The text at index {index} is past the token limit of {model}. Split it, or leave out `truncate`."
        )));
    }
    let embeddings = data.into_iter().map(|item| item.embedding).collect();
    Ok(Json(OllamaList { model, embeddings, prompt_eval_count: usage.prompt_tokens }))
}

fn texts_of(input: Value) -> Result<Vec<String>, Refusal> {
    // Another tokenizer's ids would silently mean other words.
    if input[0].is_number() || input[0][0].is_number() {
        return Err(Refusal::bad_request(
            "`input` must be text, and not token ids. In LangChain, give OpenAIEmbeddings \
             `check_embedding_ctx_length=False`.",
        ));
    }
    let texts = serde_json::from_value(if input.is_string() { json!([input]) } else { input });
    within_limits(texts.map_err(|_| Refusal::bad_request("`input` must be a string or a list of strings."))?)
}

async fn embedder_for(shared: &Shared, model: &Value, unknown: UnknownModel) -> Result<(Spec, Embedder), Refusal> {
    let library = &shared.library;
    let named = match model.as_str() {
        None if model.is_null() => return Ok(library.embedder().await?),
        Some("") => return Ok(library.embedder().await?),
        Some(name) => library.embedder_named(name).await?,
        None => None,
    };
    match (named, unknown) {
        (Some(embedder), _) => Ok(embedder),
        (None, UnknownModel::UseOwn) => Ok(library.embedder().await?),
        (None, UnknownModel::Refuse) => {
            let own = library.model_name()?;
            let message = format!(
                "The model {model} is not served here. Ask for \"{own}\", or for another that /v1/models lists."
            );
            Err(Refusal::new(StatusCode::NOT_FOUND, "model-not-found", message))
        }
    }
}

/// The start of a vector stands for the whole only if the model was trained so.
fn shorten(vector: &mut Vec<f32>, wanted: usize, model: &Spec) -> Result<(), Refusal> {
    let all = vector.len();
    if wanted == all {
        return Ok(());
    }
    let name = model.name();
    match model.entry().and_then(|entry| entry.fewest_dimensions) {
        None => Err(Refusal::bad_request(format!(
            "{name} was not trained to have its vectors shortened. Leave out `dimensions`, and store all {all}."
        ))),
        Some(fewest) if !(fewest..all).contains(&wanted) => {
            Err(Refusal::bad_request(format!("For {name}, `dimensions` must be from {fewest} to {all}.")))
        }
        Some(_) => {
            vector.truncate(wanted);
            kindred_library::to_unit_length(vector);
            Ok(())
        }
    }
}

async fn embed(
    shared: &Shared,
    request: EmbeddingRequest,
    unknown: UnknownModel,
    write: impl Fn(Vec<f32>) -> Vector,
) -> Result<List, Refusal> {
    let texts = match (request.input, request.content) {
        (Some(input), None) | (None, Some(input)) => texts_of(input)?,
        _ => return Err(Refusal::bad_request("The texts must be in `input` or in `content`, and not in both.")),
    };
    let (model, embedder) = embedder_for(shared, &request.model, unknown).await?;
    let embeddings = embedder.embed(texts, request.input_type.and_then(InputType::purpose)).await?;

    let tokens: u32 = embeddings.iter().map(|embedding| embedding.tokens).sum();
    let item = |(index, embedding): (usize, Embedding)| {
        let mut vector = embedding.vectors.concat();
        if let Some(wanted) = request.dimensions {
            shorten(&mut vector, wanted, &model)?;
        }
        Ok(Item { object: "embedding", index, embedding: write(vector), truncated: embedding.truncated })
    };
    let data = embeddings.into_iter().enumerate().map(item).collect::<Result<Vec<Item>, Refusal>>()?;
    Ok(List { object: "list", model: model.name(), data, usage: Usage { prompt_tokens: tokens, total_tokens: tokens } })
}
