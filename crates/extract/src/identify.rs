//! Chooses a file's reader from its extension and its first bytes.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::Encoding;

use crate::formats::markdown;
use crate::mail_folders::{self, is_in_mail_folder, is_in_maildir};
use crate::office::{compound, package};
use crate::output::{Output, read_file};
use crate::problems::catching_panics;
use crate::reader::Signature;
use crate::secrets::Notation;
use crate::table::named;
use crate::{Event, Facts, Ocr, Options, Problem, Reader, Secret, decode, extension, formats, readers, secrets, table};

const HEAD_BYTES: u64 = 4096;
/// A larger document is no bare list of passwords, and is not read twice to find out.
const LARGEST_LIST_BYTES: u64 = 2 << 20;

/// The reader for a file, or why it has none. Looks only at the file's size, its name, its first bytes and,
/// for an Office file, its list of entries. Only a small document that is named like a list of passwords is read.
pub fn identify(path: &Path, options: &Options) -> Result<&'static Reader, Problem> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let reader = identify_as(&name, path, options).map_err(|problem| problem.of_file(path))?;
    let is_in_vault = || std::path::absolute(path).is_ok_and(|path| markdown::obsidian_root(&path).is_some());
    if reader.name == markdown::READER.name && is_in_vault() {
        return Ok(table::row(&markdown::IN_VAULT).unwrap_or(reader));
    }
    Ok(reader)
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
    if mail_folders::starts_like_index(head) {
        return Err(Facts::MailIndex.into());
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
        let size_mib = metadata.len().div_ceil(1 << 20);
        let limit_mib = options.max_file_bytes >> 20;
        return Err(Facts::SizeLimit { size_mib, limit_mib }.into());
    }
    let reader = chosen.ok_or(Facts::Binary)?;
    let reader = look_inside(path, &extension, reader, head).unwrap_or(reader);
    if !options.reads_secrets
        && !is_plain(reader)
        && metadata.len() <= LARGEST_LIST_BYTES
        && let Some(secret) = secrets::of_document(name, || opening_text(path, reader, options))
    {
        return Err(Facts::Secret(secret).into());
    }
    Ok(reader)
}

/// The start of a document's own text, without its members and pictures.
fn opening_text(path: &Path, reader: &Reader, options: &Options) -> String {
    let options = Options { reads_secrets: true, ocr: Ocr::Later, max_nesting: 0, ..options.clone() };
    let mut text = String::new();
    let mut gather = |event: Event| {
        if let Event::Part(part) = event
            && text.len() < secrets::SAMPLE_BYTES as usize
        {
            text.extend([&part.text, "\n"]);
        }
    };
    // A failure is reported when the file is read for good.
    read_file(reader.read, read_bytes, path, &options, None, &|_| None, &mut gather).ok();
    text
}

pub(crate) fn start_of(path: &Path, bytes: u64) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?.take(bytes).read_to_end(&mut start)?;
    Ok(start)
}

/// The secret that a whole file is, by its name or as plain text. It runs no parser, so it needs no worker.
pub fn secret_of(path: &Path) -> Option<Secret> {
    let sample = path.is_file().then(|| start_of(path, secrets::SAMPLE_BYTES).ok())??;
    let reader = choose(&extension::of(path), &sample[..sample.len().min(HEAD_BYTES as usize)]);
    secret(&path.file_name()?.to_string_lossy(), reader, &sample)
}

fn secret(name: &str, reader: Option<&Reader>, sample: &[u8]) -> Option<Secret> {
    secrets::of_name(name).or_else(|| {
        let reader = reader.filter(|reader| is_plain(reader))?;
        let text = if has_bom(sample) { decode::bytes(sample).into() } else { String::from_utf8_lossy(sample) };
        secrets::of_file(name, &text, notation(name, reader))
    })
}

/// Whether a file's bytes are its text. The headers of a mail only look like settings, and so does a contact.
fn is_plain(reader: &Reader) -> bool {
    let unlike_settings = [formats::mail::READER.name, formats::card::READER.name, formats::html::READER.name];
    reader.is_text() && !unlike_settings.contains(&reader.name)
}

fn notation(name: &str, reader: &Reader) -> Notation {
    let data = [formats::data::READER.name, formats::data::JSON.name, formats::xml::READER.name];
    if reader.name == formats::code::READER.name {
        Notation::Code
    } else if data.contains(&reader.name) || named(&extension::of(Path::new(name))).is_none() {
        Notation::Data
    } else {
        Notation::Notes
    }
}

/// Whether a file is a PDF, an Office file, a book or mail. It is opened only where its name does not tell, as that of
/// a mailbox does not, and `may_open` allows it.
pub fn is_office_pdf_or_mail(path: &Path, may_open: impl FnOnce() -> bool) -> bool {
    let extension = extension::of(path);
    let reader = match named(&extension) {
        _ if is_in_maildir(path) => return true,
        None if (extension.is_empty() || is_in_mail_folder(path)) && may_open() => {
            start_of(path, HEAD_BYTES).ok().and_then(|head| choose(&extension, &head))
        }
        named => named,
    };
    reader.is_some_and(table::is_office_pdf_or_mail)
}

/// Reads the bytes of the member `name`, in whatever format they are. One that has no reader is not unpacked.
pub(crate) fn read_bytes(name: &str, bytes: &mut dyn Read, output: &mut Output) -> Result<(), Problem> {
    let mut head = Vec::new();
    bytes.take(HEAD_BYTES).read_to_end(&mut head)?;
    let extension = extension::of(Path::new(name));
    let name = name.rsplit('/').next().unwrap_or(name);
    if choose(&extension, &head).is_none() && secrets::of_name(name).is_none() {
        return if output.is_known(blake3::hash(&head)) { Ok(()) } else { Err(Problem::unsupported(&extension)) };
    }
    // Some formats tell their dialects apart by the extension.
    let mut file = tempfile::Builder::new().prefix("kindred-").suffix(&format!(".{extension}")).tempfile()?;
    let limit = output.options.max_file_bytes.saturating_add(1);
    io::copy(&mut head.as_slice().chain(bytes).take(limit), &mut file)?;
    if output.is_known(blake3::Hasher::new().update_reader(file.reopen()?)?.finalize()) {
        return Ok(());
    }
    (identify_as(name, file.path(), output.options)?.read)(file.path(), output)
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

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn mail_without_an_extension_is_known_by_its_place_or_its_start() {
        let folder = tempfile::tempdir().unwrap();
        let bare = "From: ada@example.org\nSubject: Birds\n\nA heron.";
        let delivered = format!("Message-ID: <1@example.org>\n{bare}");
        let mailbox = format!("From ada@example.org Thu Mar  4 10:00:00 2021\n{bare}");
        for (name, text, is_mail) in [
            ("a/cur/170000.1.host:2,S", bare, true),
            ("a/cur/1.host,U=5!2,", bare, true),
            ("b/new/170000.1.host", &delivered, true),
            ("inbox/12", &delivered, true),
            ("Sent", &mailbox, true),
            ("a/cur/170000.1.host", "A heron.", false),
            ("a/cur/notes.txt", bare, false),
        ] {
            let path = folder.path().join(if cfg!(windows) { name.replace(':', ";") } else { name.into() });
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, text).unwrap();
            assert_eq!(is_office_pdf_or_mail(&path, || true), is_mail, "{name}");
            assert_eq!(table::is_office_pdf_or_mail(identify(&path, &Options::default()).unwrap()), is_mail, "{name}");
        }
    }
}
