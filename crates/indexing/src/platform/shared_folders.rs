//! Chooses a library's journal by where its file is. A write-ahead log needs memory that all its users share, and it is
//! sound only together with the file, so neither another computer nor a program that syncs files one by one may touch
//! them.

use std::path::Path;

use kindred_store::Journal;
use kindred_types::paths::resolve;

use crate::platform;

/// The start of a folder's name, which an account may follow, and the service that syncs it.
const FOLDERS: [(&str, &str); 10] = [
    ("Dropbox", "Dropbox"),
    ("OneDrive", "OneDrive"),
    ("iCloudDrive", "iCloud"),
    ("iCloud Drive", "iCloud"),
    ("Mobile Documents", "iCloud"),
    ("Google Drive", "Google Drive"),
    ("GoogleDrive", "Google Drive"),
    ("My Drive", "Google Drive"),
    ("Nextcloud", "Nextcloud"),
    ("ownCloud", "ownCloud"),
];
/// What a service keeps at the top of its folder, whatever that is called.
const MARKERS: [(&str, &str); 4] = [
    (".dropbox.cache", "Dropbox"),
    (".stfolder", "Syncthing"),
    (".nextcloudsync.log", "Nextcloud"),
    (".owncloudsync.log", "ownCloud"),
];
/// Where macOS links to `Desktop` and `Documents` while it syncs them.
const ICLOUD_DRIVE: &str = "Library/Mobile Documents/com~apple~CloudDocs";

/// The journal for a library at this path, which need not exist yet.
pub fn journal_for(library: &Path) -> Journal {
    if shared_place(&resolve(library)).is_some() { Journal::Rollback } else { Journal::WriteAhead }
}

/// What to tell the user of a library at this real path, if it has a journal that is not safe there.
pub fn library_warning(library: &Path, journal: Option<Journal>) -> Option<String> {
    if journal != Some(Journal::WriteAhead) {
        return None;
    }
    Some(format!(
        "This library is {}, where its write-ahead log can corrupt it. Close the other programs that have it open, and \
         open it again: Kindred then does without the log.",
        shared_place(library)?
    ))
}

fn shared_place(library: &Path) -> Option<String> {
    if let Some(service) = library.ancestors().skip(1).find_map(syncing_service) {
        return Some(format!("in a folder that {service} syncs"));
    }
    let existing = library.ancestors().find(|path| path.exists())?;
    platform::is_on_share(existing).then(|| "on a network share".to_owned())
}

fn syncing_service(folder: &Path) -> Option<&'static str> {
    let name = folder.file_name()?.to_string_lossy();
    // As in `Dropbox (Acme)`, `OneDrive - Acme` and, on a Mac, `OneDrive-Personal`.
    let in_cloud_storage = folder.parent()?.ends_with("CloudStorage");
    let is_account =
        |rest: &str| rest.is_empty() || rest.starts_with(" (") || rest.starts_with(" - ") || in_cloud_storage;
    let named = FOLDERS.iter().find(|(start, _)| name.strip_prefix(start).is_some_and(is_account));
    let known = named.or_else(|| MARKERS.iter().find(|(marker, _)| folder.join(marker).exists()));
    // A home folder has a folder of this name, and is not synced.
    let known = known.or_else(|| folder.join(".dropbox").is_file().then_some(&FOLDERS[0]));
    let is_in_icloud = || folder.with_file_name(ICLOUD_DRIVE).join(&*name).is_symlink();
    known.map(|&(_, service)| service).or_else(|| is_in_icloud().then_some("iCloud"))
}
