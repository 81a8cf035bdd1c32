//! The one error that hosts see: a stable code, and a message with the cause and the next step.

use std::fmt::Display;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::Code;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error, ts_rs::TS)]
#[error("{message}")]
// JavaScript has an `Error` of its own.
#[ts(export, rename = "Failure")]
pub struct Error {
    /// Stable, for programs: `no-network`, `model-missing`, `damaged-library`, `password` and so on.
    pub code: Code,
    /// The cause and the next step, for people.
    pub message: String,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub fn is(&self, code: Code) -> bool {
        self.code == code
    }

    pub fn io<Cause: Display>(path: &Path) -> impl Fn(Cause) -> Self {
        move |cause| Self::new(Code::Io, format!("{}: {cause}.", path.display()))
    }

    /// For an id that a host kept while the library moved on.
    pub fn gone() -> Self {
        Self::new(Code::NotFound, "That is no longer in the library, or has changed. Search again.")
    }
}

#[cfg(feature = "tokio")]
impl From<tokio::task::JoinError> for Error {
    fn from(cause: tokio::task::JoinError) -> Self {
        Self::new(Code::Internal, format!("Kindred ran into a fault of its own: {cause}. Please report it."))
    }
}
