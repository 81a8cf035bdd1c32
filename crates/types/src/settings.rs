//! What the user can adjust. Settings are stored in the library.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Device;

shared! {
    #[serde(default)]
    pub struct Settings {
        pub device: Device,
        pub theme: Theme,
        /// The engine's names, such as Tesseract's `eng` or the system's `en-US`. Empty means all that are installed.
        pub ocr_languages: Vec<String>,
        pub limits: Limits,
        /// Whether a long run of embedding goes on while the computer is on battery.
        pub index_on_battery: bool,
        /// Whether the window refines its results with a reranker.
        pub rerank: bool,
        /// Whether the window runs the local HTTP server.
        pub serve: bool,
    }

    #[derive(Default, Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum Theme {
        #[default]
        System,
        Light,
        Dark,
    }

    /// What reading one file may cost.
    #[derive(Copy)]
    #[serde(default)]
    pub struct Limits {
        pub file_mib: u32,
        /// The most that a packed file, such as a ZIP or a docx, may unpack to.
        pub unpacked_mib: u32,
        /// How deep archives and attachments may lie in each other.
        pub nesting: u32,
        /// How long a reader may go without giving any text.
        pub seconds: u32,
        pub memory_mib: u32,
    }

    /// The local HTTP server, and how assistants reach the library.
    pub struct Connections {
        /// Such as `http://127.0.0.1:7431`, while the server runs.
        pub address: Option<String>,
        /// What its callers must send as a bearer token, while it runs.
        pub key: Option<String>,
        /// The JSON that tells an assistant how to start `kindred mcp` on this library.
        pub mcp_configuration: String,
    }

    /// Facts about this installation. They hold no document's text or name.
    pub struct About {
        pub version: String,
        pub library: String,
        pub library_bytes: u64,
        pub models_folder: String,
        /// The languages that OCR has. Absent where there is no engine.
        pub ocr_languages: Option<Vec<String>>,
        /// Plain text for a bug report.
        pub diagnostics: String,
    }
}

impl Default for Settings {
    fn default() -> Self {
        let (device, theme, ocr_languages, limits) = Default::default();
        Self { device, theme, ocr_languages, limits, index_on_battery: false, rerank: true, serve: false }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { file_mib: 4096, unpacked_mib: 2048, nesting: 5, seconds: 120, memory_mib: 2048 }
    }
}

/// Reads settings from JSON one by one. A value that cannot be read gets its default, and the others are kept.
pub fn read_settings<T: Default + Serialize + DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).unwrap_or_else(|_| {
        let mut accepted = serde_json::json!(T::default());
        accept_readable::<T>(&mut accepted, "", serde_json::from_str(json).unwrap_or_default());
        serde_json::from_value(accepted).unwrap_or_default()
    })
}

/// Puts `stored` into `accepted` at the JSON pointer `place`, or as many of its fields as leave a valid `T`.
fn accept_readable<T: DeserializeOwned>(accepted: &mut Value, place: &str, stored: Value) {
    if let Value::Object(fields) = stored {
        for (name, value) in fields {
            accept_readable::<T>(accepted, &format!("{place}/{name}"), value);
        }
        return;
    }
    let mut tried = accepted.clone();
    let Some(value) = tried.pointer_mut(place) else { return };
    *value = stored;
    if T::deserialize(&tried).is_ok() {
        *accepted = tried;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unreadable_setting_gets_its_default_and_the_others_stay() {
        let stored = r#"{"theme": "sepia", "rerank": false, "ocr_languages": ["deu"], "unknown": 1,
                         "limits": {"seconds": 300, "nesting": -1}}"#;
        let limits = Limits { seconds: 300, ..Limits::default() };
        let expected = Settings { rerank: false, ocr_languages: vec!["deu".into()], limits, ..Settings::default() };
        assert_eq!(read_settings::<Settings>(stored), expected);
        assert_eq!(read_settings::<Settings>("no JSON"), Settings::default());
    }
}
