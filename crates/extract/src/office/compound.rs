//! The compound file, which holds the streams of Office's binary formats.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};
use std::path::Path;

use cfb::{CompoundFile, Version};
use jiff::Timestamp;
use kindred_types::Field;

use crate::Problem;
use crate::bytes::{length_at, number_at, short_at, take_counted, unix_seconds};
use crate::output::Output;

pub(crate) const MAGIC: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

pub(crate) struct Compound {
    file: CompoundFile<File>,
    /// Why a stream could be read only in part.
    fault: Option<Problem>,
}

pub(crate) fn entry_names(path: &Path) -> Result<Vec<String>, Problem> {
    Ok(open(path)?.names(""))
}

pub(crate) fn open(path: &Path) -> Result<Compound, Problem> {
    Compound::of(File::open(path)?)
}

/// Changes a stream of a file that was loaded into memory.
pub(crate) fn overwrite(file: &mut Vec<u8>, stream: &str, bytes: &[u8]) -> Result<(), Problem> {
    Ok(CompoundFile::open(Cursor::new(file))?.open_stream(stream)?.write_all(bytes)?)
}

impl Compound {
    pub fn of(file: File) -> Result<Self, Problem> {
        Ok(Self { file: CompoundFile::open(file)?, fault: None })
    }

    /// What a reader returns once it has written all that it could.
    pub fn damage(self) -> Result<(), Problem> {
        self.fault.map_or(Ok(()), Err)
    }

    /// The empty name is the root.
    pub fn names(&self, storage: &str) -> Vec<String> {
        self.file.read_storage(format!("{storage}/")).into_iter().flatten().map(|entry| entry.name().into()).collect()
    }

    pub fn holds(&self, stream: &str) -> bool {
        self.file.is_stream(stream)
    }

    /// As much of a stream as can be read. Its readers bound the size of the file.
    pub fn bytes(&mut self, name: &str) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        if let Err(error) = self.file.open_stream(name).ok()?.read_to_end(&mut bytes) {
            self.fault = Some(Problem::unpacking(error));
        }
        Some(bytes)
    }

    /// A temporary compound file with `storage` as its root.
    pub fn extracted(&mut self, storage: &str, output: &Output) -> Result<File, Problem> {
        let mut copy = CompoundFile::create_with_version(Version::V3, tempfile::tempfile()?)?;
        let root = format!("{storage}/");
        for entry in self.file.walk_storage(&root)?.skip(1).collect::<Vec<_>>() {
            let inner = entry.path().strip_prefix(&root).map_err(Problem::damaged)?;
            if entry.is_stream() {
                output.unpack(entry.len())?;
                io::copy(&mut self.file.open_stream(entry.path())?, &mut copy.create_stream(inner)?)?;
            } else {
                copy.create_storage(inner)?;
            }
        }
        let mut file = copy.into_inner();
        file.rewind()?;
        Ok(file)
    }

    /// Offers the title and details in the file's summary ([MS-OLEPS]).
    pub fn offer_summary(&mut self, output: &mut Output) {
        const CODE_PAGE: usize = 1;
        const TITLE: usize = 2;
        const AUTHOR: usize = 4;
        const KEYWORDS: usize = 5;
        const CREATED: usize = 12;
        let summary = self.bytes("\u{5}SummaryInformation").unwrap_or_default();
        let value = |id| {
            let set = summary.get(length_at(&summary, 44)?..)?;
            let mut slots = (0..length_at(set, 4)?.min(set.len())).map(|index| 8 + 8 * index);
            // Each value follows four bytes of its type.
            set.get(length_at(set, slots.find(|&slot| length_at(set, slot) == Some(id))? + 4)?..)?.get(4..)
        };
        let text = |id| {
            let encoding = codepage::to_encoding(short_at(value(CODE_PAGE)?, 0)?)?;
            Some(encoding.decode(take_counted(&mut value(id)?)?).0.into_owned())
        };
        output.metadata_title(&text(TITLE).unwrap_or_default());
        let created =
            value(CREATED).and_then(|ticks| Timestamp::from_second(unix_seconds(number_at(ticks, 0, 8)?)).ok());
        let details = output.details();
        details.add_list(Field::Author, &text(AUTHOR).unwrap_or_default());
        details.add(Field::Date, &created.map(|time| time.to_string()).unwrap_or_default());
        details.add_list(Field::Tag, &text(KEYWORDS).unwrap_or_default());
    }
}
