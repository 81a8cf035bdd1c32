//! One request to `/embeddings`, and its answer.

use std::time::{Duration, SystemTime};

use base64::Engine;
use kindred_types::to_unit_length;
use serde::Deserialize;
use ureq::Agent;
use ureq::http::header::{AUTHORIZATION, DATE, RETRY_AFTER};
use ureq::http::{HeaderMap, HeaderValue};
use ureq::tls::{RootCerts, TlsConfig};

use crate::address::Address;
use crate::fault::Fault;
use crate::pace::MOST_REQUESTS;

const CONNECTING: Duration = Duration::from_secs(10);
/// Servers close a quiet connection after as little as five seconds, and a request that meets that is lost.
const KEPT_IDLE: Duration = Duration::from_secs(4);
/// An answer may have this much for each number, as indented JSON does, and this much beside them.
const NUMBER_BYTES: usize = 48;
const SPARE_BYTES: usize = 1 << 20;
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(24 * 3600);

#[derive(Clone)]
pub struct Client {
    agent: Agent,
    endpoint: String,
    model: String,
    key: Option<HeaderValue>,
    dimensions: usize,
}

#[derive(Deserialize)]
struct Response {
    data: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    index: Option<usize>,
    embedding: Numbers,
}

/// Some servers give numbers though base64 was asked for.
#[derive(Deserialize)]
#[serde(untagged)]
enum Numbers {
    Base64(String),
    Plain(Vec<f32>),
}

impl Client {
    /// An empty `model` asks for the one that the server has.
    pub fn new(address: &Address, model: String, key: Option<HeaderValue>, dimensions: usize) -> Self {
        let config = Agent::config_builder()
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .user_agent(concat!("kindred/", env!("CARGO_PKG_VERSION")))
            .proxy(ureq::Proxy::try_from_env().filter(|_| address.may_use_proxy()))
            // A redirect would take the text, and perhaps the key, to a host that the user did not name.
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_connect(Some(CONNECTING))
            .max_idle_age(KEPT_IDLE)
            .max_idle_connections(MOST_REQUESTS)
            .max_idle_connections_per_host(MOST_REQUESTS);
        Self { agent: config.build().into(), endpoint: address.endpoint(), model, key, dimensions }
    }

    /// A vector of length 1 for each text, in order.
    pub async fn embed(&self, texts: Vec<String>, timeout: Duration) -> Result<Vec<Vec<f32>>, Fault> {
        let client = self.clone();
        let answer = tokio::task::spawn_blocking(move || client.post(&texts, timeout)).await;
        answer.map_err(|panic| Fault::Local(panic.into()))?
    }

    fn post(&self, texts: &[String], timeout: Duration) -> Result<Vec<Vec<f32>>, Fault> {
        let mut request = self.agent.post(&self.endpoint).content_type("application/json");
        if let Some(key) = &self.key {
            request = request.header(AUTHORIZATION, key);
        }
        let body = serde_json::json!({ "model": self.model, "input": texts, "encoding_format": "base64" });
        let mut response = request.config().timeout_global(Some(timeout)).build().send(body.to_string())?;
        if !response.status().is_success() {
            return Err(Fault::Status(response.status().as_u16(), retry_after(response.headers())));
        }
        let limit = texts.len() * self.dimensions * NUMBER_BYTES + SPARE_BYTES;
        vectors(&response.body_mut().with_config().limit(limit as u64).read_to_vec()?, texts.len())
    }
}

impl From<ureq::Error> for Fault {
    fn from(cause: ureq::Error) -> Self {
        match cause {
            ureq::Error::Timeout(ureq::Timeout::Connect) => Self::Unreachable("no connection was made".to_owned()),
            ureq::Error::Timeout(_) => Self::TooSlow,
            ureq::Error::BodyExceedsLimit(_) => Self::Garbled("is far too long"),
            ureq::Error::Protocol(_) => Self::Garbled("is not HTTP"),
            ureq::Error::Io(cause) => Self::Unreachable(cause.to_string()),
            other => Self::Unreachable(other.to_string()),
        }
    }
}

fn vectors(body: &[u8], count: usize) -> Result<Vec<Vec<f32>>, Fault> {
    let Response { data } = serde_json::from_slice(body).map_err(|_| Fault::Garbled("is not a list of vectors"))?;
    let mut rows =
        Vec::from_iter(data.into_iter().enumerate().map(|(at, row)| (row.index.unwrap_or(at), row.embedding)));
    rows.sort_by_key(|(index, _)| *index);
    if !rows.iter().map(|(index, _)| *index).eq(0..count) {
        return Err(Fault::Garbled("does not have one row for each text"));
    }
    let unit = |(_, numbers): (usize, Numbers)| {
        let mut vector = match numbers {
            Numbers::Plain(vector) => vector,
            Numbers::Base64(text) => {
                let bytes = base64::engine::general_purpose::STANDARD.decode(text).ok()?;
                bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
            }
        };
        to_unit_length(&mut vector).then_some(vector)
    };
    rows.into_iter().map(unit).collect::<Option<_>>().ok_or(Fault::Garbled("has a vector of NaN or zeros"))
}

/// It is a number of seconds, or a date by the server's clock.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = |name| headers.get(name)?.to_str().ok();
    let date = |name| httpdate::parse_http_date(text(name)?).ok();
    let wait = match text(RETRY_AFTER)?.parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok()?,
        Err(_) => date(RETRY_AFTER)?.duration_since(date(DATE).unwrap_or_else(SystemTime::now)).ok()?,
    };
    Some(wait.min(LONGEST_RETRY_AFTER))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_go_by_their_index_and_an_answer_with_a_flaw_is_refused_whole() {
        let of = |rows: &str| vectors(format!(r#"{{"data": [{rows}]}}"#).as_bytes(), 2);
        let second = r#"{"index": 1, "embedding": [0, 2]}"#;
        let both = of(&format!(r#"{second}, {{"index": 0, "embedding": "AACAPwAAAAA="}}"#));
        assert_eq!(both, Ok(vec![vec![1.0, 0.0], vec![0.0, 1.0]]));
        assert!(of(second).is_err() && of(&[second, second].join(",")).is_err());
        for numbers in ["[0, 0]", "[NaN, 1]", "[null, 1]", "[1e99, 1]", "[]", r#""AADAfwAAgD8=""#, r#""?""#] {
            assert!(of(&format!(r#"{{"index": 0, "embedding": {numbers}}}, {second}"#)).is_err(), "{numbers}");
        }
    }

    #[test]
    fn retry_after_is_seconds_or_a_date_by_the_servers_clock() {
        let seconds = |value: &'static str| {
            let headers = [(RETRY_AFTER, value), (DATE, "Sun, 06 Nov 1994 08:49:00 GMT")];
            let headers = HeaderMap::from_iter(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
            retry_after(&headers).map(|wait| wait.as_secs())
        };
        let waits = ["7", "Sun, 06 Nov 1994 08:49:37 GMT", "99999999999", "-1", "soon"].map(seconds);
        assert_eq!(waits, [Some(7), Some(37), Some(24 * 3600), None, None]);
    }
}
