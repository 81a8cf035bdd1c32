//! Tar archives, streamed. Each entry is a document of its own.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use kindred_types::part::PageUnit;

use super::archive::member_name;
use crate::output::Output;
use crate::problems::Unpacking;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::{Problem, decode};

pub(crate) const READER: Reader = Reader {
    name: "tar",
    version: 2,
    extensions: &["tar"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    signature: Signature::Likely(starts_like_tar),
    read,
};

pub(super) const HEADER_BYTES: usize = 512;

/// The oldest archives have no magic, but every header holds the sum of its bytes.
pub(super) fn starts_like_tar(head: &[u8]) -> bool {
    head.get(..HEADER_BYTES).map(tar::Header::from_byte_slice).is_some_and(|header| {
        let mut summed = header.clone();
        summed.set_cksum();
        header.cksum().ok() == summed.cksum().ok()
    })
}

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    write(&mut BufReader::new(File::open(path)?), output)
}

pub(super) fn write(bytes: &mut dyn Read, output: &mut Output) -> Result<(), Problem> {
    let mut archive = tar::Archive::new(Watched { bytes, ran_out: false });
    for entry in archive.entries().map_err(Problem::unpacking)? {
        let entry = entry.map_err(Problem::unpacking)?;
        // An entry that is left out is unpacked all the same, to reach the next.
        output.unpack(entry.size().saturating_add(HEADER_BYTES as u64))?;
        let kind = entry.header().entry_type();
        let is_file = kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse();
        let mut entry = Unpacking(entry);
        match member_name(&decode::bytes(&entry.0.path_bytes())).filter(|_| is_file) {
            Some(name) => output.member_file(&name, &mut entry),
            None if io::copy(&mut entry, &mut io::sink())? > 0 => output.progress(),
            None => {}
        }
    }
    // A whole archive ends in a block of zeros. The parser takes the end of its bytes for that too.
    if archive.into_inner().ran_out { Err(Problem::damaged("it is cut off")) } else { Ok(()) }
}

/// Notes whether more bytes were wanted than there are.
struct Watched<'a> {
    bytes: &'a mut dyn Read,
    ran_out: bool,
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.ran_out |= count == 0 && !buffer.is_empty();
        Ok(count)
    }
}
