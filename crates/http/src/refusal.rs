//! Errors in OpenAI's shape.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use kindred_library::Code;
use serde::de::DeserializeOwned;
use serde_json::json;

pub struct Refusal {
    status: StatusCode,
    code: &'static str,
    message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, code: &'static str, message: impl Into<String>) -> Self {
        Self { status, code, message: message.into() }
    }

    pub fn bad_request(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "bad-request", message)
    }

    pub fn too_large(message: impl Into<String>) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too-large", message)
    }
}

impl From<kindred_library::Error> for Refusal {
    fn from(error: kindred_library::Error) -> Self {
        let status = match error.code {
            Code::Usage => StatusCode::BAD_REQUEST,
            Code::NotFound => StatusCode::NOT_FOUND,
            Code::ModelMissing | Code::ModelChanged | Code::NoNetwork => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, error.code.as_str(), error.message)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let kind = match self.status {
            StatusCode::TOO_MANY_REQUESTS => "rate_limit_error",
            status if status.is_server_error() => "server_error",
            _ => "invalid_request_error",
        };
        (
            self.status,
            Json(json!({ "error": { "message": self.message, "type": kind, "param": null, "code": self.code } })),
        )
            .into_response()
    }
}

/// A body of JSON, whatever its content type says: `curl -d` sends another.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Self, Refusal> {
        let unread = |cause: axum::extract::rejection::BytesRejection| match cause.status() {
            StatusCode::PAYLOAD_TOO_LARGE => Refusal::too_large(cause.body_text()),
            _ => Refusal::bad_request(cause.body_text()),
        };
        let bytes = Bytes::from_request(request, state).await.map_err(unread)?;
        serde_json::from_slice(&bytes)
            .map(Self)
            .map_err(|cause| Refusal::bad_request(format!("The body does not fit this route: {cause}.")))
    }
}
