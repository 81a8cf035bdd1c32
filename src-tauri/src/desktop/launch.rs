//! What the app was started for, by its arguments.

use std::ffi::OsString;
use std::path::PathBuf;

use tauri::Url;

pub const BACKGROUND: &str = "--background";
const QUICK: &str = "--quick";

#[derive(Debug, Clone, PartialEq)]
pub enum Request {
    Window,
    Quick,
    /// At login.
    Background,
    Link(String),
}

impl Request {
    pub fn parse(argument: &str) -> Self {
        match argument {
            QUICK => Self::Quick,
            BACKGROUND => Self::Background,
            link if Url::parse(link).is_ok_and(|url| url.scheme() == "kindred") => Self::Link(link.to_owned()),
            _ => Self::Window,
        }
    }

    pub fn argument(&self) -> &str {
        match self {
            Self::Window => "",
            Self::Quick => QUICK,
            Self::Background => BACKGROUND,
            Self::Link(link) => link,
        }
    }

    pub fn shows_main(&self, stays_in_tray: bool) -> bool {
        !(*self == Self::Quick || *self == Self::Background && stays_in_tray)
    }
}

/// The request, and the paths to add. Other options come from the desktop or a test driver.
pub fn read(arguments: impl Iterator<Item = OsString>) -> (Request, Vec<PathBuf>) {
    let mut request = Request::Window;
    let mut paths = Vec::new();
    for argument in arguments.map(PathBuf::from) {
        let text = argument.to_string_lossy();
        match Request::parse(&text) {
            // A desktop that passes links passes files as URLs too.
            Request::Window if text.starts_with("file://") => {
                paths.push(Url::parse(&text).ok().and_then(|url| url.to_file_path().ok()).unwrap_or(argument))
            }
            Request::Window if argument.exists() || !text.starts_with('-') => paths.push(argument),
            Request::Window => {}
            other => request = other,
        }
    }
    // Windows splits a link at a quotation mark, and what follows must not become a source.
    if matches!(request, Request::Link(_)) {
        paths.clear();
    }
    (request, paths)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn of(arguments: &[&str]) -> (Request, Vec<PathBuf>) {
        read(arguments.iter().map(OsString::from))
    }

    #[test]
    fn files_come_as_paths_or_urls_and_never_with_a_link() {
        let paths = vec!["a.pdf".into(), "/b c.pdf".into()];
        assert_eq!(of(&["--automation", "a.pdf", "file:///b%20c.pdf"]), (Request::Window, paths));
        assert_eq!(of(&["--quick"]), (Request::Quick, vec![]));
        assert_eq!(of(&["kindred://passage?", "/home"]), (Request::Link("kindred://passage?".into()), vec![]));
    }
}
