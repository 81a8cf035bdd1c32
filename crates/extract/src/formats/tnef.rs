//! The `winmail.dat` into which Outlook packs a mail's body and attachments ([MS-OXTNEF]).

use std::path::Path;

use kindred_types::part::PageUnit;

use super::mail::MESSAGE_BYTES;
use super::mapi::{self, Attachment, BINARY, Message, NARROW_TEXT, NUMBER, OBJECT, Properties, WIDE_TEXT};
use crate::bytes::{length_at, short_at, take_counted};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::{Problem, decode};

pub(crate) const READER: Reader = Reader {
    name: "tnef",
    version: 1,
    extensions: &["tnef"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    signature: Signature::Certain(|head| head.starts_with(MAGIC)),
    read,
};

const MAGIC: &[u8] = b"\x78\x9f\x3e\x22";

// The numbers of attributes.
const SUBJECT: u16 = 0x8004;
const BODY: u16 = 0x800c;
const ATTACHED_DATA: u16 = 0x800f;
const ATTACHED_NAME: u16 = 0x8010;
const NEXT_ATTACHMENT: u16 = 0x9002;
const MESSAGE_PROPERTIES: u16 = 0x9003;
const RECIPIENTS: u16 = 0x9004;
const ATTACHED_PROPERTIES: u16 = 0x9005;
const CODE_PAGE: u16 = 0x9007;

const GUID_BYTES: usize = 16;
/// In a property's type, marks a list of values.
const SEVERAL: u16 = 0x1000;

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut message = Message::default();
    let whole = parse(&decode::load(path, MESSAGE_BYTES)?, &mut message, output.options.max_nesting);
    message.write(None, output)?;
    whole.ok_or_else(broken)
}

fn broken() -> Problem {
    Problem::damaged("it is cut off, or a checksum is wrong")
}

/// Fills `message` with what can be read, and gives `None` if that is not all. `levels` is how deep attached messages
/// are followed.
fn parse(bytes: &[u8], message: &mut Message, levels: u32) -> Option<()> {
    let mut rest = bytes.strip_prefix(MAGIC)?.get(2..)?;
    let mut whole = Some(());
    // Some servers add a line end.
    while !rest.trim_ascii().is_empty() {
        let attribute = short_at(rest.split_off(..5)?, 1)?;
        let data = take_counted(&mut rest)?;
        let sum = data.iter().fold(0u16, |sum, &byte| sum.wrapping_add(byte.into()));
        let intact = short_at(rest.split_off(..2)?, 0) == Some(sum);
        whole = whole.and(add(attribute, data, message)).filter(|()| intact);
    }
    for attachment in &mut message.attachments {
        let object = attachment.properties.bytes(mapi::ATTACHED_DATA, OBJECT).and_then(|bytes| bytes.get(GUID_BYTES..));
        if let Some(inner) = object.filter(|bytes| bytes.starts_with(MAGIC)) {
            let attached = attachment.message.insert(Message::default());
            whole = whole.and(levels.checked_sub(1).map_or(Some(()), |levels| parse(inner, attached, levels)));
        }
    }
    whole
}

fn add(attribute: u16, mut data: &[u8], message: &mut Message) -> Option<()> {
    let attached = message.attachments.last_mut().map(|attachment| &mut attachment.properties);
    match attribute {
        SUBJECT => message.properties.set(mapi::SUBJECT, NARROW_TEXT, data),
        BODY => message.properties.set(mapi::BODY, NARROW_TEXT, data),
        CODE_PAGE => message.properties.set(mapi::CODE_PAGE, NUMBER, data),
        MESSAGE_PROPERTIES => take_properties(&mut data, &mut message.properties)?,
        RECIPIENTS => {
            for _ in 0..length_at(data.split_off(..4)?, 0)? {
                let mut recipient = Properties::default();
                take_properties(&mut data, &mut recipient)?;
                message.recipients.push(recipient);
            }
        }
        NEXT_ATTACHMENT => message.attachments.push(Attachment::default()),
        ATTACHED_NAME => attached?.set(mapi::SHORT_FILE_NAME, NARROW_TEXT, data),
        ATTACHED_DATA => attached?.set(mapi::ATTACHED_DATA, BINARY, data),
        ATTACHED_PROPERTIES => take_properties(&mut data, attached?)?,
        _ => {}
    }
    Some(())
}

fn take_properties(rest: &mut &[u8], properties: &mut Properties) -> Option<()> {
    for _ in 0..length_at(rest.split_off(..4)?, 0)? {
        let tag = rest.split_off(..4)?;
        let value_type = short_at(tag, 0)?;
        let id = short_at(tag, 2)?;
        if id >= mapi::FIRST_NAMED {
            let by_number = length_at(rest.split_off(..GUID_BYTES + 4)?, GUID_BYTES)? == 0;
            if by_number {
                rest.split_off(..4)?
            } else {
                take_padded(rest)?
            };
        }
        let width = match value_type & !SEVERAL {
            OBJECT | NARROW_TEXT | WIDE_TEXT | BINARY => None,
            0x05..=0x07 | 0x14 | mapi::TIME => Some(8),
            0x48 => Some(GUID_BYTES),
            _ => Some(4),
        };
        let is_counted = width.is_none() || value_type & SEVERAL != 0;
        for _ in 0..if is_counted { length_at(rest.split_off(..4)?, 0)? } else { 1 } {
            let value = if let Some(width) = width { rest.split_off(..width)? } else { take_padded(rest)? };
            properties.set(id, value_type, value);
        }
    }
    Some(())
}

fn take_padded<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let value = take_counted(rest)?;
    *rest = rest.get(value.len().next_multiple_of(4) - value.len()..).unwrap_or_default();
    Some(value)
}
