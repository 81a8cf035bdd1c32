//! Turns bytes into text, and a text file into lines.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Problem, clean};

const BLOCK_BYTES: usize = 64 << 10;
/// A longer line comes in pieces, so that a file without line ends is streamed too.
const LINE_BYTES: usize = 32 << 10;
/// A parser's tree takes up to twenty times its input, and a worker has 2 GiB by default.
pub(crate) const IN_MEMORY_BYTES: u64 = 96 << 20;

fn guess(bytes: &[u8], is_all: bool) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(bytes, is_all);
    detector.guess(None, Utf8Detection::Allow)
}

/// The text of bytes that declare no encoding, or only by a byte-order mark.
pub fn bytes(bytes: &[u8]) -> String {
    guess(bytes, true).decode(bytes).0.into_owned()
}

/// A text file as a stream of UTF-8.
pub(crate) fn open(path: &Path) -> io::Result<impl BufRead + use<>> {
    let mut file = File::open(path)?;
    let sample = sample(&mut file)?;
    let encoding = guess(&sample, sample.len() < 2 * BLOCK_BYTES);
    file.rewind()?;
    let decoder =
        DecodeReaderBytesBuilder::new().encoding(Some(encoding)).bom_override(true).strip_bom(true).build(file);
    Ok(BufReader::with_capacity(BLOCK_BYTES, decoder))
}

/// What stands for a file of any size: its first block that is not ASCII and the next, or else its start.
fn sample(file: &mut File) -> io::Result<Vec<u8>> {
    let mut sample = Vec::new();
    while sample.is_ascii() {
        sample.clear();
        if file.take(BLOCK_BYTES as u64).read_to_end(&mut sample)? == 0 {
            file.rewind()?;
            break;
        }
    }
    file.take((2 * BLOCK_BYTES - sample.len()) as u64).read_to_end(&mut sample)?;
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
