//! A running `kindred serve`, and a client of it.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::Value;

use crate::answers::text;
use crate::loopback::agent;
use crate::wait::DEADLINE;
use crate::{Kindred, Running, eventually};

pub struct Server {
    pub port: u16,
    pub key: String,
    process: Option<Running>,
}

impl Server {
    /// Starts one on any free port, with the key that it prints.
    pub fn start(kindred: &Kindred) -> Self {
        Self::start_with(kindred, &[])
    }

    pub fn start_with(kindred: &Kindred, flags: &[&str]) -> Self {
        let process = kindred.start(&[&["--json", "serve", "--port", "0"], flags].concat());
        let said = eventually("the address", || (process.stdout(), process.stderr()), |said| said.0.ends_with('\n'));
        let said: Value = serde_json::from_str(&said.0).unwrap();
        Self { process: Some(process), ..Self::at(text(&said["address"]), text(&said["key"])) }
    }

    /// One that the window runs.
    pub fn at(address: &str, key: &str) -> Self {
        let port = address.strip_prefix("http://127.0.0.1:").unwrap().parse().unwrap();
        Self { port, key: key.to_owned(), process: None }
    }

    /// One more caller of it.
    pub fn client(&self) -> Self {
        Self { port: self.port, key: self.key.clone(), process: None }
    }

    pub fn process(&self) -> &Running {
        self.process.as_ref().unwrap()
    }

    /// Posts with the key, and returns the status and the answer.
    #[track_caller]
    pub fn post(&self, route: &str, body: &Value) -> (u16, Value) {
        let request = agent().post(format!("http://127.0.0.1:{}{route}", self.port));
        let mut reply = request.header("Authorization", format!("Bearer {}", self.key)).send_json(body).unwrap();
        (reply.status().as_u16(), reply.body_mut().read_json().unwrap())
    }

    /// Posts a request that must succeed.
    #[track_caller]
    pub fn ask(&self, route: &str, body: &Value) -> Value {
        let (status, answer) = self.post(route, body);
        assert_eq!(status, 200, "{answer}");
        answer
    }

    /// The headers of a request that is let in.
    pub fn own_headers(&self) -> [String; 2] {
        [format!("Host: 127.0.0.1:{}", self.port), format!("Authorization: Bearer {}", self.key)]
    }

    /// Sends the head of a request, such as `GET /health`, with exactly these headers and no body.
    pub fn send_head(&self, request: &str, headers: &[&str]) -> TcpStream {
        let mut connection = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        connection.set_read_timeout(Some(DEADLINE)).unwrap();
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        connection.write_all(format!("{request} HTTP/1.1\r\n{headers}\r\n").as_bytes()).unwrap();
        connection
    }

    /// The status with which such a head is answered.
    pub fn status_of(&self, request: &str, headers: &[&str]) -> u16 {
        next_status(&self.send_head(request, headers))
    }
}

pub fn next_status(connection: &TcpStream) -> u16 {
    let line = BufReader::new(connection).lines().next().unwrap().unwrap();
    line.split(' ').nth(1).unwrap().parse().unwrap()
}
