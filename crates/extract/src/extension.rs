//! The extension of a file's name.

use std::path::Path;

/// The types whose older files get a number or a date after their names.
const ROTATED: [&str; 5] = ["log", "csv", "tsv", "jsonl", "ndjson"];

/// In lower case. Empty where the name has none, or only a dot somewhere in its words.
/// That of `app.log.1` or `app.log-20240131` is `log`, so that a file is read alike before and after its rotation.
pub(crate) fn of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let unnumbered = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || ".-_".contains(letter));
    Some(last(Path::new(unnumbered))).filter(|before| ROTATED.contains(&before.as_str())).unwrap_or_else(|| last(path))
}

fn last(path: &Path) -> String {
    let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or_default().trim();
    let plausible = extension.len() <= 12 && extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if plausible { extension.to_ascii_lowercase() } else { String::new() }
}
