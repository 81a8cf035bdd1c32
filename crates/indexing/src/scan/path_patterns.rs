//! The exclusion pattern that names one path, and no other.

use std::path::Path;

/// Stands in a pattern for what none can spell: a line end, or bytes that are not UTF-8.
const UNSPELLABLE: &str = "?*";

/// Whether a pattern has the form that [`pattern_for`] gives.
pub fn names_one_path(pattern: &str) -> bool {
    let pattern = pattern.replace(UNSPELLABLE, "_");
    let mut letters = pattern.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => _ = letters.next(),
            '*' | '?' | '[' | '{' => return false,
            _ => {}
        }
    }
    pattern.starts_with('/') && !pattern.ends_with('/')
}

/// The pattern that matches `path` alone.
pub fn pattern_for(source: &Path, path: &Path) -> String {
    let literal = |letter: char| match letter {
        '*' | '?' | '[' | ']' | '{' | '}' | '\\' | ' ' => format!("\\{letter}"),
        '\n' | '\r' | char::REPLACEMENT_CHARACTER => UNSPELLABLE.to_owned(),
        _ => letter.to_string(),
    };
    let names = path.strip_prefix(source).unwrap_or(path).iter();
    names.map(|name| format!("/{}", name.to_string_lossy().chars().map(literal).collect::<String>())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pattern_for_any_path_is_told_from_a_general_one() {
        for name in ["Diary", "a [draft] *.txt", "deep/{x}?", "two\nlines"] {
            assert!(names_one_path(&pattern_for(Path::new("/home"), &Path::new("/home").join(name))), "{name}");
        }
        for general in ["*.log", "/*.log", "drafts", "/drafts/", "!/Diary", "/a/**/b", "/scan[0-9]", ""] {
            assert!(!names_one_path(general), "{general}");
        }
    }
}
