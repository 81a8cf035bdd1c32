//! What PDFium does not give, from the file's own objects: the names of glyphs, and XFA forms.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::Path;

use lopdf::{Dictionary, Document, LoadOptions, Object};

use crate::decode;

/// The file is parsed whole, so a larger one does without. No stream may unpack to more either.
const MAX_BYTES: usize = 64 << 20;
/// Ligatures whose names have no underscores, and which Unicode lacks.
const PLAIN_NAMES: &[&str] = &["Th", "Qu", "ft", "fft", "fj", "ffj", "ti", "tt", "tti", "tf", "ct", "ch", "ck"];

/// By a font's name and a character code. `None` where two fonts of one name disagree.
type Spellings = HashMap<(String, u32), Option<String>>;

/// Few files need it, so it parses nothing until it is asked.
pub(super) struct Objects<'a> {
    path: &'a Path,
    password: Option<&'a str>,
    spellings: OnceCell<Spellings>,
}

impl<'a> Objects<'a> {
    pub fn new(path: &'a Path, password: Option<&'a str>) -> Self {
        Self { path, password, spellings: OnceCell::new() }
    }

    /// The letters of a glyph that the font's encoding names in a way that PDFium does not know.
    pub fn spelling(&self, font: &str, code: u32) -> Option<&str> {
        let all = self.spellings.get_or_init(|| self.parse().map(|document| spellings(&document)).unwrap_or_default());
        all.get(&(without_subset_tag(font).to_owned(), code))?.as_deref()
    }

    /// The XML of the form, which is one stream, or a list of names and streams.
    pub fn xfa(&self) -> Option<String> {
        let document = self.parse()?;
        let form = document.catalog().ok()?.get_deref(b"AcroForm", &document).ok()?.as_dict().ok()?;
        let packets = form.get_deref(b"XFA", &document).ok()?;
        let mut xml = Vec::new();
        for packet in packets.as_array().map_or(std::slice::from_ref(packets), Vec::as_slice) {
            if let Ok((_, Object::Stream(stream))) = document.dereference(packet) {
                xml.extend(stream.get_plain_content_with_limit(MAX_BYTES.checked_sub(xml.len())?).ok()?);
            }
        }
        Some(decode::bytes(&xml))
    }

    fn parse(&self) -> Option<Document> {
        if self.path.metadata().ok()?.len() > MAX_BYTES as u64 {
            return None;
        }
        let load = |password: Option<&str>| {
            let password = password.map(String::from);
            let options = LoadOptions { password, max_decompressed_size: Some(MAX_BYTES), ..LoadOptions::default() };
            Document::load_with_options(self.path, options).ok()
        };
        self.password.and_then(|password| load(Some(password))).or_else(|| load(None))
    }
}

fn spellings(document: &Document) -> Spellings {
    let mut all = Spellings::new();
    for font in document.objects.values().filter_map(|object| object.as_dict().ok()) {
        let Some((name, differences)) = encoding(font, document) else { continue };
        // With a map of its own, a font's codes never reach a reader.
        let is_unmapped = !font.has(b"ToUnicode");
        // A number sets the code of the next name, and the names after that count on.
        let mut code: u32 = 0;
        for entry in differences {
            let Ok(glyph) = entry.as_name() else {
                code = entry.as_i64().unwrap_or(0) as u32;
                continue;
            };
            // By Adobe's rules, a suffix such as `.liga` means nothing.
            let glyph = String::from_utf8_lossy(glyph.split(|&byte| byte == b'.').next().unwrap_or_default());
            if let Some(letters) = ligature(&glyph).or_else(|| numbered(&glyph).filter(|_| is_unmapped)) {
                let known = all.entry((name.clone(), code)).or_insert_with(|| Some(letters.clone()));
                known.take_if(|known| *known != letters);
            }
            code = code.saturating_add(1);
        }
    }
    all
}

/// A font's name, and how its encoding differs from the standard one.
fn encoding<'a>(font: &'a Dictionary, document: &'a Document) -> Option<(String, &'a [Object])> {
    let name = String::from_utf8_lossy(font.get_deref(b"BaseFont", document).ok()?.as_name().ok()?);
    let encoding = font.get_deref(b"Encoding", document).ok()?.as_dict().ok()?;
    let differences = encoding.get_deref(b"Differences", document).ok()?.as_array().ok()?;
    Some((without_subset_tag(&name).to_owned(), differences))
}

/// Such as `T_h`.
fn ligature(name: &str) -> Option<String> {
    let is_letter = |part: &str| part.len() == 1 && part.starts_with(char::is_alphabetic);
    (name.contains('_') && name.split('_').all(is_letter) || PLAIN_NAMES.contains(&name)).then(|| name.replace('_', ""))
}

/// Windows' PostScript drivers name a glyph by its code in hexadecimal: `G41` is "A".
fn numbered(name: &str) -> Option<String> {
    let code = u8::from_str_radix(name.strip_prefix('G').filter(|digits| digits.len() == 2)?, 16).ok()?;
    (code >= b' ').then(|| encoding_rs::WINDOWS_1252.decode(&[code]).0.into_owned())
}

/// Such as the "ABCDEF+" of "ABCDEF+Times".
fn without_subset_tag(font: &str) -> &str {
    font.split_once('+').map_or(font, |(_, name)| name)
}
