//! Paths are stored as their bytes, so that any name survives.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use rusqlite::Row;

pub fn bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

pub fn from_bytes(bytes: Vec<u8>) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(&bytes).into_owned().into();
}

pub fn column(row: &Row, index: usize) -> rusqlite::Result<PathBuf> {
    row.get(index).map(from_bytes)
}

/// The paths below a folder sort between these two.
pub fn below(folder: &Path) -> (Vec<u8>, Vec<u8>) {
    let separator = MAIN_SEPARATOR as u8;
    let folder = bytes(folder).strip_suffix(&[separator]).unwrap_or(bytes(folder));
    ([folder, &[separator]].concat(), [folder, &[separator + 1]].concat())
}

/// The extension in lower case, or nothing.
pub fn file_type(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
