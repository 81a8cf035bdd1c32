//! Serves a library to other programs on this computer: embeddings, reranking and search.

mod embeddings;
mod guard;
mod refusal;
mod rerank;

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use kindred_library::types::{Filters, Rerank, Results, SearchRequest};
use kindred_library::{Bounds, Code, Error, Library};
use refusal::{Body, Refusal};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

pub const DEFAULT_PORT: u16 = 7431;
/// The limits past which a request is refused at once: with 413, or for the last with 429.
const MAX_BODY_BYTES: usize = 8 << 20;
const MAX_TEXTS: usize = 2048;
const MAX_HITS: u32 = 1000;
const MAX_REQUESTS: usize = 64;

pub struct Server {
    listener: TcpListener,
    pub address: SocketAddr,
    pub key: String,
    library: Library,
}

struct Shared {
    library: Library,
    key: String,
    port: u16,
    admitted: Semaphore,
}

impl Server {
    /// `KINDRED_API_KEY`, if it is set.
    pub fn chosen_key() -> Option<String> {
        std::env::var("KINDRED_API_KEY").ok().filter(|key| !key.is_empty())
    }

    /// Listens on the loopback address. Port 0 takes any free one. The key is the chosen one, or else the library's.
    /// Callers see the library within `bounds`.
    pub async fn bind(library: &Library, bounds: Bounds, port: u16) -> Result<Self, Error> {
        let key = Self::chosen_key().map_or_else(|| library.api_key(), Ok)?;
        let library = library.view(bounds)?;
        let taken = |cause: std::io::Error| {
            Error::new(
                Code::PortInUse,
                format!("Port {port} cannot be used: {cause}. Stop the program that has it, or choose another."),
            )
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(taken)?;
        Ok(Self { address: listener.local_addr().map_err(taken)?, listener, key, library })
    }

    /// The library as callers see it.
    pub fn view(&self) -> &Library {
        &self.library
    }

    /// Serves until the future is dropped. Connections that are open then get no more answers.
    pub async fn run(self) -> std::io::Result<()> {
        struct Closing(Arc<Shared>);
        impl Drop for Closing {
            fn drop(&mut self) {
                self.0.admitted.close();
            }
        }

        let Self { listener, address, key, library } = self;
        let shared = Arc::new(Shared { library, key, port: address.port(), admitted: Semaphore::new(MAX_REQUESTS) });
        let _closing = Closing(shared.clone());
        let routes = Router::new()
            .route("/health", get(async || Json(json!({ "status": "ok" }))))
            .route("/v1/models", get(models))
            .route("/v1/embeddings", post(embeddings::openai))
            .route("/embedding", post(embeddings::llama_server))
            .route("/embeddings", post(embeddings::openai_or_llama_server))
            .route("/api/embed", post(embeddings::ollama))
            .route("/rerank", post(rerank::rerank))
            .route("/v1/rerank", post(rerank::rerank))
            .route("/v2/rerank", post(rerank::rerank))
            .route("/v1/search", post(search))
            .fallback(async || Refusal::new(StatusCode::NOT_FOUND, "not-found", "There is no such route."))
            .method_not_allowed_fallback(async || {
                Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "wrong-method", "This route takes another method.")
            })
            .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
            .layer(middleware::from_fn_with_state(shared.clone(), guard::guard))
            .with_state(shared);
        axum::serve(listener, routes).await
    }
}

async fn models(State(shared): State<Arc<Shared>>) -> Result<Json<Value>, Refusal> {
    let mut names = shared.library.embedder_names()?;
    names.push(kindred_library::Host::default_reranker().to_owned());
    let model = |id: String| json!({ "id": id, "object": "model", "created": 0, "owned_by": "kindred" });
    Ok(Json(json!({ "object": "list", "data": Value::from_iter(names.into_iter().map(model)) })))
}

async fn search(
    State(shared): State<Arc<Shared>>,
    Body(mut body): Body<serde_json::Map<String, Value>>,
) -> Result<Json<Results>, Refusal> {
    body.retain(|_, value| !value.is_null());
    if !body.contains_key("query") {
        return Err(Refusal::bad_request("`query` is missing."));
    }
    // Beside the query, a filter may also have the name that it has inside `filters`.
    for (field, name) in [("within", "in"), ("types", "type"), ("sender", "from")] {
        if !body.contains_key(name)
            && let Some(value) = body.remove(field)
        {
            body.insert(name.to_owned(), value);
        }
    }
    let filters = Filters::take_from(&mut body).map_err(|error| Refusal::bad_request(error.message))?;
    for name in ["like", "unlike"] {
        let Some(Value::Array(marks)) = body.get_mut(name) else { continue };
        for mark in marks.iter_mut().filter(|mark| mark.is_string()) {
            *mark = json!({ "path": mark });
        }
    }
    let rerank = match body.remove("rerank") {
        None => Rerank::Auto,
        Some(Value::Bool(true)) => Rerank::On,
        Some(Value::Bool(false)) => Rerank::Off,
        Some(_) => return Err(Refusal::bad_request("`rerank` must be true or false.")),
    };
    let mut request: SearchRequest =
        serde_json::from_value(body.into()).map_err(|cause| Refusal::bad_request(cause.to_string()))?;
    if let Some(twice) = filters.kinds().find(|&kind| !request.filters.values(kind).is_empty()) {
        return Err(Refusal::bad_request(format!("`{}` is given twice. Leave it out of `filters`.", twice.name())));
    }
    request.filters.merge(filters);
    request.rerank = rerank;
    if request.limit > Some(MAX_HITS) {
        return Err(Refusal::too_large(format!("`limit` may be at most {MAX_HITS}.")));
    }
    Ok(Json(shared.library.search(&request).await?))
}
