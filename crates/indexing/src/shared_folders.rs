//! Tells where a library's file is at risk. Its write-ahead log needs memory that all its users share, and it is sound
//! only together with the file, so neither another computer nor a program that syncs files one by one may touch them.

use std::path::Path;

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

/// What to tell the user of a library at this real path, if it is on a network share or in a synced folder.
pub fn library_warning(library: &Path) -> Option<String> {
    let place = match library.ancestors().skip(1).find_map(syncing_service) {
        Some(service) => format!("in a folder that {service} syncs"),
        None if platform::is_on_share(library) => "on a network share".to_owned(),
        None => return None,
    };
    Some(format!(
        "This library is {place}, which can corrupt it. Back it up to a folder on this computer's own disk, and open \
         that copy instead. Your documents can stay where they are."
    ))
}

fn syncing_service(folder: &Path) -> Option<&'static str> {
    let name = folder.file_name()?.to_string_lossy();
    // As in `Dropbox (Acme)`, `OneDrive - Acme` and, on a Mac, `OneDrive-Personal`.
    let in_cloud_storage = folder.parent()?.ends_with("CloudStorage");
    let is_account =
        |rest: &str| rest.is_empty() || rest.starts_with(" (") || rest.starts_with(" - ") || in_cloud_storage;
    let named = FOLDERS.iter().find(|(start, _)| name.strip_prefix(start).is_some_and(is_account));
    let known = named.or_else(|| MARKERS.iter().find(|(marker, _)| folder.join(marker).exists()));
    let is_in_icloud = || folder.with_file_name(ICLOUD_DRIVE).join(&*name).is_symlink();
    known.map(|&(_, service)| service).or_else(|| is_in_icloud().then_some("iCloud"))
}
