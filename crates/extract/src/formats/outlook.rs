//! A mail as Outlook saves it ([MS-OXMSG]). Each attachment is a document of its own.

use std::path::Path;

use anydoc::Format;

use super::letter::{self, Attachments, Head};
use crate::office::blocks;
use crate::office::compound::{self, Compound};
use crate::reader::{Reader, Signature, Storage};
use crate::reading::Reading;
use crate::{Problem, clean, decode};

pub(crate) const READER: Reader = Reader {
    name: "msg",
    version: 1,
    extensions: &["msg", "oft"],
    storage: Storage::Structured,
    signature: Signature::Holds(&[FIXED_PROPERTIES]),
    read,
};

const FIXED_PROPERTIES: &str = "__properties_version1.0";

// The numbers of properties ([MS-OXPROPS]).
const SUBJECT: u16 = 0x0037;
const SUBMIT_TIME: u16 = 0x0039;
const RECIPIENT_TYPE: u16 = 0x0c15;
const SENDER_NAME: u16 = 0x0c1a;
const SENDER_ADDRESS: u16 = 0x0c1f;
const DELIVERY_TIME: u16 = 0x0e06;
const BODY: u16 = 0x1000;
const RTF_BODY: u16 = 0x1009;
const HTML_BODY: u16 = 0x1013;
const DISPLAY_NAME: u16 = 0x3001;
const ADDRESS: u16 = 0x3003;
const ATTACHED_DATA: u16 = 0x3701;
const SHORT_FILE_NAME: u16 = 0x3704;
const FILE_NAME: u16 = 0x3707;
const CONTENT_ID: u16 = 0x3712;
const CONTENT_LOCATION: u16 = 0x3713;
const SMTP_ADDRESS: u16 = 0x39fe;
const CODE_PAGE: u16 = 0x3ffd;
const SENDER_SMTP_ADDRESS: u16 = 0x5d01;
const HIDDEN: u16 = 0x7ffe;

/// Windows counts tenths of microseconds from 1601.
const TICKS_A_SECOND: u64 = 10_000_000;
const SECONDS_TO_1970: i64 = 11_644_473_600;

fn read(path: &Path, reading: &mut Reading) -> Result<(), Problem> {
    let mut file = compound::open(path)?;
    write_message(&mut Object { file: &mut file, storage: String::new(), header_bytes: 32, code_page: None }, reading)
}

fn write_message(message: &mut Object, reading: &mut Reading) -> Result<(), Problem> {
    message.code_page = message.number(CODE_PAGE).map(|number| number as u16).or(message.code_page);
    let (mut to, mut cc) = (Vec::new(), Vec::new());
    for storage in message.storages("__recip_") {
        let mut recipient = message.child(&storage, 8);
        let person = recipient.person(DISPLAY_NAME, [SMTP_ADDRESS, ADDRESS]);
        if recipient.number(RECIPIENT_TYPE).is_some_and(|role| role as u8 > 1) {
            cc.push(person)
        } else {
            to.push(person)
        }
    }
    let ticks = message.number(SUBMIT_TIME).or_else(|| message.number(DELIVERY_TIME)).filter(|&ticks| ticks > 0);
    let head = Head {
        subject: message.text(SUBJECT).unwrap_or_default(),
        from: message.person(SENDER_NAME, [SENDER_SMTP_ADDRESS, SENDER_ADDRESS]),
        to: to.join(", "),
        cc: cc.join(", "),
        sent: ticks.map(|ticks| (ticks / TICKS_A_SECOND) as i64 - SECONDS_TO_1970),
    };
    head.write(reading);
    write_body(message, reading)?;

    let mut attachments = Attachments::default();
    for storage in message.storages("__attach_") {
        let mut attachment = message.child(&storage, 8);
        let name = [FILE_NAME, SHORT_FILE_NAME, DISPLAY_NAME].into_iter().find_map(|id| attachment.text(id));
        let name = name.unwrap_or_else(|| "attachment".into());
        let inline = [CONTENT_ID, CONTENT_LOCATION].into_iter().any(|id| attachment.text(id).is_some())
            || attachment.number(HIDDEN).is_some_and(|hidden| hidden as u8 != 0);
        if let Some((mut bytes, size)) = attachment.file.stream(&attachment.stream(ATTACHED_DATA, "0102")) {
            attachments.file(&name, inline, size, &mut bytes, reading);
        }
        // The other objects that are stored so are pictures and tables pasted into the body.
        let mut inner = attachment.child(&format!("__substg1.0_{ATTACHED_DATA:04X}000D"), 24);
        if !inner.storages(FIXED_PROPERTIES).is_empty() {
            let name = attachments.name(&format!("{}.msg", name.trim_end_matches(".msg")));
            reading.member(&name, |reading| write_message(&mut inner, reading));
        }
    }
    Ok(())
}

fn write_body(message: &mut Object, reading: &mut Reading) -> Result<(), Problem> {
    let plain = message.text(BODY).unwrap_or_default();
    let markup = match message.bytes(HTML_BODY, "0102") {
        Some(bytes) => decode::bytes(&bytes)?,
        None => message.text(HTML_BODY).unwrap_or_default(),
    };
    match message.bytes(RTF_BODY, "0102").filter(|_| plain.is_empty() && markup.is_empty()) {
        Some(packed) => {
            // The header declares the unpacked size, which is allocated at once.
            reading.unpack(compound::length_at(&packed, 4).unwrap_or(0) as u64)?;
            let rtf = compressed_rtf::decompress_rtf(&packed).map_err(Problem::damaged)?;
            blocks::write(&blocks::parse(rtf.as_bytes(), Format::Rtf)?, reading);
            Ok(())
        }
        None => letter::write_body(&plain, &markup, reading),
    }
}

/// A message, a recipient or an attachment: a storage with a stream for each long property, and one for the rest.
struct Object<'a> {
    file: &'a mut Compound,
    storage: String,
    /// How much comes before the entries in `FIXED_PROPERTIES`.
    header_bytes: usize,
    code_page: Option<u16>,
}

impl Object<'_> {
    fn child(&mut self, name: &str, header_bytes: usize) -> Object<'_> {
        Object { file: self.file, storage: format!("{}/{name}", self.storage), header_bytes, code_page: self.code_page }
    }

    fn storages(&self, prefix: &str) -> Vec<String> {
        self.file.names(&format!("{}/", self.storage)).into_iter().filter(|name| name.starts_with(prefix)).collect()
    }

    fn stream(&self, id: u16, value_type: &str) -> String {
        format!("{}/__substg1.0_{id:04X}{value_type}", self.storage)
    }

    fn bytes(&mut self, id: u16, value_type: &str) -> Option<Vec<u8>> {
        self.file.bytes(&self.stream(id, value_type))
    }

    /// `None` for a blank one too.
    fn text(&mut self, id: u16) -> Option<String> {
        let text = match (self.bytes(id, "001F"), self.code_page.and_then(codepage::to_encoding)) {
            (Some(wide), _) => encoding_rs::UTF_16LE.decode(&wide).0.into_owned(),
            (None, Some(encoding)) => encoding.decode(&self.bytes(id, "001E")?).0.into_owned(),
            (None, None) => decode::bytes(&self.bytes(id, "001E")?).ok()?,
        };
        Some(clean::text(&text)).filter(|text| !text.trim().is_empty())
    }

    fn number(&mut self, id: u16) -> Option<u64> {
        let entries = self.file.bytes(&format!("{}/{FIXED_PROPERTIES}", self.storage))?;
        let entry = entries.get(self.header_bytes..)?.chunks_exact(16).find(|entry| entry[2..4] == id.to_le_bytes())?;
        Some(u64::from_le_bytes(*entry.last_chunk()?))
    }

    /// Inside Exchange an address may be a path in its directory, which tells a person nothing.
    fn person(&mut self, name: u16, addresses: [u16; 2]) -> String {
        let address = addresses.into_iter().filter_map(|id| self.text(id)).find(|address| address.contains('@'));
        letter::person(&self.text(name).unwrap_or_default(), &address.unwrap_or_default())
    }
}
