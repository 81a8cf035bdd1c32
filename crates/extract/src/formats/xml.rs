//! XML of any vocabulary: its text and its attributes' values, streamed, a line for each element.

use std::path::Path;

use kindred_types::part::{Kind, PageUnit, Place};
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use crate::office::element::resolve;
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::run::Run;
use crate::{Problem, decode, superscript};

pub(crate) const READER: Reader = Reader {
    name: "xml",
    version: 2,
    extensions: &["xml", "svg", "rss", "atom", "opml", "xliff", "xlf", "kml", "gpx", "fb2", "fodt", "fodp", "fods"],
    // A browser would run the scripts of an SVG or a feed.
    safe_to_open: Safe::Only(&["xml", "opml", "xliff", "xlf", "gpx", "fb2"]),
    page_unit: PageUnit::Page,
    storage: Storage::Text,
    signature: Signature::Likely(|head| head.trim_ascii_start().starts_with(b"<?xml")),
    read,
};

/// Elements that mark up words inside a sentence, in the vocabularies that people keep documents in.
#[rustfmt::skip]
const INLINE: &[&str] = &[
    "a", "b", "i", "u", "em", "strong", "span", "tspan", "sub", "sup", "r", "t", "rPr", "emphasis", "italic", "bold",
    "link", "xref", "hi", "code", "literal",
];
const UNSHOWN: &[&str] = &["style", "script", "binary", "binary-data", "binData", "instrText", "delText"];
/// Other attributes hold geometry, styles and references.
const SHOWN_ATTRIBUTES: &[&str] = &["name", "title", "text", "label", "value", "description", "body", "content"];
/// Text is written out at this length even inside one element.
const LINE_BYTES: usize = 32 << 10;

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut xml = quick_xml::Reader::from_reader(decode::open_markup(path)?);
    let config = xml.config_mut();
    config.check_end_names = false;
    config.allow_unmatched_ends = true;
    config.allow_dangling_amp = true;
    let mut run = Run::new(Kind::Prose);
    let mut buffer = Vec::new();
    let mut line = String::new();
    let mut shown = true;
    let mut open = 0i64;
    let outcome = loop {
        buffer.clear();
        let event = xml.read_event_into(&mut buffer);
        let name = match &event {
            Ok(Event::Start(tag) | Event::Empty(tag)) => Some(tag.local_name().into_inner()),
            Ok(Event::End(tag)) => Some(tag.local_name().into_inner()),
            Ok(Event::Eof) | Err(_) => Some(""),
            _ => None,
        };
        if name.is_some_and(|name| !INLINE.contains(&name) || line.len() > LINE_BYTES) {
            run.row([std::mem::take(&mut line)], Place::default, output);
        }
        match &event {
            Ok(Event::Start(tag)) => {
                shown = !name.is_some_and(|name| UNSHOWN.contains(&name));
                open += 1;
                line.extend((name == Some("sup")).then_some(superscript::START));
                add_attributes(tag, &mut line);
            }
            Ok(Event::Empty(tag)) => add_attributes(tag, &mut line),
            Ok(Event::End(_)) => {
                shown = true;
                open -= 1;
                line.extend((name == Some("sup")).then_some(superscript::END));
            }
            Ok(Event::Text(text)) if shown => line.push_str(text),
            Ok(Event::CData(text)) if shown => line.push_str(text),
            Ok(Event::GeneralRef(entity)) if shown => line.push_str(&resolve(entity)),
            Ok(Event::Eof) if open > 0 => break Err(Problem::damaged("it is cut off")),
            Ok(Event::Eof) => break Ok(()),
            Err(error) => break Err(Problem::damaged(error)),
            Ok(_) => {}
        }
    };
    run.end(output);
    outcome
}

fn add_attributes(tag: &BytesStart, line: &mut String) {
    for attribute in tag.attributes().flatten().filter(|attribute| SHOWN_ATTRIBUTES.contains(&attribute.key.0)) {
        line.push_str(&attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or_default());
        line.push(' ');
    }
}
