//! What other programs need in order to reach this library.

use kindred_types::paths::shown;

use crate::{Code, Error, Library, Result};

const API_KEY: &str = "api_key";

impl Library {
    /// The key of the library's HTTP server. It is made at random when it is first needed, and then kept.
    pub fn api_key(&self) -> Result<String> {
        // Reading first lets a read-only library be served.
        if let Some(key) = self.read(|snapshot| Ok(snapshot.setting(API_KEY)?))? {
            return Ok(key);
        }
        self.write(|change| {
            if let Some(key) = change.setting(API_KEY)? {
                return Ok(key);
            }
            let mut secret = [0; 32];
            getrandom::fill(&mut secret)
                .map_err(|cause| Error::new(Code::Io, format!("The system gave no random key: {cause}.")))?;
            let key = format!("kindred-{}", &blake3::Hash::from(secret).to_hex()[..40]);
            change.set_setting(API_KEY, &key)?;
            Ok(key)
        })
    }

    /// What an assistant's configuration needs to start `kindred mcp` on this library.
    pub fn mcp_configuration(&self) -> String {
        let server = serde_json::json!({
            "command": shown(&self.host.program),
            "args": ["mcp", "--library", shown(self.path())],
            "env": { "KINDRED_MODELS": shown(&self.host.models.0) },
        });
        format!("{:#}", serde_json::json!({ "mcpServers": { "kindred": server } }))
    }
}
