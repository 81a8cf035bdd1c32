//! The WebDriver session in which the app runs.

use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde_json::{Value, json};
use ureq::Agent;

use super::Desktop;
use crate::answers::text;
use crate::loopback::{agent, free_port};
use crate::{Running, until};

const ENDED: &str = "The app ended with status";

/// Dropping it kills the app.
pub struct Driver {
    agent: Agent,
    session: String,
    pub process: Running,
}

impl Driver {
    pub fn start(desktop: &Desktop, app: &Path, args: &[&Path]) -> Self {
        // The driver and the app each take a port that was free a moment ago, so no other test may start meanwhile.
        static STARTING: Mutex<()> = Mutex::new(());
        let _alone = STARTING.lock().unwrap_or_else(PoisonError::into_inner);
        let (port, mut command) = (free_port(), desktop.program("WebKitWebDriver"));
        command.args(["--host=127.0.0.1", &format!("--port={port}")]).env("TAURI_WEBVIEW_AUTOMATION", "true");
        let process = Running::start(&mut command, b"");
        until("WebKitWebDriver", || TcpStream::connect(("127.0.0.1", port)).is_ok());

        let mut driver = Self { agent: agent(), session: format!("http://127.0.0.1:{port}/session"), process };
        // The driver does not notice an app that ends, and would wait for it until the deadline.
        let shell = ["-c", &format!(r#""$0" "$@"; echo "{ENDED} $?" >&2"#)].map(PathBuf::from);
        let args: Vec<&Path> = shell.iter().map(PathBuf::as_path).chain([app]).chain(args.iter().copied()).collect();
        let app = json!({ "binary": "/bin/sh", "args": args });
        let wanted = json!({ "webkitgtk:browserOptions": app, "timeouts": { "script": 120_000 } });
        let request = driver.agent.post(&driver.session);
        let asking =
            std::thread::spawn(move || request.send_json(json!({ "capabilities": { "alwaysMatch": wanted } })));
        until("the app to start", || asking.is_finished() || driver.log().contains(ENDED));
        assert!(asking.is_finished(), "the app did not start:\n{}", driver.log());
        match asking.join().unwrap().and_then(|mut reply| reply.body_mut().read_json::<Value>()) {
            Ok(reply) if reply["value"]["sessionId"].is_string() => {
                driver.session = format!("{}/{}", driver.session, text(&reply["value"]["sessionId"]));
                driver
            }
            other => panic!("the app did not start: {other:?}\n{}", driver.log()),
        }
    }

    /// The command's value, or the driver's reason for refusing it.
    pub fn post(&self, command: &str, body: Value) -> Result<Value, Value> {
        let mut reply = self.agent.post(format!("{}{command}", self.session)).send_json(body).unwrap();
        let value = reply.body_mut().read_json::<Value>().unwrap()["value"].take();
        if reply.status().is_success() { Ok(value) } else { Err(value) }
    }

    /// The driver's names for the app's windows.
    pub fn handles(&self) -> Value {
        let mut reply = self.agent.get(format!("{}/window/handles", self.session)).call().unwrap();
        reply.body_mut().read_json::<Value>().unwrap()["value"].take()
    }

    /// What the app and the driver have written to standard error.
    pub fn log(&self) -> String {
        self.process.stderr()
    }
}
