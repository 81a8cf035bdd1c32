//! How Apple Mail stores a message: in a frame with its flags, and often with its attachments in files of their own.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use mail_parser::{Message, MessagePartId, PartType};

use crate::{Facts, Problem};

/// An emlx file: the message's length, the message, and Mail's own notes.
pub(super) struct Frame<'a> {
    pub message: &'a [u8],
    notes: &'a [u8],
}

impl<'a> Frame<'a> {
    pub fn of(bytes: &'a [u8]) -> Option<Self> {
        let (length, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n')? + 1);
        let (message, notes) = rest.split_at_checked(str::from_utf8(length).ok()?.trim().parse().ok()?)?;
        Some(Self { message, notes })
    }

    pub fn is_deleted(&self) -> bool {
        const DELETED: u64 = 2;
        #[derive(serde::Deserialize)]
        struct Notes {
            flags: u64,
        }
        plist::from_reader_xml(self.notes.trim_ascii()).is_ok_and(|notes: Notes| notes.flags & DELETED != 0)
    }
}

/// The attachments of `Messages/12.partial.emlx` are in `Attachments/12`.
pub(super) fn attachments_folder(path: &Path) -> Option<PathBuf> {
    let id = path.file_name()?.to_str()?.strip_suffix(".partial.emlx")?;
    let path = std::path::absolute(path).ok()?;
    id.parse::<u64>().is_ok().then_some(path.parent()?.parent()?.join("Attachments").join(id))
}

/// A part whose bytes were taken out of its message.
pub(super) struct Stub {
    /// It holds the part as its only file.
    folder: Option<PathBuf>,
}

impl Stub {
    /// The file and its size.
    pub fn open(&self) -> Result<(File, u64), Problem> {
        // A link would lead to what the user never added.
        let is_folder = |folder: &Path| folder.symlink_metadata().is_ok_and(|metadata| metadata.is_dir());
        let folder = self.folder.iter().filter(|folder| folder.ancestors().take(3).all(is_folder));
        let mut entries = folder.flat_map(fs::read_dir).flatten().flatten();
        let entry = entries
            .find(|entry| entry.file_name() != ".DS_Store" && entry.file_type().is_ok_and(|kind| kind.is_file()));
        let file = File::open(entry.ok_or(Facts::NotDownloaded)?.path())?;
        let size = file.metadata()?.len();
        Ok((file, size))
    }
}

/// The stubs among a message's parts. Each has a folder in `stored`, named by its number as IMAP counts: "2" or "1.2".
pub(super) fn stubs(message: &Message, stored: Option<&Path>) -> HashMap<MessagePartId, Stub> {
    let mut stubs = HashMap::new();
    let mut waiting = vec![(0, String::new())];
    while let Some((id, number)) = waiting.pop() {
        let Some(part) = message.part(id) else { continue };
        let is_marked =
            || part.headers.iter().any(|header| header.name().eq_ignore_ascii_case("X-Apple-Content-Length"));
        if let PartType::Multipart(children) = &part.body {
            let dot = if number.is_empty() { "" } else { "." };
            waiting.extend(children.iter().zip(1..).map(|(&child, place)| (child, format!("{number}{dot}{place}"))));
        } else if part.contents().trim_ascii().is_empty() && (stored.is_some() || is_marked()) {
            let number = if number.is_empty() { "1" } else { &number };
            stubs.insert(id, Stub { folder: stored.map(|folder| folder.join(number)) });
        }
    }
    stubs
}
