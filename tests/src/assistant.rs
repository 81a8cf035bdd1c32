//! An assistant that talks to `kindred mcp` over standard input and output.

use std::io::Write;
use std::process::{ChildStdin, Command};

use serde_json::{Value, json};

use crate::answers::text;
use crate::{Run, Running, eventually};

pub struct Assistant {
    server: Running,
    input: ChildStdin,
    asked: u64,
}

impl Assistant {
    pub fn connect(command: &mut Command) -> Self {
        let (server, input) = Running::converse(command);
        let mut assistant = Self { server, input, asked: 0 };
        let client = json!({ "name": "tests", "version": "1" });
        let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
        assert!(assistant.request("initialize", hello)["result"]["capabilities"]["tools"].is_object());
        writeln!(assistant.input, "{}", json!({ "jsonrpc": "2.0", "method": "notifications/initialized" })).unwrap();
        assistant
    }

    /// The whole reply. It fails if the server writes anything but JSON.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.asked += 1;
        let request = json!({ "jsonrpc": "2.0", "id": self.asked, "method": method, "params": params });
        writeln!(self.input, "{request}").unwrap();
        let reply = || {
            assert!(!self.server.has_ended(), "{}", self.server.stderr());
            let said = self.server.stdout();
            let whole_lines = said.split_inclusive('\n').filter(|line| line.ends_with('\n'));
            whole_lines.map(|line| serde_json::from_str::<Value>(line).unwrap()).find(|reply| reply["id"] == self.asked)
        };
        eventually(&format!("a reply to {request}"), reply, Option::is_some).unwrap()
    }

    /// A tool's answer, or the words of its refusal.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<Value, String> {
        let reply = self.request("tools/call", json!({ "name": tool, "arguments": arguments }));
        if let Some(error) = reply.get("error") {
            return Err(text(&error["message"]).to_owned());
        }
        let said = text(&reply["result"]["content"][0]["text"]);
        if reply["result"]["isError"] == true { Err(said.to_owned()) } else { Ok(serde_json::from_str(said).unwrap()) }
    }

    /// Closes the server's input, and waits for it to end.
    pub fn leave(self) -> Run {
        drop(self.input);
        self.server.wait()
    }
}
