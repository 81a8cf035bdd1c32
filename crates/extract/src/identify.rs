//! Chooses a file's reader from its extension and its first bytes.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::Encoding;

use crate::office::{compound, package};
use crate::problems::catching_panics;
use crate::reader::Signature;
use crate::reading::Reading;
use crate::table::named;
use crate::{Facts, Options, Problem, Reader, Secret, decode, extension, formats, readers, secrets, table};

const HEAD_BYTES: u64 = 4096;

/// The reader for a file, or why it has none. Looks only at the file's size, its name, its first bytes and,
/// for an Office file, its list of entries.
pub fn identify(path: &Path, options: &Options) -> Result<&'static Reader, Problem> {
    identify_as(&path.file_name().unwrap_or_default().to_string_lossy(), path, options)
}

/// `name` is the file's own, which a member that was unpacked to `path` has lost.
fn identify_as(name: &str, path: &Path, options: &Options) -> Result<&'static Reader, Problem> {
    let metadata = path.metadata()?;
    // Opening a pipe or a device could block for ever.
    if !metadata.is_file() {
        return Err(Facts::NotRegular.into());
    }
    let sample = start_of(path, secrets::SAMPLE_BYTES)?;
    let head = &sample[..sample.len().min(HEAD_BYTES as usize)];
    if head.is_empty() {
        return Err(Problem::empty());
    }
    let extension = if is_in_maildir(path) { "eml".into() } else { extension::of(path) };
    let chosen = choose(&extension, head);
    if !options.reads_secrets
        && let Some(secret) = secret(name, chosen, &sample)
    {
        return Err(Facts::Secret(secret).into());
    }
    // A film is unsupported whatever its size: a higher limit would not help.
    if chosen.is_none() && named(&extension).is_none() {
        return Err(Problem::unsupported(&extension));
    }
    if metadata.len() > options.max_file_bytes {
        let (size_mib, limit_mib) = (metadata.len().div_ceil(1 << 20), options.max_file_bytes >> 20);
        return Err(Facts::SizeLimit { size_mib, limit_mib }.into());
    }
    let reader = chosen.ok_or(Facts::Binary)?;
    Ok(look_inside(path, &extension, reader, head).unwrap_or(reader))
}

fn start_of(path: &Path, bytes: u64) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?.take(bytes).read_to_end(&mut start)?;
    Ok(start)
}

/// The secret that a whole file is. It runs no parser, so it needs no worker.
pub fn secret_of(path: &Path) -> Option<Secret> {
    let sample = path.is_file().then(|| start_of(path, secrets::SAMPLE_BYTES).ok())??;
    let reader = choose(&extension::of(path), &sample[..sample.len().min(HEAD_BYTES as usize)]);
    secret(&path.file_name()?.to_string_lossy(), reader, &sample)
}

fn secret(name: &str, reader: Option<&Reader>, sample: &[u8]) -> Option<Secret> {
    // The headers of a mail look like settings, and so does a contact.
    let unlike_settings = [formats::mail::READER.name, formats::card::READER.name, formats::html::READER.name];
    let is_plain = reader.is_some_and(|reader| reader.is_text() && !unlike_settings.contains(&reader.name));
    let is_code = reader.is_some_and(|reader| reader.name == formats::code::READER.name);
    let text = || if has_bom(sample) { decode::bytes(sample).into() } else { String::from_utf8_lossy(sample) };
    secrets::of_name(name).or_else(|| is_plain.then(|| secrets::of_file(name, &text(), is_code))?)
}

/// Whether a file is a PDF, an Office file, a book or mail. It is opened only where its name does not tell, as that of
/// a mailbox does not, and `may_open` allows it.
pub fn is_office_pdf_or_mail(path: &Path, may_open: impl FnOnce() -> bool) -> bool {
    let extension = extension::of(path);
    let reader = match named(&extension) {
        _ if is_in_maildir(path) => return true,
        None if extension.is_empty() && may_open() => {
            start_of(path, HEAD_BYTES).ok().and_then(|head| choose(&extension, &head))
        }
        named => named,
    };
    reader.is_some_and(table::is_office_pdf_or_mail)
}

/// Reads the bytes of the member `name`, in whatever format they are. One that has no reader is not unpacked.
pub(crate) fn read_bytes(name: &str, bytes: &mut dyn Read, reading: &mut Reading) -> Result<(), Problem> {
    let mut head = Vec::new();
    bytes.take(HEAD_BYTES).read_to_end(&mut head)?;
    let extension = extension::of(Path::new(name));
    let name = name.rsplit('/').next().unwrap_or(name);
    if choose(&extension, &head).is_none() && secrets::of_name(name).is_none() {
        return if reading.is_known(blake3::hash(&head)) { Ok(()) } else { Err(Problem::unsupported(&extension)) };
    }
    // Some formats tell their dialects apart by the extension.
    let mut file = tempfile::Builder::new().prefix("kindred-").suffix(&format!(".{extension}")).tempfile()?;
    let limit = reading.options.max_file_bytes.saturating_add(1);
    io::copy(&mut head.as_slice().chain(bytes).take(limit), &mut file)?;
    if reading.is_known(blake3::Hasher::new().update_reader(file.reopen()?)?.finalize()) {
        return Ok(());
    }
    (identify_as(name, file.path(), reading.options)?.read)(file.path(), reading)
}

/// Whether a file of this name is of use before it is finished: text and mailboxes are, and a ZIP or a PDF is not.
pub fn may_grow(path: &Path) -> bool {
    named(&extension::of(path)).is_none_or(|reader| reader.is_text() || reader.name == formats::mailbox::READER.name)
}

/// Office files all start alike, as a ZIP or a compound file, and are often renamed. Their entries tell them apart.
fn look_inside(path: &Path, extension: &str, reader: &Reader, head: &[u8]) -> Option<&'static Reader> {
    if reader.name == formats::archive::READER.name && !extension.is_empty() && !path.ends_with(formats::iwork::INDEX) {
        return None;
    }
    let entries = if head.starts_with(package::MAGIC) {
        catching_panics(|| package::entry_names(path)).ok()?
    } else if head.starts_with(compound::MAGIC) {
        if catching_panics(|| Ok(formats::encrypted::is_encrypted(path))).ok()? {
            return table::row(&formats::encrypted::READER);
        }
        catching_panics(|| compound::entry_names(path)).ok()?
    } else {
        return None;
    };
    readers().find(|reader| match reader.signature {
        Signature::Holds(marks) => entries.iter().any(|entry| marks.contains(&entry.as_str())),
        _ => false,
    })
}

/// A message there is named by its time and its host, whose domain would pass for an extension, as in `….example.org`.
fn is_in_maildir(path: &Path) -> bool {
    let is_timed = path
        .file_name()
        .is_some_and(|name| name.as_encoded_bytes().iter().take_while(|byte| byte.is_ascii_digit()).count() == 10);
    let in_folder =
        |folder: &Path| folder.ends_with("cur") || (folder.ends_with("new") && folder.with_file_name("cur").is_dir());
    is_timed && path.parent().is_some_and(in_folder)
}

fn choose(extension: &str, head: &[u8]) -> Option<&'static Reader> {
    let named = named(extension);
    let recognised = |reader: &&Reader| match reader.signature {
        Signature::Certain(matches) => matches(head),
        // A note that starts with "<html>" is still a note, and a camera's raw file is no TIFF.
        Signature::Likely(matches) => {
            named.map_or(extension.is_empty() || is_text(head), |named| !named.is_text()) && matches(head)
        }
        Signature::None | Signature::Holds(_) => false,
    };
    match named {
        Some(named) if named.signature.matches(head) => Some(named),
        _ => readers().find(recognised).or_else(|| match named {
            Some(named) if named.is_text() => is_text(head).then_some(named),
            Some(named) => Some(table::saved_as_text(extension).filter(|_| is_text(head)).unwrap_or(named)),
            None if extension.is_empty() && head.starts_with(package::MAGIC) => table::row(&formats::archive::READER),
            None if extension.is_empty() && head.starts_with(compound::MAGIC) => table::row(&formats::doc::READER),
            None => {
                table::row(&formats::text::READER).filter(|_| is_text(head) && (!head.contains(&0) || has_bom(head)))
            }
        }),
    }
}

fn has_bom(head: &[u8]) -> bool {
    Encoding::for_bom(head).is_some()
}

/// A tenth of random bytes are control characters, and more of most binary formats. Text has a stray one at most.
fn is_text(head: &[u8]) -> bool {
    let controls = head.iter().filter(|byte| matches!(byte, 0..=7 | 14..=25 | 28..=31)).count();
    has_bom(head) || controls <= (head.len() / 32).max(usize::from(head.len() > 8))
}
