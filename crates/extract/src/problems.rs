//! The wording of the problems that several formats share.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{Code, Options, Problem};

impl Problem {
    pub(crate) fn damaged(cause: impl Display) -> Self {
        let cause: String = crate::clean::one_line(&cause.to_string()).chars().take(160).collect();
        let next = "Open it in its own program and save it again, or restore it from a backup.";
        Self::new(Code::Damaged, format!("The file is damaged ({cause}). {next}"))
    }

    pub(crate) fn empty() -> Self {
        Self::new(Code::Empty, "The file holds no text, so there is nothing to search.")
    }

    pub(crate) fn unsupported(extension: &str) -> Self {
        let what = if extension.is_empty() { "this kind of file".into() } else { format!(".{extension} files") };
        Self::new(Code::Unsupported, format!("Kindred cannot read {what}. To search it, save it as PDF or as text."))
    }

    /// For a file that Kindred can open once it has the password.
    pub(crate) fn locked(options: &Options) -> Self {
        let cause = if options.password.is_some() { "The password is wrong." } else { "The file needs a password." };
        Self::new(Code::Password, format!("{cause} Unlock it to read its text."))
    }

    /// For a file whose encryption Kindred cannot undo, even with the password.
    pub(crate) fn encrypted() -> Self {
        let next = "Open it in its own program and save a copy without the password.";
        Self::new(Code::Password, format!("The file is encrypted in a way that Kindred cannot unlock. {next}"))
    }

    /// For one of the limits in `Options`.
    pub(crate) fn past_limit(cause: impl Display) -> Self {
        Self::new(Code::TooLarge, format!("{cause}. Raise the limit in Settings, or split the file."))
    }

    /// For a format that can only be parsed whole.
    pub(crate) fn too_large_for_memory() -> Self {
        Self::new(
            Code::TooLarge,
            "The file is too large for its format to be read in memory. Split it into smaller files.",
        )
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        match error.downcast::<Problem>() {
            Ok(problem) => problem,
            Err(error) => match error.kind() {
                ErrorKind::InvalidData | ErrorKind::InvalidInput | ErrorKind::UnexpectedEof => Self::damaged(error),
                _ => Self::new(
                    Code::Unreadable,
                    format!("The file cannot be read: {error}. Check its permissions and its drive, then retry."),
                ),
            },
        }
    }
}

/// Runs a parser, and blames the file if it panics.
pub(crate) fn catching_panics<T>(parse: impl FnOnce() -> Result<T, Problem>) -> Result<T, Problem> {
    catch_unwind(AssertUnwindSafe(parse)).unwrap_or_else(|_| Err(Problem::damaged("its parser gave up")))
}
