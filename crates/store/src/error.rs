//! What can go wrong with a library file. The caller adds the file's name.

use std::path::Path;

use kindred_types::Code;
use rusqlite::ErrorCode;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it is in format {0}, from a newer Kindred, and was left as it is. Update Kindred to open it")]
    Newer(i64),
    #[error("it is not a Kindred library, and was left as it is. Choose another file")]
    Foreign,
    #[error("it is damaged ({0}). Rebuild it from its sources with `kindred rebuild`, which takes over your work")]
    Damaged(String),
    #[error("the disk is full or failing ({0}). Free some space, and the work will resume where it stopped")]
    Disk(String),
    #[error("it, its folder or its disk is read-only. Check their permissions, or copy it to a writable place")]
    ReadOnly,
    #[error(
        "another program has been reading it for ten minutes, so removed text is still in its files. \
         Close that, and run `kindred sync`"
    )]
    HeldByReader,
    #[error("it is from an older Kindred and cannot be written, and a temporary copy could not be upgraded: {0}")]
    NotUpgraded(Box<Error>),
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("{0}")]
    Sqlite(rusqlite::Error),
}

impl Error {
    /// As a host shows it, with the name of the file.
    pub fn of_file(self, path: &Path) -> kindred_types::Error {
        kindred_types::Error::new(self.code(), format!("{} cannot be used: {self}.", path.display()))
    }

    pub fn code(&self) -> Code {
        match self {
            Self::Newer(_) => Code::NewerLibrary,
            Self::Foreign => Code::ForeignFile,
            Self::Damaged(_) => Code::DamagedLibrary,
            Self::Disk(_) => Code::DiskFull,
            Self::NotUpgraded(cause) => cause.code(),
            Self::ReadOnly | Self::HeldByReader | Self::Io(_) | Self::Sqlite(_) => Code::Io,
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => Self::Foreign,
            Some(ErrorCode::ReadOnly) => Self::ReadOnly,
            Some(ErrorCode::DatabaseCorrupt) => Self::Damaged(error.to_string()),
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => Self::Disk(error.to_string()),
            _ if matches!(error, rusqlite::Error::FromSqlConversionFailure(..)) => Self::Damaged(error.to_string()),
            // sqlite-vec passes these on as text alone.
            _ if ["disk I/O error", "disk is full"].iter().any(|sign| error.to_string().contains(sign)) => {
                Self::Disk(error.to_string())
            }
            _ => Self::Sqlite(error),
        }
    }
}

impl From<Error> for kindred_types::Error {
    fn from(cause: Error) -> Self {
        cause.of_file(Path::new("The library"))
    }
}
