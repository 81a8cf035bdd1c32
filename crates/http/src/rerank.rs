//! Reranking, as Jina and Cohere give it.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use kindred_library::Host;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::embeddings::within_limits;
use crate::{Body, Refusal, Shared};

#[derive(Deserialize)]
pub struct RerankRequest {
    query: String,
    documents: Vec<Document>,
    top_n: Option<usize>,
    return_documents: Option<bool>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a document must be a string, or an object with `text`")]
enum Document {
    Text(String),
    Object { text: String },
}

pub async fn rerank(
    State(shared): State<Arc<Shared>>,
    Body(request): Body<RerankRequest>,
) -> Result<Json<Value>, Refusal> {
    let texts: Vec<String> = within_limits(request.documents)?
        .into_iter()
        .map(|(Document::Text(text) | Document::Object { text })| text)
        .collect();
    let scores = shared.library.reranker().await?.scores(&request.query, texts.clone()).await?;
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    let result = |index: usize| {
        let mut result = json!({ "index": index, "relevance_score": scores[index] });
        if request.return_documents == Some(true) {
            result["document"] = json!({ "text": texts[index] });
        }
        result
    };
    let results: Vec<Value> = order.into_iter().take(request.top_n.unwrap_or(usize::MAX)).map(result).collect();
    Ok(Json(json!({ "model": Host::default_reranker(), "results": results })))
}
