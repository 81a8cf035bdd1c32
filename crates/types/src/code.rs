//! The stable names of all that can go wrong.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

/// Programs get it in kebab case, such as `model-missing`. A released name never changes.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumIter,
    EnumString,
    IntoStaticStr,
    ts_rs::TS,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[ts(export)]
pub enum Code {
    // Of any operation.
    Usage,
    NotFound,
    BadInput,
    Io,
    Internal,
    Cancelled,
    Stopped,
    ReaderLeft,
    PortInUse,
    UnsafeToOpen,
    NotLocked,
    Desktop,

    // Of the library's file.
    NoLibrary,
    NewerLibrary,
    ForeignFile,
    DamagedLibrary,
    NotDamaged,
    DiskFull,

    // Of models, and the workers that run them.
    ModelNotFound,
    ModelMissing,
    ModelChanged,
    ModelInUse,
    OtherModel,
    BadModel,
    NoNetwork,
    DownloadFailed,
    OtherLanguage,
    NoDevice,
    NoWorker,
    WorkerDied,

    // Of embedding servers.
    RemoteFailed,
    NoKey,

    // Of reading one file.
    Password,
    NeedsOcr,
    Damaged,
    Unreadable,
    Unsupported,
    Empty,
    TooLarge,
    Timeout,
    Offline,
    OnlineOnly,
    Secret,
}

impl Code {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}
