//! 7z archives, streamed block by block. Each entry is a document of its own.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use kindred_types::part::PageUnit;
use sevenz_rust2::{Archive, ArchiveEntry, BlockDecoder, EncoderMethod, Error, Password};

use super::archive::member_name;
use crate::output::Output;
use crate::problems::Unpacking;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::{Facts, Options, Problem};

pub(crate) const READER: Reader = Reader {
    name: "7z",
    version: 1,
    extensions: &["7z"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    signature: Signature::Likely(|head| head.starts_with(b"7z\xbc\xaf\x27\x1c")),
    read,
};

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let options = output.options;
    let password = options.password.as_deref().map_or_else(Password::empty, Password::from);
    let mut file = BufReader::new(File::open(path)?);
    let archive = Archive::read(&mut file, &password).map_err(|error| problem(error, options))?;
    output.unpack(archive.files.iter().map(|entry| entry.size).fold(0, u64::saturating_add))?;

    // A wrong password shows only in a checksum. A locked archive is one problem, not one for each entry.
    let is_encrypted = |block: usize| {
        archive.blocks[block].coders.iter().any(|coder| coder.encoder_method_id() == EncoderMethod::ID_AES256_SHA256)
    };
    let blocks = 0..archive.blocks.len();
    let locked = blocks.clone().find(|&block| is_encrypted(block)).is_some_and(|block| {
        let mut first = |entry: &ArchiveEntry, bytes: &mut dyn Read| {
            Ok(io::copy(bytes, &mut io::sink())? == 0 && !entry.has_stream)
        };
        BlockDecoder::new(1, block, &archive, &password, &mut file).for_each_entries(&mut first).is_err()
    });
    if locked && blocks.clone().all(is_encrypted) {
        return Err(Problem::locked(options));
    }

    let mut failure = Ok(());
    for block in blocks {
        let decoder = BlockDecoder::new(1, block, &archive, &password, &mut file);
        let mut names = decoder.entries().iter().map(name).collect::<Vec<_>>().into_iter();
        let mut each = |_: &ArchiveEntry, bytes: &mut dyn Read| {
            match names.next().flatten() {
                Some(name) => output.member_file(&name, &mut Unpacking(bytes)),
                None => output.progress(),
            }
            Ok(true)
        };
        let outcome = if locked && is_encrypted(block) {
            Err(Error::PasswordRequired)
        } else {
            decoder.for_each_entries(&mut each)
        };
        // Nothing that follows the fault in its block can be unpacked.
        if let Err(error) = outcome {
            let problem = match error {
                Error::MaybeBadPassword(error) => Problem::unpacking(error),
                error => problem(error, options),
            };
            names.flatten().for_each(|name| output.member(&name, |_| Err(problem.clone())));
            if !(locked && is_encrypted(block)) {
                failure = Err(problem);
            }
        }
    }
    failure
}

fn name(entry: &ArchiveEntry) -> Option<String> {
    // The upper half of the attributes is a Unix mode.
    let is_link = entry.windows_attributes >> 28 == 0xa;
    member_name(&entry.name).filter(|_| entry.has_stream && !is_link)
}

fn problem(error: Error, options: &Options) -> Problem {
    match error {
        Error::PasswordRequired | Error::MaybeBadPassword(_) => Problem::locked(options),
        Error::UnsupportedCompressionMethod(_) | Error::Unsupported(_) => Facts::UnknownPacking.into(),
        Error::MaxMemLimited { .. } => Problem::too_large_for_memory(),
        Error::Io(error, _) => Problem::unpacking(error),
        error => Problem::damaged(error),
    }
}
