//! What can go wrong in getting a model.

use std::io;
use std::path::{Path, PathBuf};

use kindred_types::Code;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "There is no model called “{0}”. Give a name from `kindred model list`, a Hugging Face repository such as \
         intfloat/e5-small-v2, a .gguf file or a folder of safetensors."
    )]
    Unknown(String),
    #[error(
        "Cannot reach {host} to download {name}: {cause}. Check the network and try again, and the download will \
         resume. With no network, use a local .gguf file or folder of safetensors: drop the file on the window, or \
         pass `--model PATH`."
    )]
    NoNetwork { host: String, name: String, cause: String },
    #[error("{0} was not found on the hub. Check its spelling, or give the path of a local file.")]
    NotFound(String),
    /// A model of the catalogue, whose name cannot be misspelt.
    #[error("The hub does not have {0} at present. Try again later, or choose another model.")]
    Unavailable(String),
    #[error(
        "The hub refused {0}, and HF_TOKEN is not sent over plain HTTP to another computer. Give HF_ENDPOINT an \
         address with HTTPS, or that of an SSH tunnel."
    )]
    TokenWithheld(String),
    #[error(
        "The hub refused {0}. Check its spelling. If it is private or has terms, accept them on its page and set \
         HF_TOKEN to your access token."
    )]
    Refused(String),
    #[error("The hub is limiting downloads of {0}. Wait a few minutes, or set HF_TOKEN to your access token.")]
    RateLimited(String),
    #[error("The hub answered the request for {name} with status {status}. Try again later.")]
    Status { name: String, status: u16 },
    #[error("The download of {0} does not have the expected SHA-256, so it was thrown away. Try again.")]
    WrongHash(String),
    #[error("The download was cancelled. It will resume where it stopped.")]
    Cancelled,
    #[error("{name} cannot be imported: {cause}. Use a GGUF of this model instead.")]
    Import { name: String, cause: String },
    #[error("{} cannot be used: {cause}.", path.display())]
    Unusable { path: PathBuf, cause: String },
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
}

impl Error {
    pub fn code(&self) -> Code {
        match self {
            Self::Unknown(_) | Self::NotFound(_) | Self::Unavailable(_) => Code::ModelNotFound,
            Self::NoNetwork { .. } => Code::NoNetwork,
            Self::Refused(_) | Self::RateLimited(_) | Self::Status { .. } | Self::WrongHash(_) => Code::DownloadFailed,
            Self::TokenWithheld(_) => Code::DownloadFailed,
            Self::Cancelled => Code::Cancelled,
            Self::Import { .. } | Self::Unusable { .. } => Code::BadModel,
            Self::Io { .. } => Code::Io,
        }
    }

    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }
}

impl From<Error> for kindred_types::Error {
    fn from(cause: Error) -> Self {
        Self::new(cause.code(), cause.to_string())
    }
}
