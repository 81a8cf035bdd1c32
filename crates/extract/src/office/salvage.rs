//! Recovers the entries of a ZIP file that is cut off, and so has lost the directory at its end.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::DeflateDecoder;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::bytes::{length_at, short_at};
use crate::output::Output;
use crate::{Problem, decode};

/// Starts each entry, and so the file.
pub(crate) const MAGIC: &[u8] = b"PK\x03\x04";
const HEADER_BYTES: usize = 30;
const ENCRYPTED: u16 = 1;
const STORED: u16 = 0;
const DEFLATED: u16 = 8;
/// The most that may lie between two entries: the checksum and sizes of the first.
const DESCRIPTOR_BYTES: usize = 24;
/// Unpacked bytes are counted against the limit in steps of this size.
const STEP_BYTES: u64 = 1 << 20;

/// For a temporary ZIP file, which is read again at once.
pub(super) fn unpacked() -> SimpleFileOptions {
    SimpleFileOptions::default().compression_method(CompressionMethod::Stored).large_file(true)
}

/// A temporary ZIP file with the entries up to the break, and as much as is there of the one that it cuts.
pub(super) fn entries(path: &Path, output: &Output) -> Result<File, Problem> {
    let mut file = BufReader::new(File::open(path)?);
    let mut saved = ZipWriter::new(tempfile::tempfile()?);
    while let Some((name, mut entry)) = next_entry(&mut file) {
        if saved.start_file(name, unpacked()).is_err() {
            break;
        }
        while let Ok(length @ 1..) = io::copy(&mut entry.by_ref().take(STEP_BYTES), &mut saved) {
            output.unpack(length)?;
        }
    }
    Ok(saved.finish()?)
}

fn next_entry(file: &mut impl BufRead) -> Option<(String, Box<dyn Read + '_>)> {
    let mut header = Vec::new();
    while !header.ends_with(MAGIC) {
        if header.len() == DESCRIPTOR_BYTES + MAGIC.len() || file.take(1).read_to_end(&mut header).ok()? == 0 {
            return None;
        }
    }
    let mut header = [0; HEADER_BYTES];
    file.read_exact(&mut header[MAGIC.len()..]).ok()?;
    let name_bytes = usize::from(short_at(&header, 26)?);
    let mut name_and_extras = vec![0; name_bytes + usize::from(short_at(&header, 28)?)];
    file.read_exact(&mut name_and_extras).ok()?;
    let entry: Box<dyn Read> = match (short_at(&header, 6)? & ENCRYPTED, short_at(&header, 8)?) {
        (0, STORED) => Box::new(file.take(length_at(&header, 18)? as u64)),
        (0, DEFLATED) => Box::new(DeflateDecoder::new(file)),
        _ => return None,
    };
    Some((decode::bytes(&name_and_extras[..name_bytes]), entry))
}
