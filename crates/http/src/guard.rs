//! Decides from a request's head whether it is let in.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{AUTHORIZATION, CONTENT_LENGTH, HOST, HeaderName, ORIGIN};
use axum::middleware::Next;
use axum::response::Response;
use subtle::ConstantTimeEq;
use tokio::sync::TryAcquireError;

use crate::{MAX_BODY_BYTES, MAX_REQUESTS, Refusal, Shared};

pub async fn guard(State(shared): State<Arc<Shared>>, request: Request, next: Next) -> Result<Response, Refusal> {
    let (head, body) = request.into_parts();
    let header = |name: HeaderName| head.headers.get(name).map(|value| value.to_str().unwrap_or_default());
    // A web page can make a browser call this address, also under a name of its own that it points here.
    let is_own = |host: &str| {
        ["127.0.0.1", "localhost"]
            .iter()
            .any(|name| host.strip_suffix(&format!(":{}", shared.port)).unwrap_or(host).eq_ignore_ascii_case(name))
    };
    let is_own_page = |origin: &str| {
        origin.ends_with(&format!(":{}", shared.port)) && origin.strip_prefix("http://").is_some_and(is_own)
    };
    if !header(HOST).is_some_and(is_own) || !header(ORIGIN).is_none_or(is_own_page) {
        return Err(Refusal::new(
            StatusCode::FORBIDDEN,
            "foreign-caller",
            "Only programs on this computer are served, and no web pages.",
        ));
    }
    if head.uri.path() == "/health" && !shared.admitted.is_closed() {
        return Ok(next.run(Request::from_parts(head, body)).await);
    }

    let key = header(AUTHORIZATION)
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    if !key.is_some_and(|(_, key)| key.trim().as_bytes().ct_eq(shared.key.as_bytes()).into()) {
        return Err(Refusal::new(
            StatusCode::UNAUTHORIZED,
            "invalid_api_key",
            "Send the server's key as `Authorization: Bearer KEY`.",
        ));
    }
    if header(CONTENT_LENGTH).and_then(|length| length.parse::<u64>().ok()) > Some(MAX_BODY_BYTES as u64) {
        return Err(Refusal::too_large(format!(
            "A request may have at most {} MiB. Send it in parts.",
            MAX_BODY_BYTES >> 20
        )));
    }
    let _admitted = shared.admitted.try_acquire().map_err(|cause| match cause {
        TryAcquireError::NoPermits => Refusal::new(
            StatusCode::TOO_MANY_REQUESTS,
            "overloaded",
            format!("{MAX_REQUESTS} requests are under way. Try again soon."),
        ),
        TryAcquireError::Closed => {
            Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "stopped", "The server has been switched off.")
        }
    })?;
    Ok(next.run(Request::from_parts(head, body)).await)
}
