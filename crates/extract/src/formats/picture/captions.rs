//! What a camera, a photographer or an album has written into a picture: in EXIF, XMP and IPTC.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use exif::{Context, Exif, In, Tag, Value};
use image::ImageDecoder;
use kindred_types::Field;
use kindred_types::part::{Kind, Place};

use crate::output::Output;
use crate::xmp::Xmp;
use crate::{clean, decode, title};

/// Those of Windows' Explorer, in UTF-16.
const WINDOWS_TITLE: Tag = Tag(Context::Tiff, 0x9c9b);
const WINDOWS_COMMENT: Tag = Tag(Context::Tiff, 0x9c9c);
const WINDOWS_KEYWORDS: Tag = Tag(Context::Tiff, 0x9c9e);
const WINDOWS_SUBJECT: Tag = Tag(Context::Tiff, 0x9c9f);
/// How IPTC's datasets start: a marker, the record, and the dataset's number.
const IPTC_CAPTION: [u8; 3] = [0x1c, 2, 120];
const IPTC_KEYWORD: [u8; 3] = [0x1c, 2, 25];
/// How the captions start that cameras and programs write by themselves, in lower case.
#[rustfmt::skip]
const BOILERPLATE: &[&str] = &[
    "olympus digital camera", "sony dsc", "samsung", "digital camera", "kodak digital", "minolta digital", "konica minolta",
    "exif_jpeg", "dcim", "default", "created with", "screenshot", "processed with", "lead technologies", "<",
];

/// Writes the captions as parts, and the keywords and the day on which it was taken as details.
pub(super) fn write(path: &Path, output: &mut Output) {
    let exif =
        File::open(path).ok().and_then(|file| exif::Reader::new().read_from_container(&mut BufReader::new(file)).ok());
    let field = |tag: Tag| exif.as_ref().and_then(|exif| exif_text(exif, tag));
    let mut decoder = super::open(path).ok().and_then(|reader| reader.into_decoder().ok());
    let packet = decoder.as_mut().and_then(|decoder| decoder.xmp_metadata().ok()?).unwrap_or_default();
    let xmp = Xmp::packets(&String::from_utf8_lossy(&packet)).find_map(Xmp::parse).unwrap_or_default();
    let iptc = decoder.as_mut().and_then(|decoder| decoder.iptc_metadata().ok()?).unwrap_or_default();

    let keywords = xmp.values("subject").into_iter().chain(iptc_values(&iptc, IPTC_KEYWORD));
    for list in keywords.chain(field(WINDOWS_KEYWORDS)) {
        output.details().add_list(Field::Tag, &list);
    }
    output.details().add(Field::Date, &field(Tag::DateTimeOriginal).unwrap_or_default());

    let titles = xmp.values("title").into_iter().chain(field(WINDOWS_TITLE));
    let title = titles.filter(|text| is_written(text)).find_map(|text| title::from_metadata(&text));
    output.final_title(title.as_deref());
    let in_exif =
        [Tag::ImageDescription, WINDOWS_SUBJECT, WINDOWS_COMMENT, Tag::UserComment].into_iter().filter_map(field);
    let all = title.into_iter().chain(xmp.values("description")).chain(in_exif).chain(iptc_values(&iptc, IPTC_CAPTION));
    let mut written: Vec<String> = Vec::new();
    for caption in all.map(|text| clean::one_line(&text)).filter(|text| is_written(text)) {
        // Programs copy a caption to each place, and IPTC cuts it short.
        if !written.iter().any(|earlier| earlier.starts_with(&caption)) {
            output.part(Kind::Prose, &caption, &Place::default());
            written.push(caption);
        }
    }
}

/// Whether a person wrote it. Phones leave their settings there, as in "filter: 0; module: photo;".
fn is_written(caption: &str) -> bool {
    let lower = caption.to_lowercase();
    let is_settings = lower.matches([';', '=', '{', '_']).count() > 2 && lower.contains([':', '=']);
    let is_code = lower.is_ascii() && !lower.contains(' ') && (lower.len() < 4 || lower.contains(char::is_numeric));
    lower.contains(char::is_alphabetic)
        && !is_settings
        && !is_code
        && !BOILERPLATE.iter().any(|start| lower.starts_with(start) && lower.len() < start.len() + 24)
}

fn exif_text(exif: &Exif, tag: Tag) -> Option<String> {
    let text = match &exif.get_field(tag, In::PRIMARY)?.value {
        Value::Ascii(lines) => decode::bytes(&lines.join(&b' ')),
        Value::Byte(bytes) => encoding_rs::UTF_16LE.decode(bytes).0.into_owned(),
        // A comment starts with the name of its encoding.
        Value::Undefined(bytes, _) => match bytes.split_at_checked(8)? {
            (b"UNICODE\0", text) if exif.little_endian() => encoding_rs::UTF_16LE.decode(text).0.into_owned(),
            (b"UNICODE\0", text) => encoding_rs::UTF_16BE.decode(text).0.into_owned(),
            (b"ASCII\0\0\0", text) => decode::bytes(text),
            _ => return None,
        },
        _ => return None,
    };
    Some(clean::one_line(&text))
}

/// Each dataset that starts so has its length in the next two bytes.
fn iptc_values(block: &[u8], start: [u8; 3]) -> Vec<String> {
    let mut values = Vec::new();
    let mut rest = block;
    while let Some(at) = rest.windows(start.len()).position(|bytes| bytes == start)
        && let Some((length, after)) = rest[at + start.len()..].split_first_chunk()
        && let Some((value, after)) = after.split_at_checked(u16::from_be_bytes(*length).into())
    {
        values.push(decode::bytes(value));
        rest = after;
    }
    values
}
