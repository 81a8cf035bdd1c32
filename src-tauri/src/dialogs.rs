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

pub fn save(app: &AppHandle, title: &str, name: &str, kind: (&str, &str)) -> Option<PathBuf> {
    block_in_place(|| dialog(app, title, Some(kind)).set_file_name(format!("{name}.{}", kind.1)).blocking_save_file())
        .and_then(path)
}
