//! Edits XML before a parser sees it.

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

/// `xml` with each event replaced for which `edit` gives a text. It ends before the first thing that is no XML.
pub(crate) fn edited<'a>(xml: &'a str, mut edit: impl FnMut(&Event<'a>) -> Option<String>) -> Cow<'a, str> {
    let mut reader = Reader::from_str(xml);
    let config = reader.config_mut();
    config.check_end_names = false;
    config.allow_unmatched_ends = true;
    config.allow_dangling_amp = true;
    let mut edited = String::new();
    let mut copied = 0;
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().unwrap_or(Event::Eof);
        let is_last = matches!(event, Event::Eof);
        if let Some(text) = edit(&event).or_else(|| is_last.then(String::new)) {
            if is_last && copied == 0 && text.is_empty() {
                return xml.get(..start).unwrap_or_default().into();
            }
            edited.extend([xml.get(copied..start).unwrap_or_default(), &text]);
            copied = reader.buffer_position() as usize;
        }
        if is_last {
            return edited.into();
        }
    }
}

/// Well-formed XML with all that can be kept of `xml`, or `None` if it is well-formed already.
pub(crate) fn mended(xml: &str) -> Option<String> {
    // The deepest that an end tag looks for its start, so that stray ones cost linear time.
    const REACH: usize = 32;
    let mut open: Vec<BytesStart> = Vec::new();
    let closing =
        |tags: Vec<BytesStart>| tags.iter().rev().map(|tag| format!("</{}>", tag.name().0)).collect::<String>();
    let mended = edited(xml, |event| match event {
        Event::Start(tag) => {
            open.push(tag.clone());
            None
        }
        Event::End(end) => match open.iter().rev().take(REACH).position(|tag| tag.name() == end.name()) {
            Some(0) => open.pop().and(None),
            Some(unclosed) => Some(closing(open.split_off(open.len() - unclosed - 1))),
            None => Some(String::new()),
        },
        Event::Eof => Some(closing(std::mem::take(&mut open))),
        _ => None,
    });
    (mended != xml).then(|| mended.into_owned())
}

/// The value of an attribute, whatever its prefix.
pub(crate) fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag.attributes().flatten().find(|attribute| attribute.key.local_name().into_inner() == name)?;
    Some(found.normalized_value(quick_xml::XmlVersion::Implicit1_0).ok()?.into_owned())
}
