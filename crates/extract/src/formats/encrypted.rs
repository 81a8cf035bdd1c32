//! An Office file under a password ([MS-OFFCRYPTO]). It is read as the file that it decrypts to.

use std::fs::File;
use std::io::{BufReader, Seek, Write};
use std::path::Path;

use kindred_types::part::PageUnit;
use msoffice_crypto::{Error, IntegrityPolicy, classify_from, decrypt_binary_office, decrypt_ooxml_to};

use crate::Problem;
use crate::office::{blocks, compound};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};

pub(crate) const READER: Reader = Reader {
    name: "encrypted",
    version: 1,
    extensions: &[],
    safe_to_open: Safe::None,
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    signature: Signature::Holds(&[PACKAGE]),
    read,
};

const PACKAGE: &str = "EncryptedPackage";
/// Excel and PowerPoint encrypt a file that is only protected from changes with these, and open it without asking.
const DEFAULT_PASSWORDS: [&str; 2] = ["VelvetSweatshop", "/01Hannes Ruescher/01"];

/// An encrypted doc, xls or ppt has the streams of a plain one.
pub(crate) fn is_encrypted(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| classify_from(BufReader::new(file)).is_encrypted())
}

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let is_package = compound::open(path)?.holds(PACKAGE);
    // The key of a file under rights management is with a server.
    if !is_encrypted(path) {
        return Err(Problem::encrypted());
    }
    output.unpack(path.metadata()?.len())?;
    for password in output.options.password.as_deref().into_iter().chain(DEFAULT_PASSWORDS) {
        let mut plain = tempfile::tempfile()?;
        let outcome = if is_package {
            // The checksums of the package's entries show damage too, and cost only those entries.
            decrypt_ooxml_to(BufReader::new(File::open(path)?), &mut plain, password, IntegrityPolicy::Skip).map(drop)
        } else {
            decrypt_binary_office(&blocks::load(path)?, password).and_then(|bytes| Ok(plain.write_all(&bytes)?))
        };
        match outcome {
            Ok(()) => {
                plain.rewind()?;
                return output.unwrapped(&path.to_string_lossy(), &mut plain);
            }
            Err(Error::WrongPassword) => {}
            Err(Error::Io(error)) => return Err(Problem::unpacking(error)),
            Err(
                Error::UnsupportedAlgorithm { .. }
                | Error::UnsupportedEncryptionVersion(..)
                | Error::UnsupportedEncryptedContent(_),
            ) => return Err(Problem::encrypted()),
            Err(error) => return Err(Problem::damaged(error)),
        }
    }
    Err(Problem::locked(output.options))
}
