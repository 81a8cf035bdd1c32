//! The path under which the library knows a file.

use std::path::{Path, PathBuf};

use kindred_error::Result;
use kindred_store::Snapshot;
use kindred_types::paths::resolve;

/// A link inside a source is known by its own path, and anything else by its real one.
pub fn known_path(library: &Snapshot, path: &Path) -> Result<PathBuf> {
    let literal = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    Ok(if library.file_at(&literal)?.is_some() { literal } else { resolve(path) })
}
