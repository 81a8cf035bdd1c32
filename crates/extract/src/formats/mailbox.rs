//! A mailbox file (mbox), streamed message by message. Each is a document of its own.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use kindred_types::part::PageUnit;

use super::mail::{self, MESSAGE_BYTES};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::{Facts, Problem};

pub(crate) const READER: Reader = Reader {
    name: "mbox",
    version: 2,
    extensions: &["mbox", "mbx"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    signature: Signature::Likely(|head| head.split(|&byte| byte == b'\n').next().is_some_and(is_separator)),
    read,
};

const LINE_BYTES: u64 = 64 << 10;
/// How the headers start that mail programs rewrite when a message is read or flagged, or its mailbox compacted.
const BOOKKEEPING: [&[u8]; 8] =
    [b"X-Mozilla-", b"Status:", b"X-Status:", b"X-Keywords:", b"X-UID:", b"X-IMAP", b"Content-Length:", b"Lines:"];

/// "From ada@example.org Mon Jan  1 09:30:00 2024". Many programs leave a sentence that starts with "From" unquoted.
fn is_separator(line: &[u8]) -> bool {
    let Some(rest) = line.strip_prefix(b"From ") else { return false };
    let rest = String::from_utf8_lossy(rest);
    let is_number = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    let has_time = rest.split_whitespace().any(|word| word.contains(':') && word.split(':').all(is_number));
    let has_year = rest.split_whitespace().any(|word| word.len() == 4 && is_number(word));
    // Thunderbird may write nothing after it, or a dash.
    matches!(rest.trim(), "" | "-") || (has_time && has_year && rest.split_whitespace().count() <= 9)
}

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut file = BufReader::new(File::open(path)?);
    output.know_members_singly();
    let mut message = Vec::new();
    let mut line = Vec::new();
    let mut number = 0;
    let mut deleted = 0;
    let mut separated = false;
    loop {
        line.clear();
        let ended = file.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line)? == 0;
        if ended && !separated {
            return Err(Problem::damaged("it holds no messages"));
        }
        if ended || is_separator(&line) || (message.is_empty() && line.starts_with(b"From ")) {
            if !message.trim_ascii().is_empty() {
                number += 1;
                if is_deleted(&message) {
                    deleted += 1;
                    output.progress();
                } else {
                    write(&message, number, output);
                }
            }
            message.clear();
            separated = true;
        } else if message.len() as u64 <= MESSAGE_BYTES {
            let marks = line.iter().take_while(|&&byte| byte == b'>').count();
            let quoted = marks > 0 && line[marks..].starts_with(b"From ");
            message.extend_from_slice(&line[usize::from(quoted)..]);
        }
        if ended {
            return if deleted > 0 && deleted == number { Err(Facts::DeletedMail.into()) } else { Ok(()) };
        }
    }
}

/// Mail programs only flag a message that is deleted or moved, until they compact the mailbox.
fn is_deleted(message: &[u8]) -> bool {
    const EXPUNGED: u32 = 0x0008;
    const DELETED_ON_SERVER: u32 = 0x0020_0000;
    let mut headers = header_lines(message).filter_map(|line| str::from_utf8(line).ok()?.split_once(':'));
    headers.any(|(name, value)| {
        let has = |flag| u32::from_str_radix(value.trim(), 16).is_ok_and(|flags| flags & flag != 0);
        match name {
            "X-Mozilla-Status" => has(EXPUNGED),
            "X-Mozilla-Status2" => has(DELETED_ON_SERVER),
            // Mutt's and Dovecot's are single letters. Some servers put words into a header of the same name.
            "X-Status" => value.contains('D') && value.trim().chars().all(|flag| "ADFT$ ".contains(flag)),
            _ => false,
        }
    })
}

fn header_lines(message: &[u8]) -> impl Iterator<Item = &[u8]> {
    message.trim_ascii().split_inclusive(|&byte| byte == b'\n').take_while(|line| !matches!(*line, b"\n" | b"\r\n"))
}

fn write(message: &[u8], number: u64, output: &mut Output) {
    output.reset_unpacked();
    output.member_known_by(&format!("message-{number}.eml"), &identity(message), |output| {
        if message.len() as u64 > MESSAGE_BYTES {
            return Err(Problem::too_large_for_memory());
        }
        mail::write(message, output)
    });
}

/// What stays the same of a message for as long as it lies in a mailbox: its own headers, and a hash of its body.
fn identity(message: &[u8]) -> Vec<u8> {
    let mut identity = Vec::new();
    let mut body = message.trim_ascii();
    let mut bookkeeping = false;
    for line in header_lines(message) {
        if !matches!(line[0], b' ' | b'\t') {
            bookkeeping = BOOKKEEPING.iter().any(|start| line.starts_with(start));
        }
        identity.extend_from_slice(if bookkeeping { &[] } else { line });
        body = &body[line.len()..];
    }
    identity.extend(blake3::hash(body).as_bytes());
    identity
}
