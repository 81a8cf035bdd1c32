//! A page as Safari saves it: a property list with the page, its frames, and their styles and pictures.

use std::io::Cursor;
use std::path::Path;

use kindred_types::part::{PageUnit, Place};
use serde::Deserialize;

use super::mail::MESSAGE_BYTES;
use super::{html, text};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::{Problem, decode};

pub(crate) const READER: Reader = Reader {
    name: "webarchive",
    version: 1,
    extensions: &["webarchive"],
    // Safari runs its scripts as those of the site that it names.
    safe_to_open: Safe::None,
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    signature: Signature::Likely(|head| {
        // A property list may be saved as XML too.
        (head.starts_with(b"bplist") || head.starts_with(b"<?xml"))
            && head.windows(15).any(|key| key == b"WebMainResource")
    }),
    read,
};

#[derive(Deserialize)]
struct Archive {
    #[serde(rename = "WebMainResource")]
    page: Resource,
    #[serde(rename = "WebSubframeArchives", default)]
    frames: Vec<Archive>,
}

#[derive(Deserialize)]
struct Resource {
    #[serde(rename = "WebResourceData")]
    data: plist::Data,
    #[serde(rename = "WebResourceMIMEType", default)]
    media_type: String,
    #[serde(rename = "WebResourceTextEncodingName")]
    charset: Option<String>,
}

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let archive: Archive =
        plist::from_reader(Cursor::new(decode::load(path, MESSAGE_BYTES)?)).map_err(Problem::damaged)?;
    if !archive.page.media_type.contains("html") && !archive.page.media_type.starts_with("text/") {
        return output.unwrapped("page", &mut archive.page.data.as_ref());
    }
    write(&archive, true, output)
}

fn write(Archive { page, frames }: &Archive, is_main: bool, output: &mut Output) -> Result<(), Problem> {
    let source = || decode::declared(page.data.as_ref(), page.charset.as_deref());
    if page.media_type.contains("html") {
        let shown = html::parse(&source());
        if is_main {
            shown.offer_metadata(output);
        }
        shown.write(&Place::default(), output);
    } else if page.media_type.starts_with("text/") {
        text::write(source().as_bytes(), &Place::default(), output)?;
    }
    frames.iter().try_for_each(|frame| write(frame, false, output))
}
