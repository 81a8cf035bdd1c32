//! Why a file cannot be read, as it is passed on, stored and shown.

use std::fmt::Display;
use std::io::{self, ErrorKind, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use kindred_types::Code;
use serde::{Deserialize, Serialize};

use crate::formats::pst;
use crate::{Facts, Options, clean, extension};

/// What Windows says of a file, and of a range of its bytes, that another program has locked.
const LOCK_VIOLATIONS: &[i32] = if cfg!(windows) { &[32, 33] } else { &[] };

/// Why a file, or some of it, cannot be read. It is made from its `Facts`, with `into`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    pub code: Code,
    /// The cause and the next step, without the file's name: identical files share it.
    pub message: String,
    pub facts: Facts,
}

impl From<Facts> for Problem {
    fn from(facts: Facts) -> Self {
        Self { code: facts.code(), message: facts.to_string(), facts }
    }
}

impl Problem {
    /// The facts as JSON, which a library stores beside the code.
    pub fn stored(&self) -> String {
        serde_json::to_string(&self.facts).expect("facts are strings and numbers")
    }

    /// Words what `stored` gave. Any other text, such as a sentence from a library of format 1, is shown as it is.
    pub fn from_stored(code: Code, stored: &str) -> Self {
        match serde_json::from_str(stored) {
            Ok(Facts::NeedsOcr { unread, why }) => Facts::NeedsOcr { unread, why: why.as_things_stand() }.into(),
            Ok(facts) => facts.into(),
            Err(_) => Facts::Worded { code, message: stored.into() }.into(),
        }
    }

    /// Names the program that has locked the file at `path`, where its type tells.
    pub fn of_file(self, path: &Path) -> Self {
        match self.facts {
            Facts::InUse if pst::READER.extensions.contains(&extension::of(path).as_str()) => {
                Facts::InUseByOutlook.into()
            }
            _ => self,
        }
    }

    pub(crate) fn damaged(detail: impl Display) -> Self {
        Facts::Damaged { detail: clean::one_line(&detail.to_string()).chars().take(160).collect() }.into()
    }

    /// Decoders report bad data as errors of any kind. Only one from the system is the drive's.
    pub(crate) fn unpacking(error: io::Error) -> Self {
        match error.downcast::<Problem>() {
            Ok(problem) => problem,
            Err(error) if error.raw_os_error().is_some() => error.into(),
            Err(error) => Self::damaged(error),
        }
    }

    pub(crate) fn empty() -> Self {
        Facts::Empty.into()
    }

    pub(crate) fn unsupported(extension: &str) -> Self {
        Facts::UnknownFormat { extension: extension.into() }.into()
    }

    pub(crate) fn locked(options: &Options) -> Self {
        Facts::Locked { tried: options.password.is_some() }.into()
    }

    pub(crate) fn encrypted() -> Self {
        Facts::Encrypted.into()
    }

    pub(crate) fn too_large_for_memory() -> Self {
        Facts::TooLargeForMemory.into()
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        match error.downcast::<Problem>() {
            Ok(problem) => problem,
            Err(error) if error.raw_os_error().is_some_and(|code| LOCK_VIOLATIONS.contains(&code)) => {
                Facts::InUse.into()
            }
            Err(error) => match error.kind() {
                ErrorKind::InvalidData | ErrorKind::InvalidInput | ErrorKind::UnexpectedEof => Self::damaged(error),
                _ => Facts::CannotRead { detail: error.to_string() }.into(),
            },
        }
    }
}

/// A decoder whose errors are those of `Problem::unpacking`.
pub(crate) struct Unpacking<R>(pub R);

impl<R: Read> Read for Unpacking<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| io::Error::other(Problem::unpacking(error)))
    }
}

/// Runs a parser, and blames the file if it panics.
pub(crate) fn catching_panics<T>(parse: impl FnOnce() -> Result<T, Problem>) -> Result<T, Problem> {
    catch_unwind(AssertUnwindSafe(parse)).unwrap_or_else(|_| Err(Problem::damaged("its parser gave up")))
}
