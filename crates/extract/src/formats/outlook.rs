//! A mail as Outlook saves it ([MS-OXMSG]). Each attachment is a document of its own.

use std::path::Path;

use kindred_types::part::PageUnit;

use super::mail::MESSAGE_BYTES;
use super::mapi::{ATTACHED_DATA, Attachment, Message, NUMBER, OBJECT, Properties};
use crate::Problem;
use crate::office::compound::{self, Compound};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};

pub(crate) const READER: Reader = Reader {
    name: "msg",
    version: 2,
    extensions: &["msg", "oft"],
    safe_to_open: Safe::Only(&["msg"]),
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    signature: Signature::Holds(&[FIXED_PROPERTIES]),
    read,
};

/// The stream of the short values. Each long one has a stream of its own, named by `LONG`, its number and its type.
const FIXED_PROPERTIES: &str = "__properties_version1.0";
const LONG: &str = "__substg1.0_";

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    if path.metadata()?.len() > MESSAGE_BYTES {
        return Err(Problem::too_large_for_memory());
    }
    let mut file = compound::open(path)?;
    let written = message(&mut file, "", output.options.max_nesting).write(None, output);
    written.and(file.damage())
}

/// `levels` is how deep its attached messages are followed.
fn message(file: &mut Compound, storage: &str, levels: u32) -> Message {
    let header_bytes = if storage.is_empty() { 32 } else { 24 };
    let mut message = Message { properties: properties(file, storage, header_bytes), ..Message::default() };
    for name in file.names(storage) {
        let child = format!("{storage}/{name}");
        if name.starts_with("__recip_") {
            message.recipients.push(properties(file, &child, 8));
        } else if name.starts_with("__attach_") {
            let inner = format!("{child}/{LONG}{ATTACHED_DATA:04X}{OBJECT:04X}");
            let attached =
                file.names(&inner).iter().any(|name| name == FIXED_PROPERTIES).then(|| {
                    levels.checked_sub(1).map(|levels| self::message(file, &inner, levels)).unwrap_or_default()
                });
            message.attachments.push(Attachment {
                properties: properties(file, &child, 8),
                message: attached,
                problem: None,
            });
        }
    }
    message
}

/// `header_bytes` is how much comes before the entries in `FIXED_PROPERTIES`.
fn properties(file: &mut Compound, storage: &str, header_bytes: usize) -> Properties {
    let mut properties = Properties::default();
    let fixed = file.bytes(&format!("{storage}/{FIXED_PROPERTIES}")).unwrap_or_default();
    for entry in fixed.get(header_bytes..).unwrap_or_default().chunks_exact(16) {
        properties.set(u16::from_le_bytes([entry[2], entry[3]]), NUMBER, &entry[8..]);
    }
    for name in file.names(storage) {
        if let Some(tag) = name.strip_prefix(LONG).and_then(|tag| u32::from_str_radix(tag, 16).ok())
            && let Some(bytes) = file.bytes(&format!("{storage}/{name}"))
        {
            properties.set((tag >> 16) as u16, tag as u16, bytes);
        }
    }
    properties
}
