//! A mail or a file inside its digital signature (CMS, RFC 5652). The signature is not checked.

use std::borrow::Cow;
use std::path::Path;

use bcder::{Mode, OctetString, Oid, Tag};
use kindred_types::part::PageUnit;

use super::mail::{self, MESSAGE_BYTES};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::{Problem, decode};

pub(crate) const READER: Reader = Reader {
    name: "signed",
    version: 1,
    extensions: &["p7m"],
    safe_to_open: Safe::None,
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    signature: Signature::None,
    read,
};

/// The attachment that holds all of a signed or encrypted mail.
pub(super) const ENVELOPE: &str = "smime.p7m";
/// 1.2.840.113549.1.7.2
const SIGNED_DATA: &[u8] = &[42, 134, 72, 134, 247, 13, 1, 7, 2];
/// The first byte of a sequence in ASN.1, which no mail header starts with.
const SEQUENCE: u8 = 0x30;

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let envelope = decode::load(path, MESSAGE_BYTES)?;
    let content = content(&envelope)?;
    if content.get(..8).is_some_and(|start| start.eq_ignore_ascii_case(b"Content-")) {
        return mail::write_signed(&content, false, output);
    }
    output.unwrapped(&path.file_stem().unwrap_or_default().to_string_lossy(), &mut &*content)
}

/// What was signed. Outlook gives the same name to a mail whose signature is only a part of it, which stays as it is.
pub(super) fn content(envelope: &[u8]) -> Result<Cow<'_, [u8]>, Problem> {
    if envelope.first() != Some(&SEQUENCE) {
        return Ok(envelope.into());
    }
    let mut content = None;
    let parsed = Mode::Ber.decode(envelope, |file| {
        file.take_sequence(|info| {
            if Oid::take_from(info)?.0 != SIGNED_DATA {
                return info.skip_all();
            }
            info.take_constructed_if(Tag::CTX_0, |explicit| {
                explicit.take_sequence(|signed| {
                    // Its version, and its algorithms.
                    signed.skip_one()?;
                    signed.skip_one()?;
                    signed.take_sequence(|encapsulated| {
                        Oid::skip_in(encapsulated)?;
                        content = Some(encapsulated.take_constructed_if(Tag::CTX_0, OctetString::take_from)?);
                        Ok(())
                    })?;
                    signed.skip_all()
                })
            })
        })
    });
    match (content, parsed) {
        // A fault in the certificates after it costs no text.
        (Some(content), _) => Ok(content.iter().flatten().copied().collect()),
        (None, Ok(())) => Err(Problem::encrypted()),
        (None, Err(error)) => Err(Problem::damaged(error)),
    }
}
