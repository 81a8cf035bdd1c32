//! The embedding servers that share a library's indexing.

shared! {
    /// A server, as it was last seen.
    pub struct Remote {
        pub url: String,
        /// What it is asked for by name.
        pub model: Option<String>,
        /// The environment variable that holds its key.
        pub key_env: Option<String>,
        pub key_in_keychain: bool,
        /// That it is reached by plain HTTP beyond this computer.
        pub warning: Option<String>,
        #[serde(flatten)]
        pub health: RemoteHealth,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct RemoteHealth {
        pub state: RemoteState,
        /// Why it is not ready, and the next step.
        pub message: Option<String>,
        /// The vectors that the library has taken from it.
        pub passages: u64,
        /// While it last worked.
        pub passages_a_second: Option<f64>,
        /// The kinds of text that it gets wrong, such as `Korean`. They are embedded on this computer.
        pub embedded_here: Vec<String>,
    }

    #[derive(Default, Copy, Eq, strum::Display)]
    #[serde(rename_all = "kebab-case")]
    #[strum(serialize_all = "kebab-case")]
    pub enum RemoteState {
        #[default]
        Ready,
        /// It has asked Kindred to wait.
        Busy,
        Unreachable,
        /// Its answers are errors, or of no use.
        Failing,
        /// Its key is missing or refused.
        NoKey,
        /// It does not give the library's vectors.
        OtherModel,
        /// It came with the library, from another user or computer, or its key would go in the clear.
        Off,
    }
}

/// A server to add. It has no `Debug` and no `Serialize`, which would show the key.
#[derive(Clone, Default, serde::Deserialize, ts_rs::TS)]
#[ts(export)]
pub struct NewRemote {
    pub url: String,
    pub model: Option<String>,
    pub key_env: Option<String>,
    /// It goes into the system's keychain.
    pub key: Option<String>,
    /// Send the key even by plain HTTP to another computer.
    pub allow_plain_http: bool,
}
