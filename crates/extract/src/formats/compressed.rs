//! A file under gzip, bzip2, xz or zstd. It is read as the file inside it, which is mostly a tar archive.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::Path;

use kindred_types::part::PageUnit;

use super::tar;
use crate::Problem;
use crate::output::Output;
use crate::problems::Unpacking;
use crate::reader::{Reader, Safe, Signature, Storage};

pub(crate) const READER: Reader = Reader {
    name: "compressed",
    version: 1,
    extensions: &["gz", "tgz", "bz2", "tbz", "tbz2", "xz", "txz", "zst", "tzst"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    signature: Signature::Likely(|head| decoder(head).is_some()),
    read,
};

/// The slowest decoder takes a few seconds for this much, after which the reader says that it is alive.
const STEP_BYTES: u64 = 32 << 20;

type Packed = BufReader<File>;

/// Each reads on after the end of a stream, since parallel compressors write many in a row.
fn decoder(head: &[u8]) -> Option<fn(Packed) -> Box<dyn Read>> {
    Some(match head {
        [0x1f, 0x8b, 8, ..] => |file| Box::new(flate2::bufread::MultiGzDecoder::new(file)),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => |file| Box::new(bzip2::bufread::MultiBzDecoder::new(file)),
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => |file| Box::new(lzma_rust2::XzReader::new(file, true)),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            |file| Box::new(zstd::Decoder::with_buffer(file).expect("only a dictionary can be refused"))
        }
        _ => return None,
    })
}

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut file = BufReader::new(File::open(path)?);
    let open = decoder(file.fill_buf()?).ok_or_else(|| Problem::damaged("it is not compressed as its name says"))?;
    let mut rest = Unpacking(open(file));
    let mut head = Vec::new();
    rest.by_ref().take(tar::HEADER_BYTES as u64).read_to_end(&mut head)?;
    let mut bytes = head.as_slice().chain(rest);
    if tar::starts_like_tar(&head) {
        tar::write(&mut bytes, output)?;
        // The checksum comes after the archive's end.
        io::copy(&mut bytes.take(STEP_BYTES), &mut io::sink())?;
        return Ok(());
    }

    let mut inner = tempfile::tempfile()?;
    let unpacked = loop {
        match io::copy(&mut bytes.by_ref().take(STEP_BYTES), &mut inner) {
            Ok(length) => {
                output.unpack(length)?;
                if length < STEP_BYTES {
                    break Ok(());
                }
                output.progress();
            }
            Err(error) => break Err(Problem::from(error)),
        }
    };
    inner.rewind()?;
    if decoder(&head).is_some() {
        // As a member it counts toward the limit on nesting, which a file that unpacks to itself needs.
        output.member_file("content", &mut inner);
        return unpacked;
    }
    let written = output.unwrapped(&path.file_stem().unwrap_or_default().to_string_lossy(), &mut inner);
    unpacked.and(written)
}
