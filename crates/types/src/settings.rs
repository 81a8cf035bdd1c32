//! What the user can adjust. Settings are stored in the library.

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
