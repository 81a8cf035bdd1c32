//! Downloads from Hugging Face: resumed, retried and checked.

use std::fs::{self, File, OpenOptions};
use std::io::{Read, Seek, Write};
use std::net::IpAddr;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use sha2::{Digest, Sha256};
use ureq::http::{Response, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, RequestBuilder, typestate::WithoutBody};

use crate::Error;

/// Tries in a row that bring no new bytes, before a download fails.
const ATTEMPTS: u32 = 3;
const MOST_REDIRECTS: usize = 5;
const RETRY_PAUSE: Duration = Duration::from_millis(500);
const SILENCE: Duration = Duration::from_secs(120);
/// The most that a repository's configuration or tokenizer may take.
const SMALL_FILE_BYTES: u64 = 100 << 20;

/// Is told the bytes done and the bytes in all, and may cancel.
pub type Progress<'a> = &'a mut dyn FnMut(u64, Option<u64>) -> ControlFlow<()>;

pub struct Hub {
    agent: Agent,
    endpoint: String,
    token: Option<String>,
    /// There is a token, but anyone on the network could read it.
    withholds_token: bool,
}

/// A repository at one commit.
pub(crate) struct Revision {
    pub repository: String,
    pub commit: String,
}

impl Hub {
    /// Honours `HF_ENDPOINT`, `HF_TOKEN` and the usual proxy variables.
    pub fn from_env() -> Self {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        Self::new(variable("HF_ENDPOINT").as_deref().unwrap_or("https://huggingface.co"), variable("HF_TOKEN"))
    }

    pub fn new(endpoint: &str, token: Option<String>) -> Self {
        let config = Agent::config_builder()
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .redirect_auth_headers(ureq::config::RedirectAuthHeaders::SameHost)
            .user_agent(concat!("kindred/", env!("CARGO_PKG_VERSION")))
            .timeout_connect(Some(Duration::from_secs(20)))
            .timeout_per_read(Some(SILENCE));
        let withholds_token = token.is_some() && !is_private_channel(endpoint);
        let token = token.filter(|_| !withholds_token);
        Self {
            agent: config.build().into(),
            endpoint: endpoint.trim_end_matches('/').to_owned(),
            token,
            withholds_token,
        }
    }

    /// The latest commit of a repository, and its files.
    pub(crate) fn latest(&self, repository: &str) -> Result<(Revision, Vec<String>), Error> {
        #[derive(Deserialize)]
        struct Listing {
            sha: String,
            siblings: Vec<Sibling>,
        }
        #[derive(Deserialize)]
        struct Sibling {
            rfilename: String,
        }
        let url = format!("{}/api/models/{repository}/revision/main", self.endpoint);
        let listing: Listing =
            self.retry(repository, || self.signed(self.agent.get(&url)).call()?.body_mut().read_json())?;
        let files = listing.siblings.into_iter().map(|sibling| sibling.rfilename).collect();
        Ok((Revision { repository: repository.to_owned(), commit: listing.sha }, files))
    }

    /// A small file's content, or `None` if the repository has no such file.
    pub(crate) fn read(&self, revision: &Revision, file: &str) -> Result<Option<Vec<u8>>, Error> {
        let get = || self.signed(self.agent.get(self.url(revision, file))).call();
        match self.retry(&revision.repository, || get()?.body_mut().with_config().limit(SMALL_FILE_BYTES).read_to_vec())
        {
            Err(Error::NotFound(_)) => Ok(None),
            other => other.map(Some),
        }
    }

    /// Completes the file at `part`, and checks it against `sha256` or else the hash that the hub reports.
    pub(crate) fn download(
        &self,
        revision: &Revision,
        file: &str,
        sha256: Option<&str>,
        part: &Path,
        progress: Progress,
    ) -> Result<(), Error> {
        let (name, url) = (format!("{}/{file}", revision.repository), self.url(revision, file));
        let (reported, total) = self.hash_and_size(&name, &url)?;

        let mut out =
            OpenOptions::new().create(true).truncate(false).write(true).open(part).map_err(Error::io(part))?;
        let mut failures = 0;
        loop {
            let before = out.metadata().map_err(Error::io(part))?.len();
            if total.is_some_and(|total| before >= total) {
                break;
            }
            let get = || self.signed(self.agent.get(&url)).header("Range", format!("bytes={before}-")).call();
            let mut response = self.retry(&name, get)?;
            // A server that ignores the range sends the whole file.
            let start = if response.status() == 206 { before } else { 0 };
            out.set_len(start).and_then(|()| out.seek(std::io::SeekFrom::End(0))).map_err(Error::io(part))?;

            let (mut body, mut done, mut buffer) = (response.body_mut().as_reader(), start, vec![0; 1 << 18]);
            let cause = loop {
                if progress(done, total).is_break() {
                    return Err(Error::Cancelled);
                }
                match body.read(&mut buffer) {
                    Ok(0) => break total.is_some_and(|total| done < total).then(|| "the connection closed".to_owned()),
                    Ok(count) => {
                        out.write_all(&buffer[..count]).map_err(Error::io(part))?;
                        done += count as u64;
                    }
                    Err(error) => break Some(error.to_string()),
                }
            };
            let Some(cause) = cause else { break };
            failures = if done > before { 0 } else { failures + 1 };
            if failures == ATTEMPTS {
                return Err(self.no_network(&name, cause));
            }
        }
        out.sync_all().map_err(Error::io(part))?;

        if let Some(expected) = sha256.or(reported.as_deref())
            && hash(part).map_err(Error::io(part))? != expected
        {
            fs::remove_file(part).map_err(Error::io(part))?;
            return Err(Error::WrongHash(name));
        }
        Ok(())
    }

    /// The SHA-256 and the size that the hub reports for a file. A repository that was renamed, and a mirror, redirect
    /// to the answer that has them. The storage that this redirects to in turn has an ETag of another kind.
    fn hash_and_size(&self, name: &str, url: &str) -> Result<(Option<String>, Option<u64>), Error> {
        let mut url = url.to_owned();
        for _ in 0..MOST_REDIRECTS {
            let is_own = origin(&url) == origin(&self.endpoint);
            let head = self.retry(name, || {
                let request = self.agent.head(&url);
                (if is_own { self.signed(request) } else { request }).config().max_redirects(0).build().call()
            })?;
            let is_file = head.status().is_success();
            let own = |linked: &str, plain: &str| {
                header(&head, linked).or(header(&head, plain).filter(|_| is_file && is_own))
            };
            let etag = own("x-linked-etag", "etag").map(|etag| etag.trim_start_matches("W/").trim_matches('"'));
            match header(&head, "location").filter(|_| etag.is_none() && !is_file) {
                Some(path) if path.starts_with('/') => url = format!("{}{path}", origin(&url)),
                Some(other) if other.contains("://") => url = other.to_owned(),
                _ => {
                    let hash = etag.filter(|etag| etag.len() == 64).map(str::to_owned);
                    return Ok((hash, own("x-linked-size", "content-length").and_then(|size| size.parse().ok())));
                }
            }
        }
        Err(self.no_network(name, "it redirects without end".to_owned()))
    }

    fn url(&self, revision: &Revision, file: &str) -> String {
        format!("{}/{}/resolve/{}/{file}", self.endpoint, revision.repository, revision.commit)
    }

    fn signed(&self, request: RequestBuilder<WithoutBody>) -> RequestBuilder<WithoutBody> {
        match &self.token {
            Some(token) => request.header("Authorization", format!("Bearer {token}")),
            None => request,
        }
    }

    /// Asks again while the hub says that it is busy.
    fn retry<T>(&self, name: &str, request: impl Fn() -> Result<T, ureq::Error>) -> Result<T, Error> {
        let mut answer = request();
        for attempt in 1..ATTEMPTS {
            if matches!(answer, Err(ureq::Error::StatusCode(429 | 500..))) {
                std::thread::sleep(RETRY_PAUSE * attempt);
                answer = request();
            }
        }
        answer.map_err(|error| match error {
            ureq::Error::StatusCode(404) => Error::NotFound(name.to_owned()),
            ureq::Error::StatusCode(401 | 403) if self.withholds_token => Error::TokenWithheld(name.to_owned()),
            ureq::Error::StatusCode(401 | 403) => Error::Refused(name.to_owned()),
            ureq::Error::StatusCode(429) => Error::RateLimited(name.to_owned()),
            ureq::Error::StatusCode(status) => Error::Status { name: name.to_owned(), status },
            other => self.no_network(name, other.to_string()),
        })
    }

    fn no_network(&self, name: &str, cause: String) -> Error {
        Error::NoNetwork { host: self.endpoint.clone(), name: name.to_owned(), cause }
    }
}

/// The scheme, host and port of an address.
fn origin(url: &str) -> &str {
    url.match_indices('/').nth(2).map_or(url, |(path, _)| &url[..path])
}

/// Whether nobody on the network can read what is sent there.
fn is_private_channel(endpoint: &str) -> bool {
    let Ok(uri) = endpoint.parse::<Uri>() else { return false };
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    let is_loopback = host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    uri.scheme_str() == Some("https") || is_loopback
}

fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn hash(path: &Path) -> std::io::Result<String> {
    let (mut file, mut hasher, mut buffer) = (File::open(path)?, Sha256::new(), vec![0; 1 << 18]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex(&hasher.finalize())),
            count => hasher.update(&buffer[..count]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_token_goes_only_over_https_or_to_this_computer() {
        for (endpoint, is_sent) in [
            ("https://hub.example", true),
            ("http://localhost:8080", true),
            ("http://[::1]:8080/hub", true),
            ("http://hub.example", false),
            ("http://127.0.0.1.example", false),
        ] {
            assert_eq!(Hub::new(endpoint, Some("made-up".into())).token.is_some(), is_sent, "{endpoint}");
        }
    }
}
