//! An export of Evernote, streamed note by note. Each note is a document of its own, and so is each attachment.

use std::path::Path;

use kindred_types::Field;
use kindred_types::part::{Kind, PageUnit, Place};
use mail_parser::decoders::base64::base64_decode;
use quick_xml::events::Event;

use super::html;
use super::letter::Attachments;
use crate::office::element::resolve;
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::{Problem, decode};

pub(crate) const READER: Reader = Reader {
    name: "evernote",
    version: 1,
    extensions: &["enex"],
    // Evernote would import it again.
    safe_to_open: Safe::None,
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    signature: Signature::Likely(|head| head.starts_with(b"<") && head.windows(10).any(|tag| tag == b"<en-export")),
    read,
};

#[derive(Default)]
struct Note {
    title: String,
    /// In a dialect of XHTML.
    content: String,
    details: Vec<(Field, String)>,
    /// The titles of its tasks, and the address from which it was clipped.
    further: Vec<String>,
    resources: Vec<Resource>,
}

#[derive(Default)]
struct Resource {
    name: String,
    media_type: String,
    /// `None` where its base 64 is broken.
    bytes: Option<Vec<u8>>,
}

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut xml = quick_xml::Reader::from_reader(decode::open_markup(path)?);
    xml.config_mut().allow_dangling_amp = true;
    output.know_members_singly();
    let mut names = Attachments::default();
    let mut note = Note::default();
    let mut resource = Resource::default();
    let mut buffer = Vec::new();
    // Of the innermost element.
    let mut text = String::new();
    // Of all that the note has shown so far.
    let mut hash = blake3::Hasher::new();
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer).map_err(Problem::damaged)? {
            Event::Start(_) => text.clear(),
            Event::Text(more) => text.push_str(&more),
            Event::CData(more) => text.push_str(&more),
            Event::GeneralRef(entity) => text.push_str(&resolve(&entity)),
            Event::End(tag) => {
                let text = std::mem::take(&mut text);
                hash.update(tag.name().0.as_bytes()).update(text.as_bytes());
                match tag.local_name().into_inner() {
                    "title" if note.title.is_empty() => note.title = text,
                    "content" if note.content.is_empty() => note.content = text,
                    "title" | "source-url" => note.further.push(text),
                    "created" => note.details.push((Field::Date, text)),
                    "author" => note.details.push((Field::Author, text)),
                    "tag" => note.details.push((Field::Tag, text)),
                    "data" => resource.bytes = base64_decode(text.as_bytes()),
                    "mime" => resource.media_type = text,
                    "file-name" => resource.name = text,
                    "resource" => note.resources.push(std::mem::take(&mut resource)),
                    "note" => {
                        let note = std::mem::take(&mut note);
                        let name = names.name(&format!("{}.html", or(&note.title, "note")));
                        output.reset_unpacked();
                        output.member_known_by(&name, hash.finalize().as_bytes(), |output| {
                            note.write(output);
                            Ok(())
                        });
                        hash.reset();
                    }
                    "en-export" => return Ok(()),
                    _ => {}
                }
            }
            Event::Eof => return Err(Problem::damaged("it is cut off")),
            _ => {}
        }
    }
}

impl Note {
    fn write(&self, output: &mut Output) {
        let place = Place::default();
        self.details.iter().for_each(|(field, value)| output.details().add(*field, value));
        output.final_title(Some(&self.title));
        output.part(Kind::Heading, &self.title, &place);
        html::parse(&self.content).write(&place, output);
        self.further.iter().for_each(|text| output.part(Kind::Prose, text, &place));
        let mut attachments = Attachments::default();
        for Resource { name, media_type, bytes } in &self.resources {
            let name = match (name.trim(), media_type.trim().rsplit('/').next().unwrap_or_default()) {
                (name, _) if name.contains('.') => name.into(),
                (name, "plain") => format!("{}.txt", or(name, "attachment")),
                (name, subtype @ ("pdf" | "png" | "jpeg" | "gif" | "tiff" | "bmp" | "webp" | "html")) => {
                    format!("{}.{subtype}", or(name, "attachment"))
                }
                (name, _) => or(name, "attachment").into(),
            };
            match bytes {
                // The note shows each of its pictures, and a clipped page is full of icons.
                Some(bytes) => attachments.file(&name, true, bytes.len() as u64, &mut &bytes[..], output),
                None => output.member(&attachments.name(&name), |_| Err(Problem::damaged("its base 64 is broken"))),
            }
        }
    }
}

fn or<'a>(name: &'a str, unnamed: &'a str) -> &'a str {
    if name.trim().is_empty() { unnamed } else { name.trim() }
}
