//! Turns bytes into text, and a text file into lines.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::Path;
use std::sync::LazyLock;

use compact_enc_det::{DetectHints, detect_encoding};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Problem, clean};

const BLOCK_BYTES: usize = 64 << 10;
/// HTML wants its charset named in the first kilobyte, but many pages put scripts first.
const DECLARATION_BYTES: usize = 16 << 10;
/// A longer line comes in pieces, so that a file without line ends is streamed too.
const LINE_BYTES: usize = 32 << 10;
/// A parser's tree takes up to twenty times its input, and a worker has 2 GiB by default.
pub(crate) const IN_MEMORY_BYTES: u64 = 96 << 20;

/// The detector takes the user's region in the form of a web address.
static REGION: LazyLock<String> =
    LazyLock::new(|| format!("http://example.{}/", domain_of(&sys_locale::get_locale().unwrap_or_default())));

/// The top-level domain of a locale such as `en-GB`. Without a region the detector errs twice as often on Western text.
fn domain_of(locale: &str) -> String {
    match locale.split(['-', '_']).skip(1).find(|subtag| subtag.len() == 2) {
        Some("GB") => "uk".into(),
        region => region.unwrap_or("us").to_ascii_lowercase(),
    }
}

/// The detector's answer, if there is a decoder for it. It weighs the `declared` charset against the bytes, since a
/// file that was saved again still names its old one. A format that declares none is expected in UTF-8.
pub(crate) fn detect(bytes: &[u8], declared: Option<&str>) -> Option<&'static Encoding> {
    let meta_charset_hint = declared.unwrap_or("utf-8");
    let hints = DetectHints { url_hint: &REGION, meta_charset_hint, ..DetectHints::default() };
    Encoding::for_label_no_replacement(detect_encoding(bytes, hints).mime_name.as_bytes())
}

/// The text of bytes that declare no encoding, or only by a byte-order mark.
pub fn bytes(bytes: &[u8]) -> String {
    declared(bytes, None)
}

/// The text of HTML or XML, which may name its charset.
pub(crate) fn markup(bytes: &[u8]) -> String {
    declared(bytes, charset_of_markup(bytes).as_deref())
}

pub(crate) fn declared(bytes: &[u8], charset: Option<&str>) -> String {
    let sample = sample(&mut io::Cursor::new(bytes)).unwrap_or_default();
    detect(&sample, charset).unwrap_or(UTF_8).decode(bytes).0.into_owned()
}

/// A text file as a stream of UTF-8.
pub(crate) fn open(path: &Path) -> io::Result<impl BufRead + use<>> {
    stream(File::open(path)?, None)
}

/// An XML file as a stream of UTF-8.
pub(crate) fn open_markup(path: &Path) -> io::Result<impl BufRead + use<>> {
    let mut file = File::open(path)?;
    let mut head = Vec::new();
    (&file).take(DECLARATION_BYTES as u64).read_to_end(&mut head)?;
    file.rewind()?;
    stream(file, charset_of_markup(&head).as_deref())
}

fn stream(mut file: File, charset: Option<&str>) -> io::Result<impl BufRead + use<>> {
    let encoding = detect(&sample(&mut file)?, charset).unwrap_or(UTF_8);
    file.rewind()?;
    let decoder =
        DecodeReaderBytesBuilder::new().encoding(Some(encoding)).bom_override(true).strip_bom(true).build(file);
    Ok(BufReader::with_capacity(BLOCK_BYTES, decoder))
}

/// The charset that a `meta` tag or the XML declaration names.
fn charset_of_markup(bytes: &[u8]) -> Option<String> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(DECLARATION_BYTES)]).to_ascii_lowercase();
    head.split('<').find_map(|tag| {
        let attribute = match tag.split_whitespace().next()? {
            "meta" => "charset",
            "?xml" => "encoding",
            _ => return None,
        };
        let value = tag.split('>').next()?.split_once(attribute)?.1.trim_start().strip_prefix('=')?;
        let mut words = value.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c));
        words.find(|word| !word.is_empty()).map(String::from)
    })
}

/// What stands for a text of any size: its first block that is not ASCII and the next, or else its start.
fn sample(text: &mut (impl Read + Seek)) -> io::Result<Vec<u8>> {
    let mut sample = Vec::new();
    while sample.is_ascii() {
        sample.clear();
        if text.take(BLOCK_BYTES as u64).read_to_end(&mut sample)? == 0 {
            text.rewind()?;
            break;
        }
    }
    text.take((2 * BLOCK_BYTES - sample.len()) as u64).read_to_end(&mut sample)?;
    Ok(sample)
}

/// All the bytes of a file whose format cannot be streamed.
pub(crate) fn load(path: &Path, limit: u64) -> Result<Vec<u8>, Problem> {
    if path.metadata()?.len() > limit {
        return Err(Problem::too_large_for_memory());
    }
    Ok(std::fs::read(path)?)
}

/// Calls `each` with every line, without its line end, and its number. The pieces of a very long line share a number.
pub(crate) fn for_each_line(mut text: impl Read, mut each: impl FnMut(&str, u32)) -> io::Result<()> {
    let mut buffer = Vec::new();
    let mut number = 1u32;
    let mut after_return = false;
    loop {
        let ended = text.by_ref().take(BLOCK_BYTES as u64).read_to_end(&mut buffer)? == 0;
        // A block may end inside a character, which then waits for the next block.
        let whole = buffer.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let mut rest = whole;
        while !rest.is_empty() {
            if std::mem::take(&mut after_return) && rest.starts_with('\n') {
                rest = &rest[1..];
            } else if let Some(end) = rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r')) {
                each(&rest[..end], number);
                number = number.saturating_add(1);
                after_return = rest[end..].starts_with('\r');
                rest = &rest[end + 1..];
            } else if ended || rest.len() > LINE_BYTES {
                let (piece, after) = rest.split_at(clean::cut(rest, LINE_BYTES));
                each(piece, number);
                rest = after;
            } else {
                break;
            }
        }
        if ended {
            return Ok(());
        }
        let used = whole.len() - rest.len();
        buffer.drain(..used);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_locale_gives_the_domain_of_its_region() {
        assert_eq!(["en-GB", "pl-PL", "zh-Hant-TW", "C", ""].map(domain_of), ["uk", "pl", "tw", "us", "us"]);
    }
}
