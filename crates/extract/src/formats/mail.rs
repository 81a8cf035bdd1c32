//! A mail in its internet form, and web pages saved in it. Each attachment is a document of its own.

use std::borrow::Cow;
use std::path::Path;

use kindred_types::part::PageUnit;
use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Address, Encoding, HeaderForm, Message, MessageParser, MessagePart, MimeHeaders, PartType};

use super::letter::{self, Attachments, Head};
use super::{apple_mail, signed};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::{Facts, Problem, decode};

pub(crate) const READER: Reader = Reader {
    name: "mail",
    version: 6,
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
    match apple_mail::Frame::of(&bytes) {
        Some(frame) if frame.is_deleted() => Err(Facts::DeletedMail.into()),
        Some(frame) => write_message(&parse(frame.message)?, apple_mail::attachments_folder(path).as_deref(), output),
        None => write(&bytes, output),
    }
}

pub(super) fn write(bytes: &[u8], output: &mut Output) -> Result<(), Problem> {
    write_message(&parse(bytes)?, None, output)
}

/// Writes the body and the attachments inside a signature. `envelope` is the file `smime.p7m`.
pub(super) fn write_signed(envelope: &[u8], is_reply: bool, output: &mut Output) -> Result<(), Problem> {
    write_content(&parse(&signed::content(envelope)?)?, is_reply, None, output)
}

/// Only the text of a saved web page.
pub(super) fn write_page(bytes: &[u8], output: &mut Output) -> Result<(), Problem> {
    let message = parse(bytes)?;
    write_bodies(&message, false, output)?;
    // Some programs mark even the page itself as an attachment.
    let is_bodiless = message.text_bodies().chain(message.html_bodies()).next().is_none();
    for page in message.attachments().filter(|part| is_bodiless && part.is_text_html()) {
        letter::write_body("", &decode::markup(&contents(&message, page)), false, output)?;
    }
    Ok(())
}

fn parse(bytes: &[u8]) -> Result<Message<'_>, Problem> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    MessageParser::default().parse(bytes).ok_or_else(|| Problem::damaged("it has no mail headers"))
}

/// `stored` is the folder in which Apple Mail keeps the attachments that it took out of the message.
fn write_message(message: &Message, stored: Option<&Path>, output: &mut Output) -> Result<(), Problem> {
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
        labels: labels(message),
    };
    head.write(output);
    write_content(message, head.is_reply(), stored, output)
}

fn write_content(message: &Message, is_reply: bool, stored: Option<&Path>, output: &mut Output) -> Result<(), Problem> {
    // A mailing list may put its footer beside the signed part.
    let envelope = message.attachments().find(|part| is_envelope(part));
    let content = envelope.map(|part| signed::content(part.contents()));
    let inside = match &content {
        Some(Ok(bytes)) => Some(parse(bytes)?),
        _ => None,
    };
    let layers = || inside.iter().chain([message]);
    layers().try_for_each(|layer| write_bodies(layer, is_reply, output))?;
    let mut attachments = Attachments::default();
    for layer in layers() {
        let stubs = apple_mail::stubs(layer, stored);
        for (id, part) in layer.attachments.iter().filter_map(|&id| Some((id, layer.part(id)?))) {
            if !envelope.is_some_and(|envelope| std::ptr::eq(envelope, part)) {
                write_attachment(layer, part, stubs.get(&id), &mut attachments, output);
            }
        }
    }
    content.transpose().map(drop)
}

fn is_envelope(part: &MessagePart) -> bool {
    let is_typed = part.content_type().and_then(|kind| kind.subtype()).is_some_and(|kind| kind.ends_with("pkcs7-mime"));
    // A signed document has the same type, and a name of its own.
    part.attachment_name().map_or(is_typed, |name| name.eq_ignore_ascii_case(signed::ENVELOPE))
}

fn write_attachment(
    message: &Message,
    part: &MessagePart,
    stub: Option<&apple_mail::Stub>,
    attachments: &mut Attachments,
    output: &mut Output,
) {
    let name = part.attachment_name().filter(|name| !name.trim().is_empty());
    if let PartType::Message(inner) = &part.body {
        let name = name.or(inner.subject()).unwrap_or("message").trim_end_matches(".eml");
        return output.member(&attachments.name(&format!("{name}.eml")), |output| write_message(inner, None, output));
    }
    let Some(name) = file_name(name, part) else { return };
    let inline =
        part.content_id().is_some() || part.content_disposition().is_none_or(|disposition| disposition.is_inline());
    match stub.map(apple_mail::Stub::open) {
        None => {
            let bytes = contents(message, part);
            attachments.file(&name, inline, bytes.len() as u64, &mut &bytes[..], output);
        }
        Some(Ok((mut file, size))) => attachments.file(&name, inline, size, &mut file, output),
        Some(Err(problem)) => output.member(&attachments.name(&name), |_| Err(problem)),
    }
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
        let text = decode::bytes(&form(false).unwrap_or_default());
        let page = decode::markup(&form(true).unwrap_or_default());
        letter::write_body(&text, &page, is_reply, output)?;
    }
    Ok(())
}

/// Those that Gmail lists in an export, without the ones that it shows as none.
fn labels(message: &Message) -> Vec<String> {
    const STATES: &[&str] = &["Archived", "Opened", "Unread"];
    let headers = message.header_as("X-Gmail-Labels", HeaderForm::Text);
    let list = headers.first().and_then(|header| header.as_text()).unwrap_or_default();
    // A label with a comma stands in quotes.
    let mut rows = csv::ReaderBuilder::new().has_headers(false).from_reader(list.as_bytes()).into_records().flatten();
    let all = rows.next().unwrap_or_default();
    let shown = all.iter().map(str::trim).filter(|label| !STATES.contains(label) && !label.starts_with("Category "));
    shown.map(String::from).collect()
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
