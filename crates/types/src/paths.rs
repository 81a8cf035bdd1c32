//! Paths as they are shown, and as the library knows them.

use std::io;
use std::path::{Path, PathBuf};

/// A path as people and JSON get it. Bytes that are not UTF-8 become U+FFFD, so operations take ids, not this.
pub fn shown(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

pub fn name_of(path: &Path) -> String {
    shown(path.file_name().map_or(path, Path::new))
}

/// The absolute path without links of something that exists, in the form that people and other programs know.
///
/// Windows gives it as `\\?\C:\…` or `\\?\UNC\server\…`. `std` puts that prefix back wherever a long path needs it.
/// `dunce` would leave it on long paths and shares, so that a file's path need not start with its folder's.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let real = match path.canonicalize() {
        // Windows cannot name the real place of a file on some RAM disks and encrypted drives.
        Err(_) if cfg!(windows) && path.exists() => {
            let absolute = std::path::absolute(path)?;
            match absolute.parent().zip(absolute.file_name()) {
                Some((folder, name)) => real_path(folder)?.join(name),
                None => absolute,
            }
        }
        real => real?,
    };
    Ok(real.to_str().filter(|_| cfg!(windows)).and_then(without_verbatim_prefix).map_or(real, PathBuf::from))
}

/// A real path in the form that Windows needs of a long one.
pub fn with_verbatim_prefix(real: &str) -> String {
    match real.strip_prefix(r"\\") {
        Some(rest) if rest.starts_with(r"?\") => real.to_owned(),
        Some(share) => format!(r"\\?\UNC\{share}"),
        None => format!(r"\\?\{real}"),
    }
}

fn without_verbatim_prefix(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\")?;
    match rest.strip_prefix(r"UNC\") {
        Some(share) => Some(format!(r"\\{share}")),
        None => (rest.get(1..2) == Some(":")).then(|| rest.to_owned()),
    }
}

/// The absolute path without links, as far as it exists. The rest may be on a drive that is not there.
pub fn resolve(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let real = |start: &Path| {
        Some(real_path(start).ok()?.components().chain(absolute.strip_prefix(start).ok()?.components()).collect())
    };
    absolute.ancestors().find_map(real).unwrap_or(absolute)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drives_and_shares_lose_the_verbatim_prefix_and_nameless_volumes_keep_it() {
        assert_eq!(without_verbatim_prefix(r"\\?\C:\Users\é").as_deref(), Some(r"C:\Users\é"));
        assert_eq!(without_verbatim_prefix(r"\\?\UNC\nas\papers\a").as_deref(), Some(r"\\nas\papers\a"));
        assert_eq!(without_verbatim_prefix(r"\\?\Volume{0b1a}\papers"), None);
    }

    #[test]
    fn the_verbatim_prefix_is_put_back_once() {
        for verbatim in [r"\\?\C:\Users\é", r"\\?\UNC\nas\papers\a"] {
            assert_eq!(with_verbatim_prefix(&without_verbatim_prefix(verbatim).unwrap()), verbatim);
            assert_eq!(with_verbatim_prefix(verbatim), verbatim);
        }
    }
}
