//! The one error that hosts see: a stable code, and a message with the cause and the next step.

use std::fmt::Display;
use std::path::Path;

use crate::types::Failure;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub code: &'static str,
    pub message: String,
}

impl Error {
    /// The code for output that nobody reads any more.
    pub const READER_LEFT: &str = "reader-left";

    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub(crate) fn io<Cause: Display>(path: &Path) -> impl Fn(Cause) -> Self {
        move |cause| Self::new("io", format!("{}: {cause}.", path.display()))
    }

    pub(crate) fn store(path: &Path) -> impl Fn(kindred_store::Error) -> Self {
        move |cause| Self::new(cause.code(), format!("{} cannot be used: {cause}.", path.display()))
    }

    pub(crate) fn reading(path: &Path) -> impl Fn(kindred_extract::Problem) -> Self {
        move |problem| Self::new(problem.code.as_str(), format!("{}: {}", path.display(), problem.message))
    }

    /// For an id that a host kept while the library moved on.
    pub(crate) fn gone() -> Self {
        Self::new("not-found", "That is no longer in the library, or has changed. Search again.")
    }
}

impl From<kindred_store::Error> for Error {
    fn from(cause: kindred_store::Error) -> Self {
        Self::store(Path::new("The library"))(cause)
    }
}

impl From<kindred_models::Error> for Error {
    fn from(cause: kindred_models::Error) -> Self {
        Self::new(cause.code(), cause.to_string())
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(cause: tokio::task::JoinError) -> Self {
        Self::new("internal", format!("Kindred ran into a fault of its own: {cause}. Please report it."))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { code: error.code.to_owned(), message: error.message }
    }
}
