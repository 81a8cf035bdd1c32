//! Downloads, against a small hub on this machine.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use kindred_models::{Error, Folder, Hub, Spec};
use sha2::{Digest, Sha256};
use tiny_http::{Header, Method, Request, Response, Server};

const SIZE: usize = 1_000_000;

fn file() -> Vec<u8> {
    (0..SIZE).map(|at| (at % 251) as u8).collect()
}

fn header(request: &Request, name: &'static str) -> Option<String> {
    request.headers().iter().find(|header| header.field.equiv(name)).map(|header| header.value.to_string())
}

/// How the hub answers a GET of the file, given the offsets asked for so far: a status and a body.
type Answer = fn(&[usize], Option<String>) -> (u16, Vec<u8>);

struct Scene {
    url: String,
    folder: tempfile::TempDir,
    offsets: Arc<Mutex<Vec<usize>>>,
}

fn scene(answer: Answer) -> Scene {
    let server = Server::http("127.0.0.1:0").unwrap();
    let scene = Scene {
        url: format!("http://{}", server.server_addr()),
        folder: tempfile::tempdir().unwrap(),
        offsets: Arc::default(),
    };
    let offsets = scene.offsets.clone();
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            let response = match (request.method(), request.url()) {
                (_, url) if url.contains("/ada/renamed/") => {
                    let location = Header::from_bytes("Location", url.replace("renamed", "tiny")).unwrap();
                    Response::from_data([]).with_status_code(307).with_header(location)
                }
                (_, "/api/models/ada/tiny/revision/main") => Response::from_data(
                    r#"{"sha": "c0ffee", "siblings": [{"rfilename": "tiny-Q4_0.gguf"}, {"rfilename": "tiny-Q8_0.gguf"}]}"#,
                ),
                (Method::Head, "/ada/tiny/resolve/c0ffee/tiny-Q8_0.gguf") => {
                    let hash: String = Sha256::digest(file()).iter().map(|byte| format!("{byte:02x}")).collect();
                    let headers = [
                        ("X-Linked-ETag", format!("\"{hash}\"")),
                        ("X-Linked-Size", SIZE.to_string()),
                        ("Location", "/storage".into()),
                    ];
                    let redirect = Response::from_data([]).with_status_code(302);
                    headers.iter().fold(redirect, |all, (name, value)| {
                        all.with_header(Header::from_bytes(*name, &**value).unwrap())
                    })
                }
                (Method::Get, "/ada/tiny/resolve/c0ffee/tiny-Q8_0.gguf") => {
                    let mut offsets = offsets.lock().unwrap();
                    offsets.push(
                        header(&request, "Range").unwrap().trim_matches(|c: char| !c.is_numeric()).parse().unwrap(),
                    );
                    let (status, body) = answer(&offsets, header(&request, "Authorization"));
                    Response::from_data(body).with_status_code(status)
                }
                _ => Response::from_data([]).with_status_code(404),
            };
            request.respond(response).ok();
        }
    });
    scene
}

fn the_rest(offsets: &[usize]) -> Vec<u8> {
    file()[*offsets.last().unwrap()..].to_vec()
}

impl Scene {
    fn fetch_as(&self, name: &str, token: Option<&str>, stop_at: u64) -> Result<PathBuf, Error> {
        let mut progress = |done, total| {
            assert_eq!(total, Some(SIZE as u64));
            if done >= stop_at { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        Folder(self.folder.path().into()).fetch(
            &Spec::parse(name).unwrap(),
            &Hub::new(&self.url, token.map(Into::into)),
            &mut progress,
        )
    }

    fn fetch(&self) -> Result<PathBuf, Error> {
        self.fetch_as("ada/tiny", None, u64::MAX)
    }

    fn installed(&self) -> Vec<Spec> {
        Folder(self.folder.path().into()).installed()
    }
}

#[test]
fn a_cancelled_download_resumes_and_is_then_not_fetched_again() {
    let hub = scene(|offsets, _| (206, the_rest(offsets)));
    assert!(matches!(hub.fetch_as("ada/tiny", None, 300_000), Err(Error::Cancelled)));
    assert_eq!(hub.installed(), []);
    assert_eq!(std::fs::read(hub.fetch().unwrap()).unwrap(), file());
    hub.fetch().unwrap();
    assert!(matches!(hub.offsets.lock().unwrap()[..], [0, 300_000..SIZE]));
    assert_eq!(hub.installed(), [Spec::parse("ada/tiny").unwrap()]);
}

#[test]
fn a_connection_that_keeps_dropping_still_gets_there() {
    let hub = scene(|offsets, _| (206, the_rest(offsets)[..200_000].to_vec()));
    assert_eq!(std::fs::read(hub.fetch().unwrap()).unwrap(), file());
}

#[test]
fn a_server_that_ignores_ranges_starts_the_file_again() {
    let hub = scene(|offsets, _| (200, file()[..if offsets.len() == 1 { 1000 } else { SIZE }].to_vec()));
    assert_eq!(std::fs::read(hub.fetch().unwrap()).unwrap(), file());
}

#[test]
fn a_wrong_hash_is_thrown_away() {
    let hub = scene(|offsets, _| (206, if offsets.len() == 1 { vec![7; SIZE] } else { the_rest(offsets) }));
    assert!(matches!(hub.fetch(), Err(Error::WrongHash(_))));
    assert_eq!(hub.installed(), []);
    assert_eq!(std::fs::read(hub.fetch().unwrap()).unwrap(), file());
}

#[test]
fn a_renamed_repository_is_checked_too() {
    let hub = scene(|offsets, _| (206, if offsets.len() == 1 { vec![7; SIZE] } else { the_rest(offsets) }));
    assert!(matches!(hub.fetch_as("ada/renamed", None, u64::MAX), Err(Error::WrongHash(_))));
    assert_eq!(std::fs::read(hub.fetch_as("ada/renamed", None, u64::MAX).unwrap()).unwrap(), file());
}

#[test]
fn a_model_of_the_catalogue_that_is_missing_is_not_called_misspelt() {
    let error = scene(|_, _| unreachable!()).fetch_as("all-MiniLM-L6-v2", None, u64::MAX).unwrap_err();
    assert!(matches!(&error, Error::Unavailable(name) if name == "all-MiniLM-L6-v2"), "{error}");
}

#[test]
fn a_missing_repository_or_file_is_named() {
    let hub = scene(|_, _| unreachable!());
    for name in ["ada/huge", "ada/tiny/other.gguf"] {
        let error = hub.fetch_as(name, None, u64::MAX).unwrap_err();
        assert!(matches!(&error, Error::NotFound(missing) if missing == name), "{error}");
    }
}

#[test]
fn a_private_repository_asks_for_the_token_and_takes_it() {
    let hub = scene(
        |offsets, token| {
            if token.as_deref() == Some("Bearer secret") { (206, the_rest(offsets)) } else { (401, vec![]) }
        },
    );
    assert!(hub.fetch().unwrap_err().to_string().contains("HF_TOKEN"));
    assert!(hub.fetch_as("ada/tiny", Some("secret"), u64::MAX).unwrap().exists());
}

#[test]
fn a_rate_limit_is_waited_out_and_then_reported() {
    let brief = scene(|offsets, _| if offsets.len() == 1 { (429, vec![]) } else { (206, the_rest(offsets)) });
    assert!(brief.fetch().unwrap().exists());
    assert!(matches!(scene(|_, _| (429, vec![])).fetch(), Err(Error::RateLimited(_))));
}

#[test]
fn with_no_network_the_message_says_how_to_use_a_local_file() {
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let hub = Scene { url: format!("http://{closed}"), folder: tempfile::tempdir().unwrap(), offsets: Arc::default() };
    let error = hub.fetch_as("all-MiniLM-L6-v2", None, u64::MAX).unwrap_err();
    assert_eq!(error.code(), kindred_types::Code::NoNetwork);
    assert!(error.to_string().contains("--model PATH"), "{error}");
}
