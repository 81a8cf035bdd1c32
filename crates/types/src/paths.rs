//! Paths as they are shown, and as the library knows them.

use std::path::{Path, PathBuf};

/// A path as people and JSON get it. Bytes that are not UTF-8 become U+FFFD, so operations take ids, not this.
pub fn shown(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

pub fn name_of(path: &Path) -> String {
    shown(path.file_name().map_or(path, Path::new))
}

/// The absolute path without links, as far as it exists. The rest may be on a drive that is not there.
pub fn resolve(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let real = |start: &Path| {
        Some(start.canonicalize().ok()?.components().chain(absolute.strip_prefix(start).ok()?.components()).collect())
    };
    absolute.ancestors().find_map(real).unwrap_or(absolute)
}
