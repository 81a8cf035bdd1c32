//! The system's file dialogs. Each gives nothing when the user cancels it.

use std::path::PathBuf;

use tauri::{AppHandle, Manager, Wry};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder, FilePath};
use tokio::task::block_in_place;

pub const LIBRARY: (&str, &str) = ("Kindred library", "db");

fn dialog(app: &AppHandle, title: &str, kind: Option<(&str, &str)>) -> FileDialogBuilder<Wry> {
    let mut dialog = app.dialog().file().set_title(title);
    if let Some((name, extension)) = kind {
        dialog = dialog.add_filter(name, &[extension]);
    }
    match app.get_webview_window("main") {
        Some(window) => dialog.set_parent(&window),
        None => dialog,
    }
}

fn path(chosen: FilePath) -> Option<PathBuf> {
    chosen.into_path().ok()
}

pub fn pick_many(app: &AppHandle, title: &str, folders: bool) -> Vec<PathBuf> {
    let dialog = dialog(app, title, None);
    block_in_place(|| if folders { dialog.blocking_pick_folders() } else { dialog.blocking_pick_files() })
        .into_iter()
        .flatten()
        .filter_map(path)
        .collect()
}

pub fn pick_folder(app: &AppHandle, title: &str) -> Option<PathBuf> {
    block_in_place(|| dialog(app, title, None).blocking_pick_folder()).and_then(path)
}

/// `kind` is the name and extension of the files to show.
pub fn pick_file(app: &AppHandle, title: &str, kind: Option<(&str, &str)>) -> Option<PathBuf> {
    block_in_place(|| dialog(app, title, kind).blocking_pick_file()).and_then(path)
}

/// `name` is offered as the file's, and may be any text.
pub fn save(app: &AppHandle, title: &str, name: &str, kind: (&str, &str)) -> Option<PathBuf> {
    let name = format!("{}.{}", file_name(name), kind.1);
    block_in_place(|| dialog(app, title, Some(kind)).set_file_name(name).blocking_save_file()).and_then(path)
}

/// Without what some system refuses in a name, or takes for a hidden file.
fn file_name(text: &str) -> String {
    let is_gap = |letter: char| letter.is_whitespace() || letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
    let words = Vec::from_iter(text.split(is_gap).filter(|word| !word.is_empty()));
    words.join(" ").trim_start_matches(['.', ' ']).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_becomes_a_name_that_every_system_takes() {
        assert_eq!(file_name("../\"notice period\"\nsolicit* in:a\\b?"), "notice period solicit in a b");
    }
}
