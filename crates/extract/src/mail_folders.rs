//! What the place and the name of a file say in the folders of a mail program.

use std::path::Path;

use crate::identify::start_of;

/// How Thunderbird's indexes start, which are in the format Mork.
const INDEX_MAGIC: &[u8] = b"// <!-- <mdb:mork";

/// A message there is named by its time and its host, whose domain would pass for an extension, as in `….example.org`.
pub(crate) fn is_in_maildir(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_timed = name.bytes().take_while(u8::is_ascii_digit).count() == 10;
    let has_cur = |folder: &Path| folder.ends_with("cur") || folder.with_file_name("cur").is_dir();
    is_in_mail_folder(path) && (flags(&name).is_some() || is_timed && path.parent().is_some_and(has_cur))
}

/// Whether a file's folder is named as those of a Maildir are.
pub(crate) fn is_in_mail_folder(path: &Path) -> bool {
    path.parent().is_some_and(|folder| folder.ends_with("cur") || folder.ends_with("new"))
}

/// Whether a file is a message of a Maildir that was deleted, and waits to be expunged.
pub fn is_deleted_mail(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    is_in_mail_folder(path) && flags(&name).is_some_and(|flags| flags.contains('T'))
}

/// Whether a file is an index or a copy that a mail program keeps for itself. Those repeat deleted mail too. It is
/// opened only where its name does not tell, and `may_open` allows it.
pub fn is_mail_index(path: &Path, may_open: impl FnOnce() -> bool) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if name.ends_with(".msf") {
        // Biologists keep aligned sequences under the same extension.
        return path.with_extension("").exists()
            || may_open() && start_of(path, INDEX_MAGIC.len() as u64).is_ok_and(|head| starts_like_index(&head));
    }
    name.ends_with(".wdseml") || name.starts_with("dovecot.index") || name.starts_with("dovecot-uid")
}

pub(crate) fn starts_like_index(head: &[u8]) -> bool {
    head.starts_with(INDEX_MAGIC)
}

/// Those that end the name of a message which has been seen, as in `…:2,S`. Another sign stands where a colon is not
/// allowed.
fn flags(name: &str) -> Option<&str> {
    let (before, flags) = name.rsplit_once("2,")?;
    (before.ends_with([':', ';', '!', '\u{f022}']) && flags.bytes().all(|flag| flag.is_ascii_alphabetic()))
        .then_some(flags)
}
