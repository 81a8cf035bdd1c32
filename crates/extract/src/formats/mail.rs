//! A mail in its internet form, and web pages saved in it. Each attachment is a document of its own.

use std::borrow::Cow;
use std::path::Path;

use kindred_types::part::PageUnit;
use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Address, Encoding, Message, MessageParser, MessagePart, MimeHeaders, PartType};

use super::letter::{self, Attachments, Head};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::{Problem, decode};

pub(crate) const READER: Reader = Reader {
    name: "mail",
    version: 5,
    extensions: &["eml", "emlx", "mht", "mhtml"],
    safe_to_open: Safe::Only(&["eml", "emlx"]),
    page_unit: PageUnit::Page,
    storage: Storage::Text,
    signature: Signature::Likely(starts_like_mail),
    read,
};

/// A message is parsed whole. Mail servers refuse any of half this size.
pub(super) const MESSAGE_BYTES: u64 = 400 << 20;

/// A memo may start with "From:" too, but has none of the headers that only programs write.
fn starts_like_mail(head: &[u8]) -> bool {
    const HEADERS: &[&str] = &["received", "return-path", "delivered-to", "message-id", "mime-version"];
    let head = String::from_utf8_lossy(head).to_ascii_lowercase();
    let unfolded = head.lines().take_while(|line| !line.is_empty()).filter(|line| !line.starts_with([' ', '\t']));
    let mut names =
        unfolded.map_while(|line| line.split_once(':').map(|(name, _)| name).filter(|name| !name.contains(' ')));
    names.any(|name| HEADERS.contains(&name))
}

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let bytes = decode::load(path, MESSAGE_BYTES)?;
    write(without_apple_frame(&bytes).unwrap_or(&bytes), output)
}

/// Apple Mail puts the message's length before it, and its own notes after it.
fn without_apple_frame(bytes: &[u8]) -> Option<&[u8]> {
    let (length, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n')? + 1);
    rest.get(..str::from_utf8(length).ok()?.trim().parse().ok()?)
}

pub(super) fn write(bytes: &[u8], output: &mut Output) -> Result<(), Problem> {
    write_message(&parse(bytes)?, output)
}

/// Only the text of a saved web page.
pub(super) fn write_page(bytes: &[u8], output: &mut Output) -> Result<(), Problem> {
    let message = parse(bytes)?;
    write_bodies(&message, false, output)?;
    // Some programs mark even the page itself as an attachment.
    let is_bodiless = message.text_bodies().chain(message.html_bodies()).next().is_none();
    for page in message.attachments().filter(|part| is_bodiless && part.is_text_html()) {
        letter::write_body("", &decode::bytes(&contents(&message, page)), false, output)?;
    }
    Ok(())
}

fn parse(bytes: &[u8]) -> Result<Message<'_>, Problem> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    MessageParser::default().parse(bytes).ok_or_else(|| Problem::damaged("it has no mail headers"))
}

fn write_message(message: &Message, output: &mut Output) -> Result<(), Problem> {
    let date = message.date().copied().or_else(|| message.received()?.date()).filter(|date| date.is_valid());
    let head = Head {
        subject: message.subject().unwrap_or_default().into(),
        from: people(message.from().or(message.sender())).join(", "),
        to: people(message.to()),
        cc: people(message.cc()),
        sent: date.map(|date| date.to_timestamp()),
        offset: date.as_ref().and_then(letter::offset_of),
        message_id: message.message_id().unwrap_or_default().into(),
        references: [message.references(), message.in_reply_to()]
            .into_iter()
            .filter_map(|ids| ids.as_text_list())
            .flatten()
            .map(|id| id.to_string())
            .collect(),
    };
    head.write(output);

    write_bodies(message, head.is_reply(), output)?;

    let mut attachments = Attachments::default();
    for part in message.attachments() {
        let name = part.attachment_name().filter(|name| !name.trim().is_empty());
        if let PartType::Message(inner) = &part.body {
            let name = name.or(inner.subject()).unwrap_or("message").trim_end_matches(".eml");
            output.member(&attachments.name(&format!("{name}.eml")), |output| write_message(inner, output));
        } else if let Some(name) = file_name(name, part) {
            let inline = part.content_id().is_some()
                || part.content_disposition().is_none_or(|disposition| disposition.is_inline());
            let bytes = contents(message, part);
            attachments.file(&name, inline, bytes.len() as u64, &mut &bytes[..], output);
        }
    }
    Ok(())
}

fn write_bodies(message: &Message, is_reply: bool, output: &mut Output) -> Result<(), Problem> {
    // Both lists hold the parts that have only one form.
    let plain: Vec<&MessagePart> = message.text_bodies().filter(|part| part.is_text()).collect();
    let markup: Vec<&MessagePart> = message.html_bodies().filter(|part| part.is_text()).collect();
    let paired = plain.len() == markup.len();
    let bodies = if plain.len() >= markup.len() { &plain } else { &markup };
    for (index, part) in bodies.iter().enumerate() {
        let forms = [Some(part), markup.get(index).filter(|_| paired)];
        let form =
            |html| forms.iter().flatten().find(|part| part.is_text_html() == html).map(|part| contents(message, part));
        let text = |html| decode::bytes(&form(html).unwrap_or_default());
        letter::write_body(&text(false), &text(true), is_reply, output)?;
    }
    Ok(())
}

fn people(list: Option<&Address>) -> Vec<String> {
    let all = list.into_iter().flat_map(Address::iter);
    let all = all.map(|one| letter::person(one.name().unwrap_or_default(), one.address().unwrap_or_default()));
    all.collect()
}

/// A part as a file. Text in a declared charset comes as UTF-8 with its mark, and any other as it was sent.
fn contents<'a>(message: &'a Message, part: &'a MessagePart) -> Cow<'a, [u8]> {
    let charset = part.content_type().and_then(|media_type| media_type.attribute("charset"));
    if !part.is_text() {
        return part.contents().into();
    }
    let sent = message.raw_message.get(part.offset_body as usize..part.offset_end as usize);
    let undeclared = sent.filter(|_| charset.is_none_or(|name| name.eq_ignore_ascii_case("us-ascii")));
    let original = undeclared.and_then(|sent| match part.encoding {
        Encoding::None => Some(sent.into()),
        Encoding::QuotedPrintable => quoted_printable_decode(sent).map(Cow::from),
        Encoding::Base64 => base64_decode(sent).map(Cow::from),
    });
    original.unwrap_or_else(|| ["\u{feff}".as_bytes(), part.contents()].concat().into())
}

/// `None` for what is no file to the reader of a mail: signatures, receipts, and the styles and fonts of a page.
fn file_name(name: Option<&str>, part: &MessagePart) -> Option<String> {
    let media_type =
        part.content_type().map(|media_type| (media_type.ctype(), media_type.subtype().unwrap_or_default()));
    let extension = match media_type.unwrap_or(("text", "plain")) {
        (_, subtype) if subtype.ends_with("-signature") || subtype.ends_with("applefile") => return None,
        _ if name.is_some_and(|name| name.contains('.')) => "",
        ("text", "plain") => ".txt",
        ("text", "html") => ".html",
        ("text", "calendar") => ".ics",
        ("text", "vcard" | "x-vcard") => ".vcf",
        ("application", "ms-tnef" | "vnd.ms-tnef") => ".dat",
        ("application", "pdf") => ".pdf",
        ("image", subtype @ ("png" | "jpeg" | "gif" | "tiff" | "bmp" | "webp")) => &format!(".{subtype}"),
        _ if name.is_none() && !part.content_disposition().is_some_and(|how| how.is_attachment()) => return None,
        _ => "",
    };
    Some(format!("{}{extension}", name.unwrap_or("attachment")))
}
