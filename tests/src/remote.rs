//! An embedding server that misbehaves as a test tells it to, and a library whose indexing has to use it.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::{Value, json};

use crate::answers::{count, list, text};
use crate::server::Server;
use crate::vectors::{assert_near, vector};
use crate::{Job, Kindred, Running, Signal, Worker, eventually, texts};

/// Starts each passage of `entries`, and no probe.
const ENTRY: &str = "Entry";

#[derive(Debug, Clone)]
pub struct Request {
    pub texts: Vec<String>,
    pub model: String,
    pub authorization: Option<String>,
    pub at: Instant,
}

impl Request {
    pub fn has_passages(&self) -> bool {
        self.texts.iter().any(|text| text.contains(ENTRY))
    }
}

pub enum Reply {
    Rows(Vec<Value>),
    /// With a status, a header and a body.
    Raw(u16, String, String),
    Endless,
    /// Nothing, until the caller leaves.
    Silence,
    HangUp,
}

impl Reply {
    pub fn status(status: u16) -> Self {
        Self::Raw(status, "Server: mock".into(), "{}".into())
    }
}

/// What `kindred serve` gives for these texts.
pub fn rows(server: &Server, texts: &[String]) -> Vec<Value> {
    list(&server.ask("/v1/embeddings", &json!({ "input": texts }))["data"]).to_vec()
}

pub struct Mock {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    /// `answer` also gets the number of earlier requests that had passages.
    pub fn start(answer: impl Fn(&Request, usize) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let (requests, answer) = (Arc::<Mutex<Vec<Request>>>::default(), Arc::new(answer));
        let seen = requests.clone();
        std::thread::spawn(move || {
            for connection in listener.incoming().flatten() {
                let (seen, answer) = (seen.clone(), answer.clone());
                std::thread::spawn(move || {
                    let request = receive(&connection)?;
                    let mut seen = seen.lock().unwrap();
                    let earlier = seen.iter().filter(|request| request.has_passages()).count();
                    seen.push(request.clone());
                    drop(seen);
                    send(connection, answer(&request, earlier)).ok()
                });
            }
        });
        Self { url, requests }
    }

    /// One that only passes requests on.
    pub fn honest(server: &Server) -> Self {
        let server = server.client();
        Self::start(move |request, _| Reply::Rows(rows(&server, &request.texts)))
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub fn has_seen(&self, words: &str) -> bool {
        self.requests().iter().flat_map(|request| &request.texts).any(|text| text.contains(words))
    }
}

fn receive(connection: &TcpStream) -> Option<Request> {
    let mut reader = BufReader::new(connection);
    let head = Vec::from_iter(reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()));
    let header = |name: &str| {
        let mut headers = head.iter().filter_map(|line| line.split_once(": "));
        headers.find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.to_owned())
    };
    let length = header("content-length").and_then(|length| length.parse().ok()).unwrap_or(0);
    let body: Value = serde_json::from_reader(reader.take(length)).unwrap_or_default();
    let texts = serde_json::from_value(body["input"].clone()).unwrap_or_default();
    let model = body["model"].as_str().unwrap_or_default().to_owned();
    head.first().map(|_| Request { texts, model, authorization: header("authorization"), at: Instant::now() })
}

fn send(mut connection: TcpStream, reply: Reply) -> std::io::Result<()> {
    match reply {
        Reply::Rows(rows) => {
            send(connection, Reply::Raw(200, "Server: mock".into(), json!({ "data": rows }).to_string()))
        }
        Reply::Raw(status, header, body) => {
            let head =
                format!("HTTP/1.1 {status} Mock\r\n{header}\r\nConnection: close\r\nContent-Length: {}", body.len());
            connection.write_all(format!("{head}\r\n\r\n{body}").as_bytes())
        }
        Reply::Endless => {
            connection.write_all(b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{\"data\": [")?;
            std::io::copy(&mut std::io::repeat(b' '), &mut connection).map(drop)
        }
        Reply::Silence => connection.read(&mut [0]).map(drop),
        Reply::HangUp => Ok(()),
    }
}

/// Writes a document of one short passage for each number, which ends in what `ending` gives for that. Returns how many.
pub fn entries(kindred: &Kindred, folder: &str, numbers: Range<u64>, ending: impl Fn(u64) -> String) -> u64 {
    for number in numbers.clone() {
        let paragraph = texts::paragraph(number);
        let sentence = paragraph.split_inclusive('.').next().unwrap();
        kindred.write(format!("{folder}/{number}.txt"), format!("{ENTRY} {number}. {sentence} {}", ending(number)));
    }
    numbers.end - numbers.start
}

/// A running `kindred watch` whose local engine stands still, so that its servers do all that they can.
pub struct Stalled<'a> {
    kindred: &'a Kindred,
    pub watch: Running,
    engine: Worker,
}

impl<'a> Stalled<'a> {
    /// The documents that `write` adds are all read before embedding starts.
    pub fn start(kindred: &'a Kindred, write: impl FnOnce() -> u64) -> Self {
        kindred.write("first.txt", "A heron stood in the reeds.");
        // With another device, the worker that embeds the first few texts would be replaced when many come.
        let mut watch = kindred.start(&["--verbose", "--device", "cpu", "watch"]);
        let engine = watch.next_worker(Job::Embedding, &[]);
        let lock = File::open(kindred.path("library/library.db-embedding.lock")).unwrap();
        lock.lock().unwrap();
        engine.signal(Signal::Stop);
        let added = write();
        eventually("the texts", || kindred.status(), |status| status["pending"] == added && status["unread"] == 0);
        Self { kindred, watch, engine }
    }

    /// Waits until the server with this place in the list is as wanted.
    #[track_caller]
    pub fn until(&self, server: usize, wanted: impl Fn(&Value) -> bool) -> Value {
        eventually("the server", || self.kindred.status()["remotes"][server].take(), wanted)
    }

    #[track_caller]
    pub fn until_stored(&self, server: usize, passages: u64) -> Value {
        self.until(server, |server| count(&server["passages"]) >= passages)
    }

    /// Lets the local engine go on, and asserts that each text then has the vector which that gives it. Returns the log.
    #[track_caller]
    pub fn finish(self) -> String {
        self.engine.signal(Signal::Continue);
        let status = eventually("all vectors", || self.kindred.status(), |status| status["pending"] == 0);
        assert_eq!(status["problems"], json!([]));
        let passages = self.kindred.run(&["export", "--include-private"]).json_lines();
        let texts = Vec::from_iter(passages.iter().map(|passage| text(&passage["text"])));
        for (passage, local) in passages.iter().zip(self.kindred.lines(&["embed"], &texts)) {
            assert_near(&passage["vector"], &vector(&local["embedding"]), 0.999, text(&passage["text"]));
        }
        self.watch.stderr()
    }
}
