//! Ports and HTTP on this computer.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, OnceLock};

use ureq::Agent;

use crate::wait::DEADLINE;

/// An HTTP client that uses no proxy, and takes every status for an answer.
pub fn agent() -> Agent {
    let config = Agent::config_builder().proxy(None).http_status_as_error(false).max_idle_connections(0);
    config.timeout_global(Some(DEADLINE)).build().into()
}

/// A port that was free a moment ago.
pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// A port that refuses every connection. It is the near end of a connection that stays open, so nobody else gets it.
pub fn closed_port() -> u16 {
    static HELD: OnceLock<(TcpStream, TcpListener)> = OnceLock::new();
    let (near, _) = HELD.get_or_init(|| {
        let far = TcpListener::bind("127.0.0.1:0").unwrap();
        (TcpStream::connect(far.local_addr().unwrap()).unwrap(), far)
    });
    near.local_addr().unwrap().port()
}

/// A hub that gives every request this status, and the first line of each request so far.
pub fn hub_answering(status: &'static str) -> (String, Arc<Mutex<String>>) {
    let requests = Arc::new(Mutex::new(String::new()));
    let noted = requests.clone();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut lines = BufReader::new(&stream).lines().map_while(Result::ok);
            noted.lock().unwrap().extend(lines.next());
            lines.find(String::is_empty);
            write!(stream, "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n").ok();
        }
    });
    (address, requests)
}
