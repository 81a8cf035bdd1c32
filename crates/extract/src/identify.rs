//! Chooses a file's reader from its extension and its first bytes.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::Encoding;

use crate::formats::{self, Signature};
use crate::office::{compound, package};
use crate::problems::catching_panics;
use crate::{Code, Options, Problem, Reader, readers};

pub(crate) const HEAD_BYTES: u64 = 4096;

/// The reader for a file, or why it has none. Looks only at the file's size, its name, its first bytes and,
/// for an Office file, its list of entries.
pub fn identify(path: &Path, options: &Options) -> Result<&'static Reader, Problem> {
    let metadata = path.metadata()?;
    // Opening a pipe or a device could block for ever.
    if !metadata.is_file() {
        return Err(Problem::new(Code::Unsupported, "This is not a regular file, so there is nothing to read."));
    }
    let mut head = Vec::new();
    File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
    if head.is_empty() {
        return Err(Problem::empty());
    }
    let extension = extension(path);
    let chosen = choose(&extension, &head);
    // A film is unsupported whatever its size: a higher limit would not help.
    if chosen.is_none() && named(&extension).is_none() {
        return Err(Problem::unsupported(&extension));
    }
    if metadata.len() > options.max_file_bytes {
        let (size, limit) = (metadata.len().div_ceil(1 << 20), options.max_file_bytes >> 20);
        return Err(Problem::past_limit(format_args!("The file has {size} MiB, more than the limit of {limit} MiB")));
    }
    let reader = chosen.ok_or_else(|| {
        let next = "If an editor shows it as text, save it as UTF-8.";
        Problem::new(
            Code::Unsupported,
            format!("The file holds binary data, not the text that its type promises. {next}"),
        )
    })?;
    Ok(look_inside(path, &extension, reader, &head).unwrap_or(reader))
}

/// Office files all start alike, as a ZIP or a compound file, and are often renamed. Their entries tell them apart.
fn look_inside(path: &Path, extension: &str, reader: &Reader, head: &[u8]) -> Option<&'static Reader> {
    if reader.name == formats::archive::READER.name && !extension.is_empty() {
        return None;
    }
    let entries = if head.starts_with(package::MAGIC) {
        catching_panics(|| package::entry_names(path)).ok()?
    } else if head.starts_with(compound::MAGIC) {
        catching_panics(|| compound::entry_names(path)).ok()?
    } else {
        return None;
    };
    readers().find(|reader| match reader.signature {
        Signature::Holds(marks) => entries.iter().any(|entry| marks.contains(&entry.as_str())),
        _ => false,
    })
}

/// Whether a member is worth unpacking.
pub(crate) fn may_be_readable(extension: &str, head: &[u8]) -> bool {
    choose(extension, head).is_some()
}

/// In lower case. Empty where the name has none, or only a dot somewhere in its words.
pub(crate) fn extension(path: &Path) -> String {
    let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or_default().trim();
    let plausible = extension.len() <= 12 && extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if plausible { extension.to_ascii_lowercase() } else { String::new() }
}

fn named(extension: &str) -> Option<&'static Reader> {
    readers().find(|reader| reader.extensions.contains(&extension))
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
            Some(named) => Some(formats::saved_as_text(extension).filter(|_| is_text(head)).unwrap_or(named)),
            None if extension.is_empty() && head.starts_with(package::MAGIC) => Some(&formats::archive::READER),
            None if extension.is_empty() && head.starts_with(compound::MAGIC) => Some(&formats::doc::READER),
            None => (is_text(head) && (!head.contains(&0) || has_bom(head))).then_some(&formats::text::READER),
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
