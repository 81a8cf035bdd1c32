//! A message as Outlook holds it, in numbered properties. A msg, a PST and a `winmail.dat` differ only in their
//! storage.

use std::collections::BTreeMap;

use jiff::tz::Offset;
use kindred_types::part::{Kind, Place};
use mail_parser::DateTime;

use super::letter::{self, Attachments, Head};
use super::{mail, rtf, signed};
use crate::bytes::{length_at, number_at, unix_seconds};
use crate::output::Output;
use crate::{Problem, clean, decode};

// The numbers of properties ([MS-OXPROPS]).
const CLASS: u16 = 0x001a;
pub(super) const SUBJECT: u16 = 0x0037;
const SUBMIT_TIME: u16 = 0x0039;
const INTERNET_HEADERS: u16 = 0x007d;
const RECIPIENT_TYPE: u16 = 0x0c15;
const SENDER_NAME: u16 = 0x0c1a;
const SENDER_ADDRESS: u16 = 0x0c1f;
const DELIVERY_TIME: u16 = 0x0e06;
pub(super) const BODY: u16 = 0x1000;
const RTF_BODY: u16 = 0x1009;
const HTML_BODY: u16 = 0x1013;
const MESSAGE_ID: u16 = 0x1035;
const REFERENCES: u16 = 0x1039;
const IN_REPLY_TO: u16 = 0x1042;
pub(super) const DISPLAY_NAME: u16 = 0x3001;
const ADDRESS: u16 = 0x3003;
pub(super) const ATTACHED_DATA: u16 = 0x3701;
pub(super) const SHORT_FILE_NAME: u16 = 0x3704;
const FILE_NAME: u16 = 0x3707;
const CONTENT_ID: u16 = 0x3712;
const CONTENT_LOCATION: u16 = 0x3713;
const SMTP_ADDRESS: u16 = 0x39fe;
pub(super) const CODE_PAGE: u16 = 0x3ffd;
const SENDER_SMTP_ADDRESS: u16 = 0x5d01;
const HIDDEN: u16 = 0x7ffe;
/// From here on, each file numbers the properties for itself.
pub(super) const FIRST_NAMED: u16 = 0x8000;

// The types of values ([MS-OXCDATA]).
pub(super) const NUMBER: u16 = 0x0003;
pub(super) const OBJECT: u16 = 0x000d;
pub(super) const NARROW_TEXT: u16 = 0x001e;
pub(super) const WIDE_TEXT: u16 = 0x001f;
pub(super) const TIME: u16 = 0x0040;
pub(super) const BINARY: u16 = 0x0102;

/// The type and the bytes of each value.
#[derive(Default)]
pub(super) struct Properties(BTreeMap<u16, (u16, Vec<u8>)>);

#[derive(Default)]
pub(super) struct Message {
    pub properties: Properties,
    pub recipients: Vec<Properties>,
    pub attachments: Vec<Attachment>,
}

#[derive(Default)]
pub(super) struct Attachment {
    pub properties: Properties,
    /// `None` for a file, and for a picture or table that is pasted into the body.
    pub message: Option<Message>,
    /// Why its content is missing.
    pub problem: Option<Problem>,
}

impl Properties {
    pub fn set(&mut self, id: u16, value_type: u16, bytes: impl Into<Vec<u8>>) {
        self.0.insert(id, (value_type, bytes.into()));
    }

    pub fn bytes(&self, id: u16, wanted_type: u16) -> Option<&[u8]> {
        self.0.get(&id).filter(|(value_type, _)| *value_type == wanted_type).map(|(_, bytes)| bytes.as_slice())
    }

    /// `None` for a blank one too.
    pub fn text(&self, id: u16, code_page: Option<u16>) -> Option<String> {
        let text = match (self.0.get(&id)?, code_page.and_then(codepage::to_encoding)) {
            ((WIDE_TEXT, bytes), _) => encoding_rs::UTF_16LE.decode(bytes).0.into_owned(),
            ((NARROW_TEXT, bytes), Some(encoding)) => encoding.decode(bytes).0.into_owned(),
            ((NARROW_TEXT, bytes), None) => decode::bytes(bytes),
            _ => return None,
        };
        // A subject may start with a mark, and then the length of its "Re: ".
        let skipped = if text.starts_with('\u{1}') { text.ceil_char_boundary(2) } else { 0 };
        Some(clean::text(&text[skipped..])).filter(|text| !text.trim().is_empty())
    }

    /// The lowest `width` bytes of a number, a time or a flag.
    pub fn number(&self, id: u16, width: usize) -> Option<u64> {
        number_at(&self.0.get(&id)?.1, 0, width)
    }

    /// Inside Exchange an address may be a path in its directory, which tells a person nothing.
    fn person(&self, name: u16, addresses: [u16; 2], code_page: Option<u16>) -> String {
        let address = addresses.into_iter().filter_map(|id| self.text(id, code_page)).find(|text| text.contains('@'));
        letter::person(&self.text(name, code_page).unwrap_or_default(), &address.unwrap_or_default())
    }
}

impl Message {
    /// `code_page` is that of the message which holds this one.
    pub fn write(&self, code_page: Option<u16>, output: &mut Output) -> Result<(), Problem> {
        let code_page = self.properties.number(CODE_PAGE, 2).map(|number| number as u16).or(code_page);
        let head = self.head(code_page);
        head.write(output);
        self.write_fields(code_page, output);
        if let Some(envelope) = self.envelope(code_page) {
            return mail::write_signed(envelope, head.is_reply(), output);
        }
        let body = self.write_body(code_page, head.is_reply(), output);

        let mut attachments = Attachments::default();
        for Attachment { properties, message, problem } in &self.attachments {
            let name =
                [FILE_NAME, SHORT_FILE_NAME, DISPLAY_NAME].into_iter().find_map(|id| properties.text(id, code_page));
            let name = name.unwrap_or_else(|| "attachment".into());
            if let Some(problem) = problem {
                output.member(&attachments.name(&name), |_| Err(problem.clone()));
            } else if let Some(message) = message {
                let name = attachments.name(&format!("{}.msg", name.trim_end_matches(".msg")));
                output.member(&name, |output| message.write(code_page, output));
            } else if let Some(mut bytes) = properties.bytes(ATTACHED_DATA, BINARY) {
                let inline = [CONTENT_ID, CONTENT_LOCATION].into_iter().any(|id| properties.text(id, None).is_some())
                    || properties.number(HIDDEN, 1).is_some_and(|hidden| hidden != 0);
                attachments.file(&name, inline, bytes.len() as u64, &mut bytes, output);
            }
        }
        body
    }

    /// A signed or encrypted mail has its body and its attachments in one attachment, which may have no name.
    fn envelope(&self, code_page: Option<u16>) -> Option<&[u8]> {
        let [Attachment { properties, .. }] = &self.attachments[..] else { return None };
        let class = self.properties.text(CLASS, code_page).unwrap_or_default().to_ascii_uppercase();
        let mut names = [FILE_NAME, SHORT_FILE_NAME].into_iter().filter_map(|id| properties.text(id, code_page));
        let is_envelope = match names.next() {
            Some(name) => name.eq_ignore_ascii_case(signed::ENVELOPE),
            None => class.contains(".SMIME"),
        };
        if is_envelope { properties.bytes(ATTACHED_DATA, BINARY) } else { None }
    }

    fn head(&self, code_page: Option<u16>) -> Head {
        let people = |copied: bool| {
            let is_copied = |recipient: &Properties| recipient.number(RECIPIENT_TYPE, 1).is_some_and(|role| role > 1);
            let chosen = self.recipients.iter().filter(|recipient| is_copied(recipient) == copied);
            chosen.map(|one| one.person(DISPLAY_NAME, [SMTP_ADDRESS, ADDRESS], code_page)).collect()
        };
        let ticks = [SUBMIT_TIME, DELIVERY_TIME].into_iter().find_map(|id| self.properties.number(id, 8));
        let answered =
            Vec::from_iter([REFERENCES, IN_REPLY_TO].into_iter().filter_map(|id| self.properties.text(id, code_page)));
        Head {
            subject: self.properties.text(SUBJECT, code_page).unwrap_or_default(),
            from: self.properties.person(SENDER_NAME, [SENDER_SMTP_ADDRESS, SENDER_ADDRESS], code_page),
            to: people(false),
            cc: people(true),
            sent: ticks.filter(|&ticks| ticks > 0).map(unix_seconds),
            offset: self.properties.text(INTERNET_HEADERS, code_page).and_then(|headers| senders_offset(&headers)),
            message_id: self.properties.text(MESSAGE_ID, code_page).unwrap_or_default(),
            references: answered.iter().flat_map(|ids| ids.split(['<', '>', ','])).map(String::from).collect(),
            labels: Vec::new(),
        }
    }

    /// A contact's names, numbers and addresses, and the place of an appointment.
    fn write_fields(&self, code_page: Option<u16>, output: &mut Output) {
        let class = self.properties.text(CLASS, code_page).unwrap_or_default();
        if class.starts_with("IPM.Contact") || class.starts_with("IPM.Appointment") {
            let ids = self.properties.0.keys().filter(|id| matches!(id, 0x3a00..0x3b00 | FIRST_NAMED..));
            let mut values: Vec<String> = Vec::new();
            for value in ids.filter_map(|&id| self.properties.text(id, code_page)) {
                values.extend((!values.contains(&value)).then_some(value));
            }
            output.part(Kind::Data, &values.join("\n"), &Place::default());
        }
    }

    fn write_body(&self, code_page: Option<u16>, is_reply: bool, output: &mut Output) -> Result<(), Problem> {
        let plain = self.properties.text(BODY, code_page).unwrap_or_default();
        let markup = self.properties.bytes(HTML_BODY, BINARY).map(decode::markup);
        let markup = markup.or_else(|| self.properties.text(HTML_BODY, code_page)).unwrap_or_default();
        match self.properties.bytes(RTF_BODY, BINARY).filter(|_| plain.is_empty() && markup.is_empty()) {
            Some(packed) => {
                // The header declares the unpacked size, which is allocated at once.
                output.unpack(length_at(packed, 4).unwrap_or(0) as u64)?;
                rtf::write(compressed_rtf::decompress_rtf(packed).map_err(Problem::damaged)?.as_bytes(), output)
            }
            None => letter::write_body(&plain, &markup, is_reply, output),
        }
    }
}

/// Outlook keeps its times in UTC, so only the headers with which a mail arrived tell the sender's clock.
fn senders_offset(headers: &str) -> Option<Offset> {
    let mut fields = headers.lines().filter_map(|line| line.split_once(':'));
    let (_, date) = fields.find(|(name, _)| name.eq_ignore_ascii_case("date"))?;
    letter::offset_of(&DateTime::parse_rfc822(&format!("{date}\n"))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_senders_offset_is_that_of_the_date_header() {
        let headers = "Received: by a; Wed, 15 May 2024 06:30:05 +0200\nDate: Tue, 14 May 2024 21:30:00 -0700\nTo: b";
        assert_eq!(senders_offset(headers), Some(Offset::constant(-7)));
        assert_eq!(senders_offset("Subject: Date: none"), None);
    }
}
