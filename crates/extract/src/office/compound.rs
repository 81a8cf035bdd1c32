//! The compound file, which holds the streams of Office's binary formats.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use cfb::CompoundFile;

use crate::reading::Reading;
use crate::{Problem, decode};

pub(crate) const MAGIC: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

pub(crate) struct Compound(CompoundFile<File>);

pub(crate) fn entry_names(path: &Path) -> Result<Vec<String>, Problem> {
    Ok(open(path)?.names("/"))
}

/// Fails with `password` for the wrapper of an encrypted package.
pub(crate) fn open(path: &Path) -> Result<Compound, Problem> {
    let file = CompoundFile::open(File::open(path)?)?;
    if file.is_stream("EncryptedPackage") { Err(Problem::encrypted()) } else { Ok(Compound(file)) }
}

impl Compound {
    pub fn names(&self, storage: &str) -> Vec<String> {
        self.0.read_storage(storage).into_iter().flatten().map(|entry| entry.name().into()).collect()
    }

    /// With its length.
    pub fn stream(&mut self, name: &str) -> Option<(impl Read + use<>, u64)> {
        let stream = self.0.open_stream(name).ok()?;
        let length = stream.len();
        Some((stream, length))
    }

    pub fn bytes(&mut self, name: &str) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.stream(name)?.0.take(decode::IN_MEMORY_BYTES).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    /// Offers the title in the file's summary ([MS-OLEPS]).
    pub fn offer_title(&mut self, reading: &mut Reading) {
        const CODE_PAGE: usize = 1;
        const TITLE: usize = 2;
        let title = |summary: Vec<u8>| {
            let set = summary.get(length_at(&summary, 44)?..)?;
            let value = |id| {
                let mut slots = (0..length_at(set, 4)?.min(set.len())).map(|index| 8 + 8 * index);
                // Each value follows four bytes of its type.
                set.get(length_at(set, slots.find(|&slot| length_at(set, slot) == Some(id))? + 4)?..)?.get(4..)
            };
            let code_page = u16::from_le_bytes(*value(CODE_PAGE)?.first_chunk()?);
            let title = value(TITLE)?;
            let bytes = title.get(4..)?.get(..length_at(title, 0)?)?;
            let encoding = codepage::to_encoding(code_page)?;
            Some(encoding.decode(bytes).0.into_owned())
        };
        reading.metadata_title(&self.bytes("\u{5}SummaryInformation").and_then(title).unwrap_or_default());
    }
}

/// The little-endian 32-bit number at `offset`.
pub(crate) fn length_at(bytes: &[u8], offset: usize) -> Option<usize> {
    usize::try_from(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?)).ok()
}
