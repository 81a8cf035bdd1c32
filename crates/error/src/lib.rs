//! The one error that hosts see: a stable code, and a message with the cause and the next step.

mod code;

use std::fmt::Display;
use std::path::Path;

pub use code::Code;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// The name of its [`Code`].
    pub code: &'static str,
    pub message: String,
}

impl Error {
    /// The name of [`Code::ReaderLeft`], for output that nobody reads any more.
    pub const READER_LEFT: &str = "reader-left";

    /// Takes a [`Code`], or the name of a code of the caller's own.
    pub fn new(code: impl Into<&'static str>, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into() }
    }

    pub fn kind(&self) -> Option<Code> {
        self.code.parse().ok()
    }

    pub fn is(&self, code: Code) -> bool {
        self.kind() == Some(code)
    }

    pub fn io<Cause: Display>(path: &Path) -> impl Fn(Cause) -> Self {
        move |cause| Self::new(Code::Io, format!("{}: {cause}.", path.display()))
    }

    /// For an id that a host kept while the library moved on.
    pub fn gone() -> Self {
        Self::new(Code::NotFound, "That is no longer in the library, or has changed. Search again.")
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(cause: tokio::task::JoinError) -> Self {
        Self::new(Code::Internal, format!("Kindred ran into a fault of its own: {cause}. Please report it."))
    }
}
