//! What is known of each kind of problem, its code, and the sentence that is worded from it.

use kindred_types::Code;
use serde::{Deserialize, Serialize};

use crate::{Script, Secret};

/// How many runs of pages a sentence names.
const RUNS_SHOWN: usize = 20;

/// A problem without its wording, which `Display` gives. Libraries store it as JSON, so no name here may change.
/// A `detail` is what a parser or the system said.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum Facts {
    /// For a file that Kindred can open once it has the password.
    #[error("{} Unlock it to read its text.", if *.tried { "The password is wrong." } else { "The file needs a password." })]
    Locked { tried: bool },
    #[error(
        "The file is encrypted in a way that Kindred cannot unlock. Open it in its own program and save a copy \
         without the password."
    )]
    Encrypted,
    #[error("The book is copy-protected (DRM). Only a copy without it can be read.")]
    CopyProtected,

    #[error("{unread} {why}")]
    NeedsOcr { unread: Unread, why: Postponed },

    #[error("The file is damaged ({detail}). {RESTORE}")]
    Damaged { detail: String },
    #[error(
        "The file is damaged ({} of {count} cannot be read). {RESTORE}", named(.pages))]
    DamagedPages { pages: Vec<(u32, u32)>, count: u32 },
    #[error(
        "Zotero's database cannot be read ({detail}), so its files get no new titles, authors or tags. Let Zotero check \
         it (Settings, Advanced, Database Maintenance), or restore its backup."
    )]
    DamagedZotero { detail: String },
    #[error(
        "Its entries cannot be read ({detail}), so the files that they name get no new titles, authors or tags. Mend \
         that entry, or export the bibliography again."
    )]
    DamagedBibliography { detail: String },
    #[error("Its reader crashed ({detail}). Save it again from the program that made it, or retry.")]
    ReaderCrashed { detail: String },
    #[error(
        "Some of it is found only by its words, because embedding failed. {detail} Retry, or choose another model."
    )]
    EmbeddingFailed { detail: String },

    #[error("The file cannot be read: {detail}. Check its permissions and its drive, then retry.")]
    CannotRead { detail: String },
    #[error("It cannot be opened: {detail}. Check its permissions, or where it links to.")]
    CannotOpen { detail: String },
    #[error("Another program has locked the file. Close it there, then retry.")]
    InUse,
    #[error("Outlook has locked the file. Close Outlook, then retry.")]
    InUseByOutlook,
    #[error("PDFs are read with the PDFium library, which is missing. `kindred doctor` says how to get it.")]
    NoPdfium,
    #[error("The file has no page {page}. It may have changed since it was indexed.")]
    NoSuchPage { page: u32 },

    #[error(
        "Kindred cannot read {}. To search it, save it as PDF or as text.",
        if .extension.is_empty() { "this kind of file".into() } else { format!(".{extension} files") }
    )]
    UnknownFormat { extension: String },
    #[error("Kindred cannot read this file ({detail}). Save it in a newer format.")]
    OldFormat { detail: String },
    #[error(
        "HEIC pictures need a decoder, which this system lacks. Install libheif with its HEVC plugin (`apt install \
         libheif1`, and `libheif-plugin-libde265` where there is one) and retry, or save the picture as JPEG."
    )]
    NoHeicDecoder,
    #[error("The file is packed by a method that Kindred cannot read. Unpack it.")]
    UnknownPacking,
    #[error(
        "The file holds binary data, not the text that its type promises. If an editor shows it as text, save it as \
         UTF-8."
    )]
    Binary,
    #[error("This is a mail program's index. The mail itself is in the mailbox beside it.")]
    MailIndex,
    #[error("This is not a regular file, so there is nothing to read.")]
    NotRegular,
    #[error("Only PDFs and pictures have pages to show. Read its text instead.")]
    NoPages,

    #[error("The file holds no text, so there is nothing to search.")]
    Empty,
    #[error("Its mail was deleted, so it is not searched. Restore it in the mail program if you want it found.")]
    DeletedMail,
    #[error("Mail has not downloaded this attachment. Open it there, and add Mail's folder to search it.")]
    NotDownloaded,

    #[error("The file has {size_mib} MiB, more than the limit of {limit_mib} MiB. {RAISE}")]
    SizeLimit { size_mib: u64, limit_mib: u64 },
    #[error("The file unpacks to more than the limit of {limit_mib} MiB. {RAISE}")]
    UnpackLimit { limit_mib: u64 },
    #[error("The file lies deeper inside others than the limit of {limit}. {RAISE}")]
    NestingLimit { limit: u32 },
    #[error("Reading it takes more than {limit_mib} MiB of memory. Raise the memory limit in the settings.")]
    MemoryLimit { limit_mib: u64 },
    /// For a format that can only be parsed whole.
    #[error("The file is too large for its format to be read in memory. Split it into smaller files.")]
    TooLargeForMemory,
    #[error(
        "A bibliography of over {limit_mib} MiB gives the files that it names no details. Split it into smaller ones."
    )]
    LargeBibliography { limit_mib: u64 },
    #[error("Only its first 16 million passages are searched. Split it into several files.")]
    TooManyPassages,

    #[error("Reading it made no progress for {seconds} seconds. Retry, or raise the time limit in the settings.")]
    TimeLimit { seconds: u64 },

    #[error("It is kept only in the cloud. Download it, and Kindred will read it.")]
    OnlineOnly,
    #[error(
        "It is missing or empty, so its documents are searched as they last were. Connect its drive, point it to its \
         new place, or remove it."
    )]
    Offline,
    #[error(
        "The drive that was mounted here is gone, so its documents are searched as they last were. Mount it again, or \
         exclude the folder."
    )]
    Unmounted,

    /// The indexer lists this as a rule, and not as a problem.
    #[error("Kindred leaves out {0}. `kindred include PATH` brings in those of one file of a source.")]
    Secret(Secret),

    /// A sentence whose facts are not known, such as one that a library of format 1 holds.
    #[error("{message}")]
    Worded {
        #[serde(with = "variant_name")]
        code: Code,
        message: String,
    },
}

const RESTORE: &str = "Open it in its own program and save it again, or restore it from a backup.";
const RAISE: &str = "Raise the limit in Settings, or split the file.";

impl Facts {
    pub fn code(&self) -> Code {
        use Facts::*;
        match self {
            Locked { .. } | Encrypted | CopyProtected => Code::Password,
            NeedsOcr { .. } => Code::NeedsOcr,
            Damaged { .. } | DamagedPages { .. } | ReaderCrashed { .. } | EmbeddingFailed { .. } => Code::Damaged,
            DamagedZotero { .. } | DamagedBibliography { .. } => Code::Damaged,
            CannotRead { .. } | CannotOpen { .. } | NoPdfium | NoSuchPage { .. } => Code::Unreadable,
            UnknownFormat { .. } | OldFormat { .. } | UnknownPacking | Binary | NotRegular | NoPages => {
                Code::Unsupported
            }
            NoHeicDecoder => Code::Unsupported,
            InUse | InUseByOutlook => Code::Unreadable,
            MailIndex => Code::Unsupported,
            Empty | DeletedMail | NotDownloaded => Code::Empty,
            SizeLimit { .. } | UnpackLimit { .. } | NestingLimit { .. } | MemoryLimit { .. } => Code::TooLarge,
            TooLargeForMemory | TooManyPassages | LargeBibliography { .. } => Code::TooLarge,
            TimeLimit { .. } => Code::Timeout,
            OnlineOnly => Code::OnlineOnly,
            Offline | Unmounted => Code::Offline,
            Secret(_) => Code::Secret,
            Worded { code, .. } => *code,
        }
    }
}

/// What only OCR can read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum Unread {
    #[error("This is a picture.")]
    Picture,
    #[error("This PDF is a scan.")]
    Scan,
    #[error(
        "{} {} of {count} {} not searched.",
        if is_one(.pages) { "Page" } else { "Pages" },
        listed(.pages),
        if is_one(.pages) { "is a scan, and is" } else { "are scans, and are" }
    )]
    ScannedPages { pages: Vec<(u32, u32)>, count: u32 },
    #[error("Any text in {} is not searched.", if *.count == 1 { "its picture".into() } else { format!("its {count} pictures") })]
    Pictures { count: u32 },
    #[error("Any text in the pictures on {} is not searched.", named(.pages))]
    PicturesOnPages { pages: Vec<(u32, u32)> },
    #[error("The scans on {} of {count} are not searched, nor is any text in the pictures on {}.", named(.scans), named(.pictures))]
    ScansAndPictures { scans: Vec<(u32, u32)>, pictures: Vec<(u32, u32)>, count: u32 },
    #[error("A font on {} gives wrong letters, so some words there are not found.", named(.pages))]
    GarbledWords { pages: Vec<(u32, u32)> },
}

/// Why OCR cannot read it now.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum Postponed {
    #[error("OCR will read it after the other work.")]
    Later,
    #[error(
        "Install Tesseract to read it: `apt install tesseract-ocr`, `brew install tesseract` or \
         `winget install UB-Mannheim.TesseractOCR`."
    )]
    NotInstalled,
    #[error(
        "OCR has none of the chosen languages. Install one (such as `tesseract-ocr-eng`), or choose others in Settings."
    )]
    NoLanguage,
    #[error(
        "It is in {0} script, for which OCR has no language. Install one (such as `apt install {packages}` or `brew \
         install tesseract-lang`), and choose it if Settings names languages. Kindred then reads it again.",
        packages = .0.packages()
    )]
    NoLanguageFor(Script),
    #[error(
        "OCR cannot make out its text, which may be handwritten or in a language that OCR lacks. Kindred reads it again \
         when you install a language."
    )]
    Illegible,
}

/// The first and last page of each run in rising page numbers, and no more runs than a sentence needs.
pub(crate) fn runs(pages: &[u32]) -> Vec<(u32, u32)> {
    pages.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run[run.len() - 1])).take(RUNS_SHOWN + 1).collect()
}

fn is_one(runs: &[(u32, u32)]) -> bool {
    matches!(runs, [(first, last)] if first == last)
}

/// As "page 2" or "pages 5-7".
fn named(runs: &[(u32, u32)]) -> String {
    format!("{} {}", if is_one(runs) { "page" } else { "pages" }, listed(runs))
}

/// As "2, 5-7, 12".
fn listed(runs: &[(u32, u32)]) -> String {
    let run = |&(first, last): &(u32, u32)| if first == last { first.to_string() } else { format!("{first}-{last}") };
    let beyond = (runs.len() > RUNS_SHOWN).then(|| "…".into());
    runs.iter().take(RUNS_SHOWN).map(run).chain(beyond).collect::<Vec<_>>().join(", ")
}

/// Libraries hold the code of a `Facts::Worded` as Rust spells it, such as `TooLarge`.
mod variant_name {
    use kindred_types::Code;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};
    use strum::IntoEnumIterator;

    pub fn serialize<S: Serializer>(code: &Code, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&format!("{code:?}"))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Code, D::Error> {
        let name = String::deserialize(deserializer)?;
        Code::iter().find(|code| format!("{code:?}") == name).ok_or_else(|| D::Error::custom("unknown code"))
    }
}
