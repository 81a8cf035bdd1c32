//! The ways in which a server fails. They hold nothing that it said, which might repeat a key or a passage.

use std::time::Duration;

use kindred_types::{Code, Error, RemoteState};

#[derive(Debug, Clone, PartialEq)]
pub enum Fault {
    Unreachable(String),
    TooSlow,
    /// With its `Retry-After`.
    Status(u16, Option<Duration>),
    /// With what is wrong with the answer.
    Garbled(&'static str),
    /// With the name of the library's model.
    Foreign(String),
    /// Of the key, or of the local model.
    Local(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Local(error)
    }
}

impl Fault {
    pub fn state(&self) -> RemoteState {
        match self {
            Self::Unreachable(_) | Self::TooSlow => RemoteState::Unreachable,
            Self::Status(401 | 403, _) => RemoteState::NoKey,
            Self::Status(429, _) | Self::Status(503, Some(_)) => RemoteState::Busy,
            Self::Foreign(_) => RemoteState::OtherModel,
            Self::Local(error) if error.is(Code::NoKey) => RemoteState::NoKey,
            _ => RemoteState::Failing,
        }
    }

    pub fn retry_after(&self) -> Option<Duration> {
        if let Self::Status(_, wait) = self { *wait } else { None }
    }

    /// Servers differ in the status with which they refuse too many texts.
    pub fn may_be_size(&self) -> bool {
        matches!(self, Self::Status(400 | 413 | 422, _))
    }

    /// The cause and the next step, of a server that has been named.
    pub fn message(&self) -> String {
        match self {
            Self::Unreachable(cause) => format!("It cannot be reached: {cause}. Check that it is running."),
            Self::TooSlow => "It did not answer in time. Check its load.".to_owned(),
            Self::Status(status, _) if self.state() == RemoteState::Busy => {
                format!("It is busy, and has asked Kindred to wait (HTTP {status}).")
            }
            Self::Status(status, _) => {
                let next = match status {
                    300..=399 => "Kindred follows no redirect. Add the address that it leads to",
                    401 | 403 => "Add it again with a key that it takes",
                    400 | 404 | 405 | 422 => "Check the address, which mostly ends in /v1, and the model's name there",
                    501 => "Start it with embeddings turned on",
                    _ => "Its own log should say why",
                };
                format!("It answered HTTP {status}. {next}.")
            }
            Self::Garbled(what) => format!("Its answer {what}. Check that it is an embedding server."),
            Self::Foreign(model) => format!("It does not give the vectors of {model}. Start it with that model."),
            Self::Local(error) => error.message.clone(),
        }
    }

    pub fn code(&self) -> Code {
        match self.state() {
            RemoteState::OtherModel => Code::OtherModel,
            RemoteState::NoKey => Code::NoKey,
            _ => Code::RemoteFailed,
        }
    }
}
