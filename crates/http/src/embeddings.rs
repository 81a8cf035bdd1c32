//! Embeddings, as OpenAI gives them and as llama-server does.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use base64::Engine;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Body, MAX_TEXTS, Refusal, Shared};

#[derive(Deserialize)]
pub struct EmbeddingRequest {
    #[serde(alias = "content")]
    input: Value,
    /// Any value is taken, as clients fill it in for other servers.
    #[serde(default)]
    model: Value,
    encoding_format: Option<Encoding>,
    dimensions: Option<usize>,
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
    usage: Value,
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
    embed(&shared, request, |vector| if packed { Vector::Base64(base64(vector)) } else { Vector::Floats(vector) })
        .await
        .map(Json)
}

pub async fn llama_server(
    State(shared): State<Arc<Shared>>,
    Body(request): Body<EmbeddingRequest>,
) -> Result<Json<Vec<Item>>, Refusal> {
    Ok(Json(embed(&shared, request, |vector| Vector::Wrapped([vector])).await?.data))
}

async fn embed(
    shared: &Shared,
    request: EmbeddingRequest,
    write: impl Fn(Vec<f32>) -> Vector,
) -> Result<List, Refusal> {
    let input = if request.input.is_string() { json!([request.input]) } else { request.input };
    // Another tokenizer's ids would silently mean other words.
    let texts: Vec<String> = serde_json::from_value(input)
        .map_err(|_| Refusal::bad_request("`input` must be a string or a list of strings, and not token ids."))?;
    let texts = within_limits(texts)?;
    let mut embedder = shared.library.embedder_named(request.model.as_str().unwrap_or_default()).await?;
    let embeddings = embedder.embed(texts, None).await?;

    let tokens: u32 = embeddings.iter().map(|embedding| embedding.tokens).sum();
    let item = |(index, embedding): (usize, kindred_library::TextVectors)| {
        let mut vector = embedding.vectors.concat();
        if let Some(wanted) = request.dimensions {
            if !(1..=vector.len()).contains(&wanted) {
                return Err(Refusal::bad_request(format!("`dimensions` must be from 1 to {}.", vector.len())));
            }
            vector.truncate(wanted);
            kindred_library::to_unit_length(&mut vector);
        }
        Ok(Item { object: "embedding", index, embedding: write(vector), truncated: embedding.truncated })
    };
    let data = embeddings.into_iter().enumerate().map(item).collect::<Result<Vec<Item>, Refusal>>()?;
    Ok(List {
        object: "list",
        model: embedder.name,
        data,
        usage: json!({ "prompt_tokens": tokens, "total_tokens": tokens }),
    })
}
