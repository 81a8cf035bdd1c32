//! The extension of a file's name.

use std::path::Path;

/// In lower case. Empty where the name has none, or only a dot somewhere in its words.
pub(crate) fn of(path: &Path) -> String {
    let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or_default().trim();
    let plausible = extension.len() <= 12 && extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if plausible { extension.to_ascii_lowercase() } else { String::new() }
}
