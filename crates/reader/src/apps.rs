//! The addresses by which Zotero and Obsidian open a file that they keep.

use std::path::Path;

use kindred_extract::obsidian_root;
use kindred_types::paths::shown;
use url::form_urlencoded::byte_serialize;

/// Of the types that Kindred reads, those that Obsidian shows itself. It would hand any other to the desktop, to be
/// run.
const SHOWN_BY_OBSIDIAN: [&str; 9] = ["md", "canvas", "pdf", "png", "jpg", "jpeg", "gif", "bmp", "webp"];

pub fn opens_in_obsidian(file: &Path) -> bool {
    SHOWN_BY_OBSIDIAN.contains(&extension(file).as_str()) && obsidian_root(file).is_some()
}

/// A note opens at the heading.
pub fn obsidian_address(file: &Path, heading: Option<&str>) -> String {
    let mut target = shown(file);
    if extension(file) == "md"
        && let Some(heading) = heading
    {
        target += &format!("#{}", heading.replace(['#', '|', '^'], " "));
    }
    format!("obsidian://open?path={}", encoded(&target))
}

/// A PDF opens at the page. Of any other file, Zotero selects the item.
pub fn zotero_address(item: &str, file: &Path, page: Option<u32>) -> String {
    let item = Vec::from_iter(item.split('/').map(encoded)).join("/");
    match extension(file).as_str() {
        "pdf" => format!("zotero://open-pdf/{item}?page={}", page.unwrap_or(1)),
        _ => format!("zotero://select/{item}"),
    }
}

fn extension(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Obsidian does not read a plus sign as a space.
fn encoded(text: &str) -> String {
    byte_serialize(text.as_bytes()).collect::<String>().replace('+', "%20")
}
